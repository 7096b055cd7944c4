import type { Span } from "../solver";
import { covarianceOf } from "../state-space/factor";
import type { Problem } from "./factored-pass";
import { layoutOf } from "./layout";
import { logDensity, needsLogarithm } from "./log-density";
import { MoveTable } from "./move-table";

/** The smoother gives up once its gains have magnified a rounding error by this much, as where the state decays without noise. */
const WORST_MAGNIFICATION = 1e4;

/** The filter and smoother for one state. Every update is a weighted mean, so nothing cancels. */
export class ScalarPass {
  private readonly table: MoveTable;
  /** Each channel's loading, offset and noise. */
  private readonly channels: Float64Array;
  /** The filtered mean and variance of each event from the first request on. */
  private trail = new Float64Array(0);
  private mean = 0;
  private variance = 0;
  private magnification = 1;

  constructor(private readonly problem: Problem) {
    const { system, channels, events } = problem;
    this.table = new MoveTable(layoutOf(system, events.steps.length, false), system.homogeneous, events.steps);
    this.channels = Float64Array.from(channels.flatMap(({ loading, offset, noise }) => [loading[0], offset, noise]));
  }

  /** The log-likelihood. If it isn't finite, as at a value that is determined, nothing was answered. */
  solve({ from, to, first, end }: Span): number {
    const { system, events, task } = this.problem;
    const { table } = this;
    const kept = first < end ? task.events[first] : to;
    if (this.trail.length < 2 * (to - kept)) this.trail = new Float64Array(2 * (to - kept));
    const prior = system.prior(events.steps[from]);
    this.mean = prior.mean[0];
    this.variance = covarianceOf(prior.covariance)[0];
    let logLikelihood = 0;
    for (let start = from; start < to; start += table.batch) {
      const stop = Math.min(to, start + table.batch);
      table.load(start, stop, from);
      logLikelihood += this.filter(start, stop, kept);
    }
    if (!Number.isFinite(logLikelihood) || first === end) return logLikelihood;
    this.magnification = 1;
    for (let stop = to; !task.filtered && stop > kept + 1; stop -= table.batch) {
      const start = Math.max(kept + 1, stop - table.batch);
      table.load(start, stop, from);
      if (!this.smooth(start, stop, kept)) return Number.NaN;
    }
    this.answer(first, end, kept);
    return logLikelihood;
  }

  private filter(start: number, stop: number, kept: number): number {
    const { data, offsets } = this.table;
    const { values, channels: channelOf } = this.problem.events;
    const { channels, trail } = this;
    let { mean, variance } = this;
    let count = 0;
    let product = 1;
    let logVariances = 0;
    let squares = 0;
    for (let event = start; event < stop; event++) {
      const move = offsets[event - start];
      const weight = data[move];
      mean = weight * mean + data[move + 2];
      variance = weight * weight * variance + data[move + 1];
      const value = values[event];
      if (!Number.isNaN(value)) {
        const channel = 3 * channelOf[event];
        const loading = channels[channel];
        const signal = value - channels[channel + 1];
        const noise = channels[channel + 2];
        const total = loading * loading * variance + noise;
        const precision = 1 / total;
        const innovation = signal - loading * mean;
        mean = noise * precision * mean + loading * variance * precision * signal;
        variance = variance * noise * precision;
        squares += innovation * innovation * precision;
        product *= total;
        count++;
        if (needsLogarithm(product)) {
          logVariances += Math.log(product);
          product = 1;
        }
      }
      if (event >= kept) {
        trail[2 * (event - kept)] = mean;
        trail[2 * (event - kept) + 1] = variance;
      }
    }
    this.mean = mean;
    this.variance = variance;
    return logDensity(count, logVariances + Math.log(product), squares);
  }

  /** Overwrites the trail at the events `start` - 1 to `stop` - 2 with smoothed moments. */
  private smooth(start: number, stop: number, kept: number): boolean {
    const { data, offsets } = this.table;
    const { trail } = this;
    let at = 2 * (stop - 1 - kept);
    let mean = trail[at];
    let variance = trail[at + 1];
    let { magnification } = this;
    for (let event = stop - 1; event >= start; event--) {
      at -= 2;
      const move = offsets[event - start];
      const spread = data[move] * trail[at + 1];
      const predicted = data[move] * spread + data[move + 1];
      const gain = predicted === 0 ? 0 : spread / predicted;
      const own = predicted === 0 ? 1 : data[move + 1] / predicted;
      mean = own * trail[at] + gain * (mean - data[move + 2]);
      variance = own * trail[at + 1] + gain * gain * variance;
      trail[at] = mean;
      trail[at + 1] = variance;
      magnification *= Math.abs(gain);
      if (magnification < 1) magnification = 1;
      else if (magnification > WORST_MAGNIFICATION) return false;
    }
    this.magnification = magnification;
    return true;
  }

  private answer(first: number, end: number, kept: number): void {
    const { events, channels, slots, means, variances } = this.problem.task;
    const { trail } = this;
    for (let request = first; request < end; request++) {
      const loading = this.channels[3 * channels[request]];
      const at = 2 * (events[request] - kept);
      means[slots[request]] = loading * trail[at];
      variances[slots[request]] = loading * loading * trail[at + 1];
    }
  }
}
