import { indexAfter } from "../evidence/order";
import type { Span } from "../solver";
import type { Gaussian } from "../state-space/move";
import type { Problem } from "./factored-pass";
import { applyTo, type Layout, turnColumns } from "./layout";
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
  /** The chunks of the last run that a smoother needs: those from the first request on. */
  chunks: Chunk[] = [];
  /** The columns of the factor that the last run began with, in the layout's coordinates, a row each. */
  readonly turned: Float64Array;

  constructor(
    private readonly problem: Problem,
    private readonly layout: Layout,
    private readonly table: MoveTable,
    private readonly room: Room,
    private readonly loops: Loops,
  ) {
    this.turned = new Float64Array(problem.system.size * layout.size);
  }

  /**
   * Filters the span from the event `head` on, given the state before it, and answers the requests if they are filtered.
   * Before the event `waryUntil` it tolerates only the square root of the usual cancellation.
   */
  run(span: Span, head: number, state: Gaussian, waryUntil: number): number {
    const { room } = this;
    const { events: asked, filtered } = this.problem.task;
    const mostRequests = room.magnitudes.length;
    this.reset(state);
    room.origin = span.from;
    room.logLikelihood = 0;
    this.chunks = [];
    const firstAsked = span.first < span.end ? asked[span.first] : span.to;
    let first = indexAfter(asked, span.first, span.end, head - 1);
    for (let from = head; from < span.to;) {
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

  private reset({ mean, covariance }: Gaussian): void {
    const { layout, turned } = this;
    const { forward, size } = this.room;
    const { weights } = covariance;
    applyTo(layout.into, mean, forward);
    turnColumns(layout, covariance, turned);
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) {
        let sum = 0;
        for (let k = 0; k < weights.length; k++) sum += turned[k * size + i] * weights[k] * turned[k * size + j];
        forward[(i + 2) * size + j] = forward[(j + 2) * size + i] = sum;
      }
      forward[size + i] = forward[(i + 2) * size + i];
    }
  }

  /** Filters the chunk that the room holds. */
  private sweep(span: Span, waryUntil: number): number {
    const { room, table } = this;
    const { from, to } = room;
    for (let start = from, stop = from; start < to; start = stop) {
      const wary = start < waryUntil;
      stop = Math.min(wary ? waryUntil : to, to, start + table.batch);
      if (!room.relaxation) table.load(start, stop, span.from);
      const outcome = this.loops.filter(room, start, stop, wary ? Math.sqrt(WORST_CANCELLATION) : WORST_CANCELLATION);
      if (outcome !== FINISHED) return outcome;
      if (!Number.isFinite(room.logLikelihood)) return stop - 1;
    }
    return FINISHED;
  }
}
