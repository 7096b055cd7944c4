import { dense, product } from "@liftpgm/linalg-kronecker";
import type { Span } from "../solver";
import { type Factor, factorOf } from "../state-space/factor";
import type { Gaussian } from "../state-space/move";
import type { CrossCovariances } from "./cross-covariances";
import type { Problem } from "./factored-pass";
import { applied, congruent } from "./layout";
import { FINISHED, type PlainFilter, WORST_CANCELLATION } from "./plain-filter";
import { Symmetric } from "./symmetric";

/**
 * The adjoint smoother of Durbin and Koopman, after a run of the plain filter. It carries back the score r and the
 * information N of the later events; a filtered state (m, P) is then smoothed to m + P r and P − P N P.
 */
export class PlainSmoother {
  private readonly score: Float64Array;
  private readonly information: Symmetric;
  /** The largest that each diagonal entry of N has been, which bounds its rounding error. */
  private readonly peaks: Float64Array;
  private readonly work: Float64Array;
  private request = 0;

  constructor(
    private readonly problem: Problem,
    private readonly filter: PlainFilter,
  ) {
    const { size } = filter.layout;
    this.score = new Float64Array(size);
    this.information = new Symmetric(filter.layout);
    this.peaks = new Float64Array(size);
    this.work = new Float64Array(size);
  }

  /** Turns the filtered moments of the requests into smoothed ones. Returns the event at which it gave up, if it did. */
  run(span: Span, cross?: CrossCovariances): number {
    const { table, kept } = this.filter;
    this.information.reset();
    this.score.fill(0);
    this.peaks.fill(0);
    this.request = span.end - 1;
    for (let stop = span.to; stop > kept; stop -= table.batch) {
      const start = Math.max(kept, stop - table.batch);
      table.load(start, stop, span.from);
      const outcome = this.smooth(span.first, start, stop, cross);
      if (outcome !== FINISHED) return outcome;
    }
    return FINISHED;
  }

  /**
   * After a run from the filtered state m + L u, the smoothed distribution of u, unless it would be inaccurate.
   * With M = D Lᵀ, that is N(M r, D − M N Mᵀ).
   */
  coordinatesAtStart({ size, columns, weights }: Factor, cross?: CrossCovariances): Gaussian | undefined {
    const weighted = columns.map((entry, at) => entry * weights[at % size]);
    const map = product(dense(size, size, weighted).t, this.filter.layout.into.t);
    const covariance = congruent(map, this.information.full()).map((gained) => -gained);
    for (let i = 0; i < size; i++) {
      covariance[i * (size + 1)] += weights[i];
      const magnitude = this.magnitude(map.data, i * map.columns) + weights[i];
      if (!(magnitude <= WORST_CANCELLATION * covariance[i * (size + 1)])) return undefined;
    }
    cross?.replace((vector) => applied(map, vector));
    return { mean: applied(map, this.score), covariance: factorOf(size, covariance) };
  }

  private smooth(first: number, start: number, stop: number, cross?: CrossCovariances): number {
    const { score, information, peaks, work } = this;
    const { entries, u, w } = information;
    const { gains, kept, loadings } = this.filter;
    const { data, offsets: moves } = this.filter.table;
    const { values, channels } = this.problem.events;
    const requested = this.problem.task.events;
    const size = score.length;
    // Slot 0 has neither noise nor drift.
    const zeros = size * size;
    for (let event = stop - 1; event >= start; event--) {
      for (; this.request >= first && requested[this.request] === event; this.request--) {
        if (!this.answer(this.request, first, cross)) return event;
      }
      const observed = !Number.isNaN(values[event]);
      const gain = (event - kept) * (size + 2);
      const loading = channels[event] * size;
      if (observed) {
        const weight = 0.5 * (information.times(gains, gain, work, 0) + gains[gain + size]);
        let surprise = gains[gain + size + 1];
        for (let i = 0; i < size; i++) surprise -= gains[gain + i] * score[i];
        for (let i = 0; i < size; i++) {
          u[i] = loadings[loading + i];
          w[i] = weight * u[i] - work[i];
          score[i] += surprise * u[i];
        }
      } else for (let i = 0; i < size; i++) w[i] = 0;
      const move = moves[event - start];
      information.transform(data, move, 1, size, zeros);
      information.transformVector(score, data, move, 1, size, zeros);
      for (let i = 0; i < size; i++) if (entries[i * (size + 1)] > peaks[i]) peaks[i] = entries[i * (size + 1)];
      if (cross) this.carry(cross, observed ? gain : -1, move);
    }
    return FINISHED;
  }

  /** Moves the vectors back as the score moves, over the observation whose gain is at `gain` and over `move`. */
  private carry(cross: CrossCovariances, gain: number, move: number): void {
    const { gains, table } = this.filter;
    const { information } = this;
    const size = this.score.length;
    cross.alter((vector) => {
      if (gain >= 0) {
        let along = 0;
        for (let i = 0; i < size; i++) along += gains[gain + i] * vector[i];
        for (let i = 0; i < size; i++) vector[i] -= along * information.u[i];
      }
      information.transformVector(vector, table.data, move, 1, size, size * size);
    });
  }

  private answer(request: number, first: number, cross?: CrossCovariances): boolean {
    const { score, work } = this;
    const { spreads, loadings } = this.filter;
    const { task } = this.problem;
    const size = score.length;
    const at = (request - first) * (size + 1);
    const slot = task.slots[request];
    const variance = task.variances[slot] - this.information.times(spreads, at, work, 0);
    let shift = 0;
    for (let i = 0; i < size; i++) shift += spreads[at + i] * score[i];
    task.means[slot] += shift;
    task.variances[slot] = variance;
    if (cross) {
      for (let i = 0; i < size; i++) work[i] = loadings[task.channels[request] * size + i] - work[i];
      cross.add(slot, variance, spreads.subarray(at, at + size), work);
    }
    return this.magnitude(spreads, at) + spreads[at + size] <= WORST_CANCELLATION * variance;
  }

  /** The size of the terms in xᵀ N x, for the x that begins at `at`. */
  private magnitude(x: Float64Array, at: number): number {
    const { peaks } = this;
    let sum = 0;
    for (let i = 0; i < peaks.length; i++) sum += x[at + i] * x[at + i] * peaks[i];
    return sum;
  }
}
