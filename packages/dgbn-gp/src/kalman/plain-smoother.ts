import { dense, product } from "@liftpgm/linalg-kronecker";
import type { Span } from "../solver";
import { type Factor, factorOf } from "../state-space/factor";
import type { Gaussian } from "../state-space/move";
import type { CrossCovariances } from "./cross-covariances";
import type { Problem } from "./factored-pass";
import { applied, congruent } from "./layout";
import { FINISHED, type PlainFilter, WORST_CANCELLATION } from "./plain-filter";
import { MOST_ROWS, Products } from "./products";
import { Symmetric } from "./symmetric";

/**
 * The adjoint smoother of Durbin and Koopman, after a run of the plain filter. It carries back the score r and the
 * information N of the later events; a filtered state (m, P) is then smoothed to m + P r and P − P N P.
 */
export class PlainSmoother {
  protected readonly score: Float64Array;
  protected readonly information: Symmetric;
  /** The largest that each diagonal entry of N has been, which bounds its rounding error. */
  protected readonly peaks: Float64Array;
  private readonly products: Products;
  private readonly work: Float64Array;
  protected request = 0;

  constructor(
    protected readonly problem: Problem,
    protected readonly filter: PlainFilter,
  ) {
    const { size } = filter.layout;
    this.score = new Float64Array(size);
    this.information = new Symmetric(filter.layout);
    this.peaks = new Float64Array(size);
    this.work = new Float64Array(size);
    this.products = new Products(this.information, false);
  }

  /** Turns the filtered moments of the requests into smoothed ones. Returns the event at which it gave up, if it did. */
  run(span: Span, cross?: CrossCovariances): number {
    const { filter } = this;
    const { table, cuts } = filter;
    this.information.reset();
    this.score.fill(0);
    this.peaks.fill(0);
    this.request = span.end - 1;
    for (let chunk = cuts.length - 2; chunk >= 0; chunk--) {
      let outcome = chunk === cuts.length - 2 ? FINISHED : filter.replay(span, chunk);
      for (let stop = cuts[chunk + 1]; outcome === FINISHED && stop > cuts[chunk]; stop -= table.batch) {
        const start = Math.max(cuts[chunk], stop - table.batch);
        table.load(start, stop, span.from);
        outcome = this.smooth(filter.firstKept, start, stop, cross);
      }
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
      const magnitude = this.peaks.reduce((sum, peak, j) => sum + peak * map.get(i, j) ** 2, weights[i]);
      if (!(magnitude <= WORST_CANCELLATION * covariance[i * (size + 1)])) return undefined;
    }
    cross?.replace((vector) => applied(map, vector));
    return { mean: applied(map, this.score), covariance: factorOf(size, covariance) };
  }

  protected smooth(first: number, start: number, stop: number, cross?: CrossCovariances): number {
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
      while (this.request >= first && requested[this.request] === event)
        if (!this.answer(first, event, cross)) return event;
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

  /** Smooths the next requests at an event, and says whether they are accurate. */
  private answer(first: number, event: number, cross?: CrossCovariances): boolean {
    const { score, peaks, work } = this;
    const { spreads, magnitudes, loadings } = this.filter;
    const { events, channels, slots, means, variances } = this.problem.task;
    const size = score.length;
    const last = this.request;
    while (last - this.request < MOST_ROWS && this.request >= first && events[this.request] === event) this.request--;
    const held = (this.request + 1 - first) * size;
    const products = this.products.of(spreads, held, last - this.request);
    for (let request = this.request + 1, at = 0; request <= last; request++) {
      const slot = slots[request];
      let shift = 0;
      let explained = 0;
      let magnitude = magnitudes[request - first];
      for (let i = 0; i < size; i++, at++) {
        const spread = spreads[held + at];
        shift += spread * score[i];
        explained += spread * products[at];
        magnitude += spread * spread * peaks[i];
      }
      means[slot] += shift;
      variances[slot] -= explained;
      if (!(magnitude <= WORST_CANCELLATION * variances[slot])) return false;
      if (!cross) continue;
      for (let i = 0; i < size; i++) work[i] = loadings[channels[request] * size + i] - products[at - size + i];
      cross.add(slot, variances[slot], spreads.subarray(held + at - size, held + at), work);
    }
    return true;
  }
}
