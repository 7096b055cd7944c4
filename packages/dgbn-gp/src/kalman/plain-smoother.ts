import { type Dense, dense } from "@liftpgm/linalg-kronecker";
import type { Span } from "../solver";
import { type Factor, factorOf } from "../state-space/factor";
import type { Gaussian } from "../state-space/move";
import type { CrossCovariances } from "./cross-covariances";
import { applied, applyTo, type Layout } from "./layout";
import type { MoveTable } from "./move-table";
import type { PlainFilter } from "./plain-filter";
import { FINISHED, type Loops, type Room, WORST_CANCELLATION } from "./room";

/**
 * The adjoint smoother of Durbin and Koopman, after a run of the plain filter. It carries back the score r and the
 * information N of the later events; a filtered state (m, P) is then smoothed to m + P r and P − P N P.
 */
export class PlainSmoother {
  private readonly work: Float64Array;
  private readonly map: Dense;

  constructor(
    private readonly layout: Layout,
    private readonly table: MoveTable,
    private readonly room: Room,
    private readonly loops: Loops,
    private readonly filter: PlainFilter,
  ) {
    this.work = new Float64Array(layout.size);
    this.map = dense(layout.into.columns, layout.size);
  }

  /** Answers the requests. Returns the event at which it gave up, if it did. */
  run(span: Span, cross?: CrossCovariances): number {
    const { table, room, loops, filter } = this;
    room.backward.fill(0);
    for (let index = filter.chunks.length - 1; index >= 0; index--) {
      const chunk = filter.chunks[index];
      const { from, to } = chunk;
      const recalled = filter.recall(span, chunk);
      if (recalled !== FINISHED) return recalled;
      for (let stop = to; stop > from; stop -= table.batch) {
        const start = Math.max(from, stop - table.batch);
        const end = room.request;
        table.load(start, stop, span.from);
        const outcome = loops.smooth(room, start, stop);
        if (outcome !== FINISHED) return outcome;
        if (cross) this.gather(cross, start, stop, end);
      }
    }
    return FINISHED;
  }

  /**
   * After a run from the filtered state m + L u, the smoothed distribution of u, unless it would be inaccurate.
   * With M = D Lᵀ, that is N(M r, D − M N Mᵀ).
   */
  coordinatesAtStart({ size: states, weights }: Factor, cross?: CrossCovariances): Gaussian | undefined {
    const { work, map } = this;
    const { size, backward } = this.room;
    const { data } = map;
    const { turned } = this.filter;
    for (let at = 0; at < data.length; at++) data[at] = weights[Math.floor(at / size)] * turned[at];
    const covariance = new Float64Array(states * states);
    for (let i = 0; i < states; i++) {
      let magnitude = weights[i];
      for (let j = 0; j < size; j++) {
        magnitude += backward[size + j] * data[i * size + j] ** 2;
        let sum = 0;
        for (let k = 0; k < size; k++) sum -= backward[(j + 2) * size + k] * data[i * size + k];
        work[j] = sum;
      }
      applyTo(map, work, covariance, i * states);
      covariance[i * (states + 1)] += weights[i];
      if (!(magnitude <= WORST_CANCELLATION * covariance[i * (states + 1)])) return undefined;
    }
    cross?.replace((vector) => applied(map, vector));
    return { mean: applied(map, backward), covariance: factorOf(states, covariance) };
  }

  /** Follows the smoother over the batch that it has just taken, whose requests end before `end`. */
  private gather(cross: CrossCovariances, start: number, stop: number, end: number): void {
    const { room, work } = this;
    const { size, loadings, spreads, products, requested, asked, slots, variances } = room;
    for (let event = stop - 1, request = end - 1; event >= start; event--) {
      for (; request >= room.first && requested[request] === event; request--) {
        const held = request - room.first;
        for (let i = 0; i < size; i++) work[i] = loadings[asked[request] * size + i] - products[held * size + i];
        cross.add(slots[request], variances[slots[request]], spreads.subarray(held * size, (held + 1) * size), work);
      }
      cross.alter((vector) => this.carry(vector, event, room.moveAt[event - start]));
    }
  }

  /** Moves a vector back over an event as the score moves: v ← Fᵀ (v − h · gainᵀ v). */
  private carry(vector: Float64Array, event: number, move: number): void {
    const { room, work } = this;
    const { size, gains, loadings, moves, values, channels } = room;
    const { bands } = this.layout;
    const gain = (event - room.from) * (size + 2);
    let along = 0;
    if (!Number.isNaN(values[event])) for (let i = 0; i < size; i++) along += gains[gain + i] * vector[i];
    for (let i = 0; i < size; i++) work[i] = vector[i] - along * loadings[channels[event] * size + i];
    for (let i = 0; i < size; i++) {
      let sum = 0;
      for (let k = bands[2 * i]; k < bands[2 * i + 1]; k++) sum += moves[move + k * size + i] * work[k];
      vector[i] = sum;
    }
  }
}
