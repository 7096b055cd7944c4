import {
  cholesky,
  type Dense,
  dense,
  type FlatDirection,
  identity,
  logDeterminant,
  solveCholesky,
  solveUpper,
} from "@liftpgm/linalg-kronecker";
import type { Parameter } from "../model/parameters";
import { addScaled, dot } from "../system/vectors";
import { columnTimes, type Design, designOf, writeColumn } from "./design";
import type { Sample } from "./sample";

/** With less than this share of its squared length outside the span of earlier ones, a column of X costs too many digits. */
const WEAK = 1e-4;
/** A combination of columns that keeps less than this share of their length is 0 but for rounding. */
const CANCELLED = 1e-11;

/**
 * Generalised least squares for the free numbers in which the residuals are linear, at given values of the others.
 * A column of X that nearly repeats others, as a date does the intercept, is replaced by what is left of it beside
 * them, computed afresh from the data. Vectors by column refer to those columns, and `toParameters` converts them.
 */
export class Regression {
  /** The columns that are estimated. The parameter of one that repeats earlier ones keeps its value. */
  readonly kept: readonly number[];
  /** The changes of the parameters that leave all residuals as they are. */
  readonly flat: readonly FlatDirection[];
  /** By parameter, the length of its own column under V⁻¹. */
  readonly lengths: Float64Array;
  /** Of XᵀV⁻¹X over the kept columns. */
  private readonly root: Dense;
  /** XᵀV⁻¹r at the values that it was given. */
  private readonly pull: Float64Array;
  /** By replaced column, the change of the parameters that it now stands for. */
  private combinations = new Map<number, Float64Array>();

  /**
   * @param designs Of each sample, which must be factored at `values`, with a column per parameter.
   * @param blank `values` with every linear number at 0.
   */
  constructor(
    public designs: ReadonlyMap<Sample, Design>,
    readonly linear: readonly Parameter[],
    private readonly blank: Float64Array,
    values: Float64Array,
  ) {
    const places = [...linear.keys()];
    let equations = normalEquations(designs, linear.length, values);
    const lengthOf = (j: number): number => Math.sqrt(equations.information.get(j, j));
    this.lengths = Float64Array.from(places, lengthOf);
    for (;;) {
      // Without pivoting, so that the same columns are kept at every point, as the restricted likelihood depends on them.
      const factor = equations.information.clone();
      const cancelled = new Set(places.filter((j) => !(lengthOf(j) > CANCELLED * this.uncancelledLength(j))));
      for (const j of cancelled) factor.set(j, j, 0);
      const weak = cholesky(factor, WEAK).dependent.filter((j) => !cancelled.has(j));
      if (weak.length === 0) {
        this.kept = places.filter((j) => !cancelled.has(j));
        this.root = factor.select(this.kept, this.kept);
        break;
      }
      this.replaceColumns(weak.map((leader) => remainderOf(leader, equations.information, factor)));
      equations = normalEquations(this.designs, linear.length, values);
    }
    this.pull = equations.pull;
    const kept = new Set(this.kept);
    this.flat = places
      .filter((j) => !kept.has(j))
      .map((leader) => ({ leader, direction: this.toParameters(new Float64Array(linear.length).with(leader, 1)) }));
  }

  private uncancelledLength(column: number): number {
    const combination = this.combinations.get(column);
    return combination ? dot(combination.map(Math.abs), this.lengths) : this.lengths[column];
  }

  private replaceColumns(weak: readonly FlatDirection[]): void {
    const added = new Map(weak.map(({ leader, direction }) => [leader, this.toParameters(direction)]));
    this.combinations = new Map([...this.combinations, ...added]);
    const columns = [...added].map(([place, change]) => [place, this.valuesOf(change.map((x) => -x))] as const);
    const replaced = (sample: Sample, design: Design): Design =>
      designOf(sample, columns).map((own, set) => [...design[set].filter(({ place }) => !added.has(place)), ...own]);
    this.designs = new Map([...this.designs].map(([sample, design]) => [sample, replaced(sample, design)]));
  }

  toParameters(byColumn: Float64Array): Float64Array {
    const change = byColumn.map((entry, j) => (this.combinations.has(j) ? 0 : entry));
    for (const [j, combination] of this.combinations) addScaled(change, byColumn[j], combination);
    return change;
  }

  private valuesOf(linearPart: Float64Array): Float64Array {
    const values = this.blank.slice();
    for (const [j, { slot }] of this.linear.entries()) values[slot] = linearPart[j];
    return values;
  }

  /** Of XᵀV⁻¹X, which replacing columns doesn't change. */
  get logDeterminant(): number {
    return logDeterminant(this.root);
  }

  /** Moves the linear numbers in `values` to their best. */
  improve(values: Float64Array): void {
    const step = this.toParameters(this.solve(this.pull));
    for (const [j, { slot }] of this.linear.entries()) values[slot] += step[j];
  }

  /** (XᵀV⁻¹X)⁻¹ times a vector by column, with 0 for the columns that aren't kept. */
  solve(vector: Float64Array): Float64Array {
    const own = dense(vector.length, 1, vector).select(this.kept);
    solveCholesky(this.root, own);
    return this.spreadOut(own);
  }

  private spreadOut(ofKept: Dense): Float64Array {
    const byColumn = new Float64Array(this.linear.length);
    for (const [k, j] of this.kept.entries()) byColumn[j] = ofKept.get(k, 0);
    return byColumn;
  }

  /** Values of the model whose linear parts b satisfy Σ bbᵀ = the covariance of the estimates. */
  directions(): Float64Array[] {
    const size = this.kept.length;
    const inverse = identity(size);
    solveUpper(this.root.t, inverse);
    return this.kept.map((_, k) => this.valuesOf(this.toParameters(this.spreadOut(inverse.block(0, k, size, 1)))));
  }
}

/** The combination that leaves of one column only what is orthogonal to the earlier ones. */
function remainderOf(leader: number, information: Dense, factor: Dense): FlatDirection {
  const shares = information.block(0, leader, leader, 1).clone();
  solveCholesky(factor.block(0, 0, leader, leader), shares);
  const direction = new Float64Array(information.rows);
  direction.set(shares.data.map((share) => -share));
  direction[leader] = 1;
  return { leader, direction };
}

/** XᵀV⁻¹X and XᵀV⁻¹r. */
function normalEquations(
  designs: ReadonlyMap<Sample, Design>,
  size: number,
  values: Float64Array,
): { readonly information: Dense; readonly pull: Float64Array } {
  const [information, pull] = [dense(size, size), new Float64Array(size)];
  for (const [sample, design] of designs) {
    const { residuals, weighted } = sample;
    let vector: Float64Array | undefined;
    design.forEach((columns, set) => {
      if (columns.length === 0) return;
      vector ??= new Float64Array(weighted.length);
      const weight = sample.select(set, false);
      sample.findResiduals(values, residuals);
      for (const column of columns) {
        sample.solve(writeColumn(column, vector), weighted);
        pull[column.place] += weight * dot(residuals, weighted);
        for (const other of columns)
          information.data[information.index(column.place, other.place)] += weight * columnTimes(other, weighted);
      }
    });
  }
  return { information, pull };
}
