import { indexAfter } from "../evidence/order";
import type { Span } from "../solver";
import { covarianceOf } from "../state-space/factor";
import type { Gaussian } from "../state-space/move";
import type { Problem } from "./factored-pass";
import { applied, congruent } from "./layout";
import { logDensity } from "./log-density";
import { FINISHED, type Room } from "./room";

/** The plain passes give up where a variance is this much smaller than the numbers it was computed from. */
export const WORST_CANCELLATION = 1e6;

/** The events `from` to `to` - 1 with the requests `first` to `end` - 1, as many as fit in the room. */
export interface Chunk extends Omit<Span, "series"> {
  /** The filter's state before the chunk, unless the room still holds the chunk. */
  readonly checkpoint?: Float64Array;
}

/**
 * The Kalman filter on plain covariances, in O(n²) an event where the transition is in tiles.
 * It subtracts variances, so it watches for cancellation, and gives up before digits are lost.
 */
export class PlainFilter {
  logLikelihood = 0;
  /** The chunks of the last run that a smoother needs: those from the first request on. */
  chunks: Chunk[] = [];

  constructor(
    private readonly problem: Problem,
    private readonly room: Room,
  ) {}

  /**
   * Filters the span from the event `head` on, given the state before it, and answers the requests if they are filtered.
   * Before the event `waryUntil` it tolerates only the square root of the usual cancellation.
   */
  run(span: Span, head: number, state: Gaussian, waryUntil: number): number {
    const { room } = this;
    const { events: asked, filtered } = this.problem.task;
    this.reset(state);
    this.logLikelihood = 0;
    this.chunks = [];
    const firstAsked = span.first < span.end ? asked[span.first] : span.to;
    let first = indexAfter(asked, span.first, span.end, head - 1);
    for (let from = head; from < span.to; ) {
      let to = Math.min(from < firstAsked ? firstAsked : span.to, from + room.mostEvents);
      if (first + room.mostRequests < span.end) to = Math.min(to, asked[first + room.mostRequests]);
      // Only a query that repeats its terms asks more of one event than the room holds.
      if (to === from) return from;
      const end = indexAfter(asked, first, span.end, to - 1);
      const smoothed = !filtered && from >= firstAsked;
      // Fresh memory is slower than filtering twice, so the smoother has all chunks but the last filtered again.
      const checkpoint = smoothed && to < span.to ? room.arrays.forward.slice() : undefined;
      if (smoothed) this.chunks.push({ from, to, first, end, checkpoint });
      room.hold(from, to, first, checkpoint ? first : end);
      const outcome = this.sweep(span, to, smoothed && !checkpoint, waryUntil);
      if (outcome !== FINISHED) return outcome;
      if (filtered) room.deliver();
      from = to;
      first = end;
    }
    return FINISHED;
  }

  /** Has the room hold a chunk of the last run, with its gains and filtered answers. The last chunk must come first. */
  recall(span: Span, { from, to, first, end, checkpoint }: Chunk): number {
    if (!checkpoint) return FINISHED;
    const { room, logLikelihood } = this;
    room.arrays.forward.set(checkpoint);
    room.hold(from, to, first, end);
    const outcome = this.sweep(span, to, true, 0);
    this.logLikelihood = logLikelihood;
    return outcome;
  }

  private reset(state: Gaussian): void {
    const { forward } = this.room.arrays;
    const { size, into } = this.room.layout;
    const covariance = congruent(into, covarianceOf(state.covariance));
    forward.set(applied(into, state.mean));
    for (let i = 0; i < size; i++) {
      forward[size + i] = covariance[i * (size + 1)];
      for (let j = 0; j < size; j++) forward[(i + 2) * size + j] = covariance[Math.max(i, j) * size + Math.min(i, j)];
    }
  }

  /** Filters the chunk that the room holds, which ends before the event `to`. */
  private sweep(span: Span, to: number, keepsGains: boolean, waryUntil: number): number {
    const { table, loops, layout, from } = this.room;
    const { tally } = this.room.arrays;
    const gainStride = keepsGains ? 8 * (layout.size + 2) : 0;
    for (let start = from, stop = from; start < to; start = stop) {
      const wary = start < waryUntil;
      const limit = wary ? Math.sqrt(WORST_CANCELLATION) : WORST_CANCELLATION;
      stop = Math.min(wary ? waryUntil : to, to, start + table.batch);
      table.load(start, stop, span.from);
      tally[3] = 0;
      const outcome = loops.filter(start - from, stop - from, gainStride, limit, WORST_CANCELLATION);
      if (outcome !== FINISHED) return from + outcome;
      this.logLikelihood += logDensity(tally[0], Math.log(tally[2]) + Math.LN2 * tally[3], tally[1]);
      if (!Number.isFinite(this.logLikelihood)) return stop - 1;
    }
    return FINISHED;
  }
}
