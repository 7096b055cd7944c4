import type { Span } from "../solver";
import { covarianceOf } from "../state-space/factor";
import type { Gaussian } from "../state-space/move";
import type { Problem } from "./factored-pass";
import { applied, congruent, type Layout, layoutOf } from "./layout";
import { logDensity, needsLogarithm } from "./log-density";
import { MoveTable } from "./move-table";
import { Symmetric } from "./symmetric";

/** The plain passes give up where a variance is this much smaller than the numbers it was computed from. */
export const WORST_CANCELLATION = 1e6;
/** A large variance is held against later ones for a while, as its rounding error fades only with it. */
const FADING = 0.5;

/** What a pass returns in place of the event at which it gave up. */
export const FINISHED = -1;

/**
 * The Kalman filter on plain covariances, in O(n²) an event where the transition is in tiles.
 * It subtracts variances, so it watches for cancellation, and gives up before digits are lost.
 */
export class PlainFilter {
  readonly layout: Layout;
  readonly table: MoveTable;
  /** The channels' loadings in the layout's coordinates, one after another. */
  readonly loadings: Float64Array;
  logLikelihood = 0;
  /** For each event from `kept` on, n + 2 numbers: the gain, 1 / variance of the innovation, and innovation / variance. */
  gains = new Float64Array(0);
  /** For each of the span's requests, n + 1 numbers: the filtered covariance of state and signal, and the size of its terms. */
  spreads = new Float64Array(0);
  kept = 0;
  private readonly offsets: Float64Array;
  private readonly noises: Float64Array;
  private readonly mean: Float64Array;
  private readonly covariance: Symmetric;
  private readonly peaks: Float64Array;
  private request = 0;

  constructor(private readonly problem: Problem) {
    const { system, channels, events } = problem;
    this.layout = layoutOf(system, true);
    const { size, outOf } = this.layout;
    this.table = new MoveTable(this.layout, system.homogeneous, events.steps);
    this.loadings = new Float64Array(channels.length * size);
    for (const [channel, { loading }] of channels.entries())
      this.loadings.set(applied(outOf.t, loading), channel * size);
    this.offsets = Float64Array.from(channels, ({ offset }) => offset);
    this.noises = Float64Array.from(channels, ({ noise }) => noise);
    this.mean = new Float64Array(size);
    this.covariance = new Symmetric(this.layout);
    this.peaks = new Float64Array(size);
  }

  /**
   * Filters the span from the event `head` on, given the state before it, and writes the requests' filtered moments.
   * Before the event `waryUntil` it tolerates only the square root of the usual cancellation.
   */
  run(span: Span, head: number, state: Gaussian, waryUntil: number): number {
    const { table, layout } = this;
    const { task } = this.problem;
    const { size, into } = layout;
    const [mean, covariance] = [applied(into, state.mean), congruent(into, covarianceOf(state.covariance))];
    this.covariance.reset(covariance);
    for (let i = 0; i < size; i++) {
      this.mean[i] = mean[i];
      this.peaks[i] = covariance[i * (size + 1)];
    }
    const smoothing = span.first < span.end && !task.filtered;
    this.kept = smoothing ? Math.max(head, task.events[span.first]) : span.to;
    const [gains, spreads] = [(span.to - this.kept) * (size + 2), (smoothing ? span.end - span.first : 1) * (size + 1)];
    if (this.gains.length < gains) this.gains = new Float64Array(gains);
    if (this.spreads.length < spreads) this.spreads = new Float64Array(spreads);
    this.request = span.first;
    while (this.request < span.end && task.events[this.request] < head) this.request++;
    this.logLikelihood = 0;
    for (let start = head, stop = head; start < span.to; start = stop) {
      const wary = start < waryUntil;
      stop = Math.min(wary ? waryUntil : Infinity, span.to, start + table.batch);
      table.load(start, stop, span.from);
      const outcome = this.filter(span, start, stop, wary ? Math.sqrt(WORST_CANCELLATION) : WORST_CANCELLATION);
      if (outcome !== FINISHED) return outcome;
      if (!Number.isFinite(this.logLikelihood)) return stop - 1;
    }
    return FINISHED;
  }

