import type { Parameter } from "../model/parameters";
import { addRow, type LoadingMatrix, rowTimes } from "../system/loadings";
import { addScaled, dot } from "../system/vectors";
import { LEAST_VARIANCE, type StratumSample } from "./sample";
import type { InverseParts } from "./traces";

/**
 * How a stratum's V = ZZᵀ + D and its residuals change with one variance or weight. A weight occurs at most once on
 * any path, so both Z and the residuals are linear in it, and a difference over one unit is their exact derivative.
 */
export class Change {
  /** dZ, unless it is 0. */
  private readonly loadings?: LoadingMatrix;
  /** Buffers for the results of `ofCovariance` and `ofResiduals`. */
  private covariance?: Float64Array;
  private residuals?: Float64Array;

  constructor(
    private readonly sample: StratumSample,
    private readonly parameter: Parameter,
    values: Float64Array,
  ) {
    const { matrix, system } = sample.conditioning;
    const { slot, role } = parameter;
    let entries: Float64Array;
    if (role === "variance") {
      const half = 0.5 / Math.max(values[slot], LEAST_VARIANCE);
      const factors = Float64Array.from(system.loadings.variances, (own) => (own === slot ? half : 0));
      entries = new Float64Array(matrix.entries.length);
      for (let i = 0; i < entries.length; i++) entries[i] = factors[matrix.columns[i]] * matrix.entries[i];
    } else {
      entries = system.loadings.at(values.with(slot, values[slot] + 1), LEAST_VARIANCE).entries;
      addScaled(entries, -1, matrix.entries);
    }
    if (!isZero(entries)) this.loadings = { ...matrix, entries };
  }

  /** tr(V⁻¹dV). */
  trace({ diagonal, loadings }: InverseParts): number {
    const { variances } = this.sample.system;
    let sum = this.loadings ? 2 * dot(this.loadings.entries, loadings) : 0;
    for (let row = 0; row < variances.length; row++) if (variances[row] === this.parameter.slot) sum += diagonal[row];
    return sum;
  }

  /** dV · V⁻¹r right after the sample has weighed r, or nothing where dV is 0. */
  ofCovariance(): Float64Array | undefined {
    const { system, weighted, conditioning } = this.sample;
    const { loadings, parameter } = this;
    if (!loadings && parameter.role !== "variance") return undefined;
    this.covariance ??= new Float64Array(system.height);
    const [result, { rows }] = [this.covariance, system.equations];
    for (let row = 0; row < rows.length; row++)
      result[row] = system.variances[row] === parameter.slot ? weighted[row] : 0;
    if (!loadings) return result;
    const { matrix, noise } = conditioning;
    const moved = new Float64Array(noise.length);
    for (let row = 0; row < rows.length; row++) addRow(loadings, rows[row], weighted[row], moved);
    for (let row = 0; row < rows.length; row++)
      result[row] += rowTimes(loadings, rows[row], noise) + rowTimes(matrix, rows[row], moved);
    return result;
  }

  /** dr for the residuals that the sample has found at `values`, or nothing where it is 0. */
  ofResiduals(values: Float64Array): Float64Array | undefined {
    const { system, buffers } = this.sample;
    const { slot, role } = this.parameter;
    if (role === "variance") return undefined;
    this.residuals ??= new Float64Array(system.height);
    system.equations.propagate(values.with(slot, values[slot] + 1), buffers.data, this.residuals);
    addScaled(this.residuals, -1, buffers.residuals);
    return isZero(this.residuals) ? undefined : this.residuals;
  }
}

function isZero(vector: Float64Array): boolean {
  for (let i = 0; i < vector.length; i++) if (vector[i] !== 0) return false;
  return true;
}
