import {
  type Dense,
  dense,
  logDeterminant,
  pivotedCholesky,
  solveCholesky,
  solveUpper,
} from "@liftpgm/linalg-kronecker";
import type { Parameter } from "../model/parameters";
import { dot } from "../system/vectors";
import { columnTimes, type Design, writeColumn } from "./design";
import type { StratumSample } from "./sample";

/** A column of X with less than this share of its squared length outside the span of the others is a repeat of them. */
export const ALIASED = 1e-12;

/** Generalised least squares for the free numbers in which the residuals are linear, at given values of the others. */
export class Regression {
  /** XᵀV⁻¹X. */
  readonly information: Dense;
  /** The parameters that are estimated, as indices into `linear`. One that repeats others keeps its value. */
  readonly kept: readonly number[];
  private readonly root: Dense;
  /** XᵀV⁻¹r at the values that it was given. */
  private readonly pull: Float64Array;

  /**
   * @param designs Of each sample, which must be factored at `values`.
   * @param blank `values` with every linear number at 0.
   */
  constructor(
    readonly designs: ReadonlyMap<StratumSample, Design>,
    readonly linear: readonly Parameter[],
    private readonly blank: Float64Array,
    values: Float64Array,
  ) {
    this.information = dense(linear.length, linear.length);
    this.pull = new Float64Array(linear.length);
    for (const [sample, design] of designs) this.addSample(sample, design, values);
    const { root, pivots } = pivotedCholesky(this.information, ALIASED);
    this.kept = pivots;
    this.root = root.select(pivots);
  }

  private addSample(sample: StratumSample, design: Design, values: Float64Array): void {
    const { conditioning, buffers, weighted } = sample;
    const { information, pull } = this;
    const vector = new Float64Array(design.length > 0 ? weighted.length : 0);
    design.forEach((columns, set) => {
      const weight = sample.read(set, false);
      sample.system.equations.propagate(values, buffers.data, buffers.residuals);
      for (const column of columns) {
        conditioning.solve(writeColumn(column, vector), weighted);
        pull[column.place] += weight * dot(buffers.residuals, weighted);
        for (const other of columns)
          information.data[information.index(column.place, other.place)] += weight * columnTimes(other, weighted);
      }
    });
  }

  get logDeterminant(): number {
    return logDeterminant(this.root);
  }

  /** Moves the linear numbers in `values` to their best. */
  improve(values: Float64Array): void {
    const step = this.solve(this.pull);
    for (const [j, { slot }] of this.linear.entries()) values[slot] += step[j];
  }

  /** (XᵀV⁻¹X)⁻¹ times a vector, with 0 for the parameters that aren't kept. */
  solve(vector: Float64Array): Float64Array {
    const own = dense(vector.length, 1, vector).select(this.kept);
    solveCholesky(this.root, own);
    const result = new Float64Array(vector.length);
    for (const [k, j] of this.kept.entries()) result[j] = own.data[k];
    return result;
  }

  /** Values of the model whose linear parts b satisfy Σ bbᵀ = (XᵀV⁻¹X)⁻¹. */
  *directions(): Generator<Float64Array> {
    for (let k = 0; k < this.kept.length; k++) {
      const column = dense(this.kept.length, 1);
      column.data[k] = 1;
      solveUpper(this.root.t, column);
      const values = this.blank.slice();
      for (const [at, j] of this.kept.entries()) values[this.linear[j].slot] = column.data[at];
      yield values;
    }
  }
}
