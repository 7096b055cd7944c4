import { indexAfter } from "../evidence/order";
import type { Span } from "../solver";
import { covarianceOf } from "../state-space/factor";
import type { Gaussian } from "../state-space/move";
import type { Problem } from "./factored-pass";
import { applied, congruent, type Layout } from "./layout";
import { logDensity, needsLogarithm } from "./log-density";
import { MoveTable } from "./move-table";
import { MOST_ROWS, Products } from "./products";
import { Symmetric } from "./symmetric";

/** The plain passes give up where a variance is this much smaller than the numbers it was computed from. */
export const WORST_CANCELLATION = 1e6;
/** A large variance is held against later ones for a while, as its rounding error fades only with it. */
export const FADING = 0.5;
/** The numbers that a chunk holds for the smoother: few enough for the cache, or where replaying wouldn't pay, 256 MB. */
const SMALL_CHUNK = 2 ** 15;
const LARGE_CHUNK = 2 ** 25;

/** What a pass returns in place of the event at which it gave up. */
export const FINISHED = -1;

/**
 * The Kalman filter on plain covariances, in O(n²) an event where the transition is in tiles.
 * It subtracts variances, so it watches for cancellation, and gives up before digits are lost.
 */
export class PlainFilter {
  readonly table: MoveTable;
  /** The channels' loadings in the layout's coordinates, one after another. */
  readonly loadings: Float64Array;
  logLikelihood = 0;
  /** Where the chunks that the smoother needs begin, and where the last ends. After a run, the last one is held. */
  cuts: number[] = [];
  /** The first event and the first request of the chunk that is held. */
  kept = 0;
  firstKept = 0;
  /** For each event held, n + 2 numbers: the gain, 1 / variance of the innovation, and innovation / variance. */
  gains = new Float64Array(0);
  /** For each request held, the filtered covariance of the state and the signal. */
  spreads = new Float64Array(0);
  /** For each request held, the size of the terms in its filtered variance. */
  magnitudes = new Float64Array(0);
  protected readonly offsets: Float64Array;
  protected readonly noises: Float64Array;
  protected readonly mean: Float64Array;
  protected readonly covariance: Symmetric;
  protected readonly peaks: Float64Array;
  protected request = 0;
  private readonly products: Products;
  /** The channels of the requests last answered together, and their loadings. */
  private readonly askedChannels = new Int32Array(MOST_ROWS).fill(-1);
  private readonly askedLoadings: Float64Array;
  private checkpoints: Float64Array[][] = [];

  constructor(
    protected readonly problem: Problem,
    readonly layout: Layout,
  ) {
    const { system, channels, events } = problem;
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
    this.products = new Products(this.covariance, true);
    this.askedLoadings = new Float64Array(MOST_ROWS * size);
  }

  /**
   * Filters the span from the event `head` on, given the state before it, and writes the requests' filtered moments.
   * Before the event `waryUntil` it tolerates only the square root of the usual cancellation.
   */
  run(span: Span, head: number, state: Gaussian, waryUntil: number): number {
    const { task } = this.problem;
    const { size, into } = this.layout;
    const [mean, covariance] = [applied(into, state.mean), congruent(into, covarianceOf(state.covariance))];
    this.covariance.reset(covariance);
    for (let i = 0; i < size; i++) {
      this.mean[i] = mean[i];
      this.peaks[i] = covariance[i * (size + 1)];
    }
    this.logLikelihood = 0;
    this.checkpoints = [];
    if (span.first === span.end || task.filtered) return this.sweep(span, head, span.to, false, waryUntil);

    // Fresh memory is slow, so where much would be held for each event, it is computed again chunk by chunk.
    const first = Math.max(head, task.events[span.first]);
    const perEvent = size + 2 + ((size + 1) * (span.end - span.first)) / (span.to - first);
    const room = size === 2 || perEvent > (size * size) / 2 ? SMALL_CHUNK : LARGE_CHUNK;
    const chunk = Math.max(256, Math.floor(room / perEvent));
    this.cuts = Array.from({ length: Math.ceil((span.to - first) / chunk) }, (_, k) => first + k * chunk);
    this.cuts.push(span.to);
    for (let k = 0, from = head; k < this.cuts.length; from = this.cuts[k++]) {
      const held = k === this.cuts.length - 1;
      if (k > 0 && !held) this.checkpoints.push(this.state().map((part) => part.slice()));
      const outcome = this.sweep(span, from, this.cuts[k], held, waryUntil);
      if (outcome !== FINISHED) return outcome;
    }
    return FINISHED;
  }

