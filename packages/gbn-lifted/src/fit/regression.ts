import {
  type Dense,
  dense,
  logDeterminant,
  pivotedCholesky,
  solveCholesky,
  solveUpper,
} from "@liftpgm/linalg-kronecker";
import type { Parameter, Parameters } from "../model/parameters";
import type { StratumSample } from "./sample";

/** A column of X with less than this share of its squared length outside the span of the others is a repeat of them. */
export const ALIASED = 1e-12;

/** Generalised least squares for the free numbers in which the residuals are linear, at given values of the others. */
export class Regression {
  /** XᵀV⁻¹X. */
  readonly information: Dense;
  /** The parameters that are estimated, as indices into `linear`. One that repeats others keeps its value. */
  readonly kept: readonly number[];
  /** The model's values with every linear number at 0. */
  private readonly blank: Float64Array;
  private readonly root: Dense;

  /** The samples must be factored at `values`. */
  constructor(
    private readonly samples: readonly StratumSample[],
    readonly linear: readonly Parameter[],
    parameters: Parameters,
    values: Float64Array,
  ) {
    this.blank = values.map((value, slot) => (parameters.all[slot].role === "linear" ? 0 : value));
    this.information = dense(linear.length, linear.length);
    linear.forEach(({ slot }, j) => {
      const users = samples.filter(({ uses }) => uses[slot]);
      const column = this.crossProducts(users, this.blank.with(slot, -1), true);
      this.information.data.set(column, j * linear.length);
    });
    const { root, pivots } = pivotedCholesky(this.information, ALIASED);
    this.kept = pivots;
    this.root = root.select(pivots);
  }

  get logDeterminant(): number {
    return logDeterminant(this.root);
  }

  /** Moves the linear numbers in `values` to their best. */
  improve(values: Float64Array): void {
    const users = this.samples.filter(({ uses }) => this.linear.some(({ slot }) => uses[slot]));
    const step = this.solve(this.crossProducts(users, values, false));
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

  /** XᵀV⁻¹r for the residuals r at `values`. */
  private crossProducts(samples: readonly StratumSample[], values: Float64Array, inputsOnly: boolean): Float64Array {
    const products = new Float64Array(this.linear.length);
    for (const sample of samples) {
      for (let set = 0; set < sample.sets.count; set++) {
        const weight = sample.read(set, inputsOnly);
        sample.weigh(values);
        this.addLinear(products, weight, sample.pullBack(values));
      }
    }
    return products;
  }

  /** Adds to a vector over `linear` its part of one over all slots. */
  addLinear(target: Float64Array, weight: number, bySlot: Float64Array): void {
    for (let j = 0; j < target.length; j++) target[j] += weight * bySlot[this.linear[j].slot];
  }
}