  private filter(span: Span, start: number, stop: number, limit: number): number {
    const { mean, covariance, peaks, loadings, gains, kept, offsets, noises } = this;
    const { entries, u: spread, w: pull } = covariance;
    const { data, offsets: moves } = this.table;
    const { values, channels } = this.problem.events;
    const requested = this.problem.task.events;
    const { size } = this.layout;
    const square = size * size;
    let count = 0;
    let product = 1;
    let logVariances = 0;
    let squares = 0;
    for (let event = start; event < stop; event++) {
      const move = moves[event - start];
      covariance.transform(data, move, size, 1, move + square);
      covariance.transformVector(mean, data, move, size, 1, move + 2 * square);
      const value = values[event];
      const gain = (event - kept) * (size + 2);
      if (Number.isNaN(value)) {
        for (let i = 0; i < size; i++) {
          pull[i] = 0;
          if (entries[i * (size + 1)] > peaks[i]) peaks[i] = entries[i * (size + 1)];
          else if (!(peaks[i] <= limit * entries[i * (size + 1)])) return event;
        }
      } else {
        const channel = channels[event];
        const loading = channel * size;
        const total = covariance.times(loadings, loading, spread, 0) + noises[channel];
        let innovation = value - offsets[channel];
        let magnitude = 0;
        for (let i = 0; i < size; i++) {
          const variance = entries[i * (size + 1)];
          if (!(peaks[i] <= limit * variance)) return event;
          peaks[i] = Math.max(variance, FADING * peaks[i]);
          innovation -= loadings[loading + i] * mean[i];
          magnitude += loadings[loading + i] * loadings[loading + i] * peaks[i];
        }
        if (!(magnitude < limit * total)) return event;
        const precision = 1 / total;
        for (let i = 0; i < size; i++) {
          const share = spread[i] * precision;
          mean[i] += share * innovation;
          pull[i] = -0.5 * share;
          if (gain >= 0) gains[gain + i] = share;
        }
        if (gain >= 0) {
          gains[gain + size] = precision;
          gains[gain + size + 1] = innovation * precision;
        }
        squares += innovation * innovation * precision;
        product *= total;
        count++;
        if (needsLogarithm(product)) {
          logVariances += Math.log(product);
          product = 1;
        }
      }
      for (; this.request < span.end && requested[this.request] === event; this.request++) {
        if (!this.answer(this.request, span.first)) return event;
      }
    }
    this.logLikelihood += logDensity(count, logVariances + Math.log(product), squares);
    return FINISHED;
  }

  /** Writes a request's filtered moments, and says whether they are accurate. */
  private answer(request: number, first: number): boolean {
    const { mean, covariance, peaks, loadings, spreads } = this;
    const { task } = this.problem;
    const { u, w } = covariance;
    const { size } = this.layout;
    const loading = task.channels[request] * size;
    const at = task.filtered ? 0 : (request - first) * (size + 1);
    const predicted = covariance.times(loadings, loading, spreads, at);
    let signal = 0;
    let pulled = 0;
    let along = 0;
    let magnitude = 0;
    for (let i = 0; i < size; i++) {
      const weight = loadings[loading + i];
      signal += weight * mean[i];
      pulled += 2 * weight * w[i];
      along += weight * u[i];
      magnitude += weight * weight * peaks[i];
    }
    for (let i = 0; i < size; i++) spreads[at + i] += pulled * u[i];
    spreads[at + size] = magnitude;
    const variance = predicted + pulled * along;
    task.means[task.slots[request]] = signal;
    task.variances[task.slots[request]] = variance;
    return magnitude <= WORST_CANCELLATION * variance;
  }
}
