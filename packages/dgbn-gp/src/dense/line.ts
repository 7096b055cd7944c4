import { type Dense, dense, multiply, product } from "@liftpgm/linalg-kronecker";
import { FactoredFilter } from "../kalman/factored-filter";
import type { Block } from "../state-space/block";
import { ColumnStack, zeroFactor } from "../state-space/factor";
import type { CovarianceFactor } from "./low-rank";

/**
 * The sum of a kernel's `linear` terms, as a regression on their value at the first observation and their slope.
 * In the kernel matrix, a vague or distant line would drown the digits of every other term.
 */
export class FittedLine {
  /** The log density of the whitened values. */
  readonly logDensity: number = 0;
  private readonly origin: number;
  /** L⁻¹ times the two regressors, for the factor L of the other terms. */
  private readonly regressors: Dense;
  private readonly filter = new FactoredFilter(2);
  /** The filter's state before each observation, and after the last. */
  private readonly states: Float64Array;

  /** @param room Two columns in the factor's memory. */
  constructor(lines: readonly Block[], steps: Float64Array, factor: CovarianceFactor, whitened: Dense, room: Dense) {
    const { filter } = this;
    this.origin = steps[0] ?? 0;
    const stack = new ColumnStack(2, 2 * lines.length);
    for (const line of lines) stack.add(line.prior(this.origin).covariance);
    filter.reset({ mean: new Float64Array(2), covariance: stack.reduce(zeroFactor(2)) });
    room.copyFrom(this.regressorsAt(steps));
    factor.whiten(room);
    this.regressors = room.clone();
    this.states = new Float64Array((steps.length + 1) * filter.stateLength);
    filter.save(this.states, 0);
    for (let i = 0; i < steps.length; i++) {
      const loading = this.regressors.data.subarray(2 * i, 2 * i + 2);
      this.logDensity += filter.observe({ loading, offset: 0, noise: 1 }, whitened.data[i]) as number;
      filter.save(this.states, (i + 1) * filter.stateLength);
    }
  }

  /**
   * What the line adds to the moments at a step, given the first `seen` observations.
   * @param column L⁻¹ K(observed, step).
   */
  momentsAt(step: number, column: Dense, seen: number): { mean: number; variance: number } {
    const { filter, regressors } = this;
    const loading = Float64Array.of(1, step - this.origin);
    for (let i = 0; i < seen; i++) {
      const entry = column.get(i, 0);
      loading[0] -= entry * regressors.data[2 * i];
      loading[1] -= entry * regressors.data[2 * i + 1];
    }
    filter.restore(this.states, seen * filter.stateLength);
    return { mean: filter.meanAlong(loading), variance: filter.varianceAlong(loading) };
  }

  /**
   * Adds the line's part to the covariance of some sums.
   * @param loadings Each sum's regressors, a row each. They are overwritten.
   * @param explained L⁻¹ K(observed, sums).
   */
  addCovariance(covariance: Dense, loadings: Dense, explained: Dense): void {
    const { filter, regressors } = this;
    multiply(loadings, explained.t, regressors, -1, 1);
    filter.restore(this.states, regressors.rows * filter.stateLength);
    const { columns, weights } = filter.covariance;
    const root = product(
      loadings,
      dense(
        2,
        2,
        columns.map((entry, at) => entry * Math.sqrt(weights[at % 2])),
      ),
    );
    multiply(covariance, root, root.t, 1, 1);
  }

  regressorsAt(steps: Float64Array): Dense {
    const entries = Float64Array.from({ length: 2 * steps.length }, (_, at) =>
      at % 2 === 0 ? 1 : steps[at >> 1] - this.origin,
    );
    return dense(steps.length, 2, entries);
  }
}
