import { type Dense, dense } from "@liftpgm/linalg-kronecker";
import type { Parameter } from "../model/parameters";
import { addScaled, dot, isZero } from "../system/vectors";
import { columnTimes } from "./design";
import type { Regression } from "./regression";
import type { Sample } from "./sample";

/** What is left of an information after the linear parameters took theirs is rounding, below this share. */
const ABSORBED = 1e-11;
/** The information on a weight that only multiplies a variance of 0. */
const VANISHING = 1e-90;
/** Without any information, a slope below this is rounding. */
const FLAT = 1e-9;

/** Σ aᵀPb over the sets of data, for one vector a per parameter, where P is V⁻¹ with X projected out. */
class ProjectedProducts {
  private readonly products: Dense;
  /** XᵀV⁻¹a, by parameter. */
  readonly crossed: Float64Array[];

  constructor(
    private readonly regression: Regression,
    size: number,
  ) {
    this.products = dense(size, size);
    this.crossed = Array.from({ length: size }, () => new Float64Array(regression.linear.length));
  }

  add(sample: Sample, set: number, weight: number, vectors: readonly (Float64Array | undefined)[]): void {
    const { products, regression } = this;
    vectors.forEach((vector, k) => {
      if (!vector) return;
      sample.solve(vector, sample.weighted);
      for (let l = 0; l <= k; l++) {
        const other = vectors[l];
        if (other) products.data[k * products.rows + l] += weight * dot(other, sample.weighted);
      }
      for (const column of regression.designs.get(sample)?.[set] ?? [])
        this.crossed[k][column.place] += weight * columnTimes(column, sample.weighted);
    });
  }

  result(): Dense {
    const { products, crossed } = this;
    const solved = crossed.map((vector) => this.regression.solve(vector));
    const left = (k: number, l: number): number =>
      products.get(Math.max(k, l), Math.min(k, l)) - dot(crossed[k], solved[l]);
    const counts = crossed.map((_, k) => left(k, k) > ABSORBED * products.get(k, k));
    const result = dense(products.rows, products.rows);
    for (let k = 0; k < result.rows; k++)
      for (let l = 0; l < result.rows; l++) result.set(k, l, counts[k] && counts[l] ? left(k, l) : 0);
    return result;
  }
}

/** The derivatives of the log-likelihood by the variances and weights, with the linear parameters at their best. */
export class Score {
  readonly gradient: Float64Array;
  /** The average information: ½ (dV·V⁻¹r)ᵀP(dV·V⁻¹r) + drᵀP·dr, which needs only solves. */
  readonly information: Dense;
  /** By parameter: tr(V⁻¹dV), and rᵀV⁻¹·dV·V⁻¹r, whose expectation it is. */
  private readonly expected: Float64Array;
  private readonly seen: Float64Array;
  private readonly ofCovariance: ProjectedProducts;
  private readonly ofResiduals: ProjectedProducts;

  /**
   * The regression's samples must be factored at `values`.
   * @param shifting The slots of the weights that residuals can depend on.
   */
  constructor(
    private readonly parameters: readonly Parameter[],
    private readonly shifting: ReadonlySet<number>,
    private readonly regression: Regression,
    private readonly values: Float64Array,
    { isRestricted, gradientOnly = false }: { readonly isRestricted: boolean; readonly gradientOnly?: boolean },
  ) {
    const size = parameters.length;
    [this.gradient, this.expected, this.seen] = [0, 1, 2].map(() => new Float64Array(size));
    [this.ofCovariance, this.ofResiduals] = [0, 1].map(() => new ProjectedProducts(regression, size));
    const directions = isRestricted ? [...regression.directions()] : [];
    for (const sample of regression.designs.keys()) this.addSample(sample, directions, gradientOnly);
    this.information = this.ofResiduals.result();
    const { data } = this.information;
    for (const [i, product] of this.ofCovariance.result().data.entries()) data[i] += product / 2;
    parameters.forEach(({ role }, k) => {
      this.gradient[k] += (this.seen[k] - this.expected[k]) / 2;
      const isFlat = this.information.get(k, k) <= VANISHING && Math.abs(this.gradient[k]) < FLAT;
      if (role === "variance" || gradientOnly || !isFlat) return;
      this.gradient[k] = 0;
      for (let l = 0; l < size; l++) data[k * size + l] = data[l * size + k] = 0;
    });
  }

