import { indexAfter } from "../evidence/order";
import type { Span } from "../solver";
import { covarianceOf } from "../state-space/factor";
import type { Gaussian } from "../state-space/move";
import type { Problem } from "./factored-pass";
import { applied, congruent, type Layout } from "./layout";
import type { MoveTable } from "./move-table";
import { FINISHED, hold, type Loops, type Room, WORST_CANCELLATION } from "./room";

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
  /** The last prior, in the form of the room. Many series begin with the same. */
  private known?: { readonly prior: Gaussian; readonly state: Float64Array };
  /** The chunks of the last run that a smoother needs: those from the first request on. */
  chunks: Chunk[] = [];

  constructor(
    private readonly problem: Problem,
    private readonly layout: Layout,
    private readonly table: MoveTable,
    private readonly room: Room,
    private readonly loops: Loops,
  ) {}

  /**
   * Filters the span from the event `head` on, given the state before it unless that is the prior, and answers the requests if they are filtered.
   * Before the event `waryUntil` it tolerates only the square root of the usual cancellation.
   */
  run(span: Span, head: number, state: Gaussian | undefined, waryUntil: number): number {
    const { room } = this;
    const { events: asked, filtered } = this.problem.task;
    const mostRequests = room.magnitudes.length;
    this.reset(span, state);
    room.logLikelihood = 0;
    this.chunks = [];
    const firstAsked = span.first < span.end ? asked[span.first] : span.to;
    let first = indexAfter(asked, span.first, span.end, head - 1);
    for (let from = head; from < span.to; ) {
      let to = Math.min(from < firstAsked ? firstAsked : span.to, from + room.mostEvents);
      if (first + mostRequests < span.end) to = Math.min(to, asked[first + mostRequests]);
      // Only a query that repeats its terms asks more of one event than the room holds.
      if (to === from) return from;
      const end = indexAfter(asked, first, span.end, to - 1);
      const smoothed = !filtered && from >= firstAsked;
      // Fresh memory is slower than filtering twice, so the smoother has all chunks but the last filtered again.
      const checkpoint = smoothed && to < span.to ? room.forward.slice() : undefined;
      if (smoothed) this.chunks.push({ from, to, first, end, checkpoint });
      hold(room, from, to, first, checkpoint ? first : end, smoothed && !checkpoint);
      const outcome = this.sweep(span, waryUntil);
      if (outcome !== FINISHED) return outcome;
      from = to;
      first = end;
    }
    this.logLikelihood = room.logLikelihood;
    return FINISHED;
  }

  /** Has the room hold a chunk of the last run, with its gains and filtered answers. The last chunk must come first. */
  recall(span: Span, { from, to, first, end, checkpoint }: Chunk): number {
    if (!checkpoint) return FINISHED;
    const { room } = this;
    room.forward.set(checkpoint);
    hold(room, from, to, first, end, true);
    return this.sweep(span, 0);
  }

  private reset(span: Span, state: Gaussian | undefined): void {
    const { problem, layout } = this;
    const { forward } = this.room;
    const { size, into } = layout;
    const given = state ?? problem.system.prior(problem.events.steps[span.from]);
    if (given === this.known?.prior) {
      forward.set(this.known.state);
      return;
    }
    const covariance = congruent(into, covarianceOf(given.covariance));
    forward.set(applied(into, given.mean));
    for (let i = 0; i < size; i++) {
      forward[size + i] = covariance[i * (size + 1)];
      for (let j = 0; j < size; j++) forward[(i + 2) * size + j] = covariance[Math.max(i, j) * size + Math.min(i, j)];
    }
    if (!state) this.known = { prior: given, state: forward.slice() };
  }

  /** Filters the chunk that the room holds. */
  private sweep(span: Span, waryUntil: number): number {
    const { room, table } = this;
    const { from, to } = room;
    for (let start = from, stop = from; start < to; start = stop) {
      const wary = start < waryUntil;
      stop = Math.min(wary ? waryUntil : to, to, start + table.batch);
      table.load(start, stop, span.from);
      const outcome = this.loops.filter(room, start, stop, wary ? Math.sqrt(WORST_CANCELLATION) : WORST_CANCELLATION);
      if (outcome !== FINISHED) return outcome;
      if (!Number.isFinite(room.logLikelihood)) return stop - 1;
    }
    return FINISHED;
  }
}