  /** Filters an earlier chunk of the last run again, and holds it. */
  replay(span: Span, chunk: number): number {
    const { logLikelihood } = this;
    for (const [i, part] of this.state().entries()) part.set(this.checkpoints[chunk][i]);
    const outcome = this.sweep(span, this.cuts[chunk], this.cuts[chunk + 1], true, 0);
    this.logLikelihood = logLikelihood;
    return outcome;
  }

  private state(): Float64Array[] {
    const { entries, u, w } = this.covariance;
    return [this.mean, this.peaks, entries, u, w];
  }

  private sweep(span: Span, from: number, to: number, held: boolean, waryUntil: number): number {
    const { table } = this;
    const { task } = this.problem;
    const { size } = this.layout;
    this.kept = held ? from : to;
    this.firstKept = indexAfter(task.events, span.first, span.end, from - 1);
    this.request = held || task.filtered ? this.firstKept : span.end;
    const requests = held ? indexAfter(task.events, span.first, span.end, to - 1) - this.firstKept : 0;
    if (this.gains.length < (to - this.kept) * (size + 2)) this.gains = new Float64Array((to - from) * (size + 2));
    if (this.magnitudes.length < requests)
      [this.spreads, this.magnitudes] = [size, 1].map((each) => new Float64Array(requests * each));
    for (let start = from, stop = from; start < to; start = stop) {
      const wary = start < waryUntil;
      stop = Math.min(wary ? waryUntil : Infinity, to, start + table.batch);
      table.load(start, stop, span.from);
      const outcome = this.filter(span, start, stop, wary ? Math.sqrt(WORST_CANCELLATION) : WORST_CANCELLATION);
      if (outcome !== FINISHED) return outcome;
      if (!Number.isFinite(this.logLikelihood)) return stop - 1;
    }
    return FINISHED;
  }

  protected filter(span: Span, start: number, stop: number, limit: number): number {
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
      while (this.request < span.end && requested[this.request] === event)
        if (!this.answer(span.end, event)) return event;
    }
    this.logLikelihood += logDensity(count, logVariances + Math.log(product), squares);
    return FINISHED;
  }

  /** Writes the filtered moments of the next requests at an event, and says whether they are accurate. */
  private answer(end: number, event: number): boolean {
    const { mean, peaks, spreads, magnitudes, askedChannels, askedLoadings, request: first } = this;
    const { events, channels, slots, means, variances, filtered } = this.problem.task;
    const { size } = this.layout;
    let count = 0;
    for (; count < MOST_ROWS && first + count < end && events[first + count] === event; count++) {
      const channel = channels[first + count];
      if (askedChannels[count] === channel) continue;
      askedChannels[count] = channel;
      for (let i = 0; i < size; i++) askedLoadings[count * size + i] = this.loadings[channel * size + i];
    }
    const products = this.products.of(askedLoadings, 0, count);
    const held = first - this.firstKept;
    for (let k = 0, at = 0; k < count; k++) {
      let signal = 0;
      let variance = 0;
      let magnitude = 0;
      for (let i = 0; i < size; i++, at++) {
        const weight = askedLoadings[at];
        signal += weight * mean[i];
        variance += weight * products[at];
        magnitude += weight * weight * peaks[i];
        if (!filtered) spreads[held * size + at] = products[at];
      }
      if (!(magnitude <= WORST_CANCELLATION * variance)) return false;
      means[slots[first + k]] = signal;
      variances[slots[first + k]] = variance;
      if (!filtered) magnitudes[held + k] = magnitude;
    }
    this.request += count;
    return true;
  }
}