  /**
   * The information for a step from here. Far from the maximum the average information is off by the ratio of seen to
   * expected squares; without that ratio it is near Fisher's, which reaches a lone variance in one step from anywhere.
   */
  get stepInformation(): Dense {
    const scales = this.parameters.map(({ role }, k) => {
      const ratio = this.expected[k] / this.seen[k];
      return role === "variance" && ratio > 0 && ratio < Infinity ? Math.sqrt(ratio) : 1;
    });
    const size = scales.length;
    return dense(
      size,
      size,
      this.information.data.map((entry, i) => entry * scales[i % size] * scales[Math.floor(i / size)]),
    );
  }

  /** Whether every variance that isn't 0 has about as much to explain as it expects. */
  get hasRightScale(): boolean {
    return this.parameters.every(({ role, slot }, k) => {
      const [seen, expected] = [this.seen[k], this.expected[k]];
      return role !== "variance" || (seen <= 2 * expected && (2 * seen >= expected || this.values[slot] === 0));
    });
  }

  /** By parameter, how the best linear parameters are expected to move with it. */
  get drifts(): Float64Array[] {
    return this.ofResiduals.crossed.map((vector) => this.regression.toParameters(this.regression.solve(vector)));
  }

  private addSample(sample: Sample, directions: readonly Float64Array[], gradientOnly: boolean): void {
    const { values, gradient } = this;
    if (!this.parameters.some(({ slot }) => sample.uses[slot])) return;
    const changes = sample.changes(this.parameters, values);
    for (const [k, change] of changes.entries()) this.expected[k] += change?.trace ?? 0;
    const rooms = this.parameters.map(({ slot }) =>
      sample.uses[slot] && this.shifting.has(slot) ? new Float64Array(sample.residuals.length) : undefined,
    );
    /** Adds the derivatives of −½ rᵀV⁻¹r, those through V to `squares`. */
    const differentiate = (
      at: Float64Array,
      weight: number,
      squares: Float64Array,
      sign: number,
    ): (Float64Array | undefined)[][] => {
      sample.findResiduals(at, sample.residuals);
      sample.solve(sample.residuals, sample.weighted);
      const [covariances, residuals] = [
        changes.map((change) => change?.timesWeighted()),
        rooms.map((room, k) => room && residualChange(sample, at, this.parameters[k].slot, room)),
      ];
      for (const [k, vector] of covariances.entries())
        if (vector) squares[k] += sign * weight * dot(vector, sample.weighted);
      for (const [k, vector] of residuals.entries()) if (vector) gradient[k] -= weight * dot(vector, sample.weighted);
      return [covariances, residuals];
    };
    const hasLinear = this.regression.linear.some(({ slot }) => sample.uses[slot]);
    for (let set = 0; set < sample.setCount; set++) {
      const weight = sample.select(set, false);
      const [covariances, residuals] = differentiate(values, weight, this.seen, 1);
      if (!gradientOnly) {
        this.ofCovariance.add(sample, set, weight, covariances);
        this.ofResiduals.add(sample, set, weight, residuals);
      }
      // The restricted likelihood's −½ log det XᵀV⁻¹X changes as the misfit of one more set of data per column would.
      for (const direction of hasLinear ? directions : [])
        differentiate(direction, sample.select(set, true), this.expected, -1);
    }
  }
}

/** dr by a weight, in which the sample's residuals at `values` are linear. Nothing where it is 0. */
function residualChange(
  sample: Sample,
  values: Float64Array,
  slot: number,
  out: Float64Array,
): Float64Array | undefined {
  const value = values[slot];
  values[slot] = value + 1;
  sample.findResiduals(values, out);
  values[slot] = value;
  addScaled(out, -1, sample.residuals);
  return isZero(out) ? undefined : out;
}
