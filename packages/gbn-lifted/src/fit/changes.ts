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
    const entries =
      role === "variance"
        ? scaledColumns(matrix, system.loadings.variances, slot, 0.5 / Math.max(values[slot], LEAST_VARIANCE))
        : system.loadings.at(values.with(slot, values[slot] + 1), LEAST_VARIANCE).entries;
    if (role !== "variance") addScaled(entries, -1, matrix.entries);
    if (!isZero(entries)) this.loadings = { starts: matrix.starts, columns: matrix.columns, entries };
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
    keepOwnRows(result, weighted, system.variances, parameter.slot);
    if (loadings) {
      const moved = new Float64Array(conditioning.noise.length);
      addProducts(loadings, rows, conditioning.noise, result, weighted, moved);
      addProducts(conditioning.matrix, rows, moved, result);
    }
    return result;
  }

  /** dr for the residuals that the sample has found at `values`, or nothing where it is 0. */
  ofResiduals(values: Float64Array): Float64Array | undefined {
    const { system, buffers } = this.sample;
    const { slot, role } = this.parameter;
    if (role === "variance") return undefined;
    this.residuals ??= new Float64Array(system.height);
    const value = values[slot];
    values[slot] = value + 1;
    system.equations.propagate(values, buffers.data, this.residuals);
    values[slot] = value;
    addScaled(this.residuals, -1, buffers.residuals);
    return isZero(this.residuals) ? undefined : this.residuals;
  }
}

/** The entries times `factor` in the columns whose variance has this slot, and 0 in the others. */
function scaledColumns(
  { columns, entries }: LoadingMatrix,
  variances: Int32Array,
  slot: number,
  factor: number,
): Float64Array {
  if (!variances.includes(slot)) return new Float64Array(0);
  const scaled = new Float64Array(entries.length);
  for (let i = 0; i < entries.length; i++) if (variances[columns[i]] === slot) scaled[i] = factor * entries[i];
  return scaled;
}

function keepOwnRows(out: Float64Array, vector: Float64Array, variances: Int32Array, slot: number): void {
  for (let row = 0; row < out.length; row++) out[row] = variances[row] === slot ? vector[row] : 0;
}

/** With M the rows of `nodes`: `byRow` += M · `right`, and in the same pass `byColumn` += Mᵀ · `left`. */
function addProducts(
  matrix: LoadingMatrix,
  nodes: Int32Array,
  right: Float64Array,
  byRow: Float64Array,
  left?: Float64Array,
  byColumn?: Float64Array,
): void {
  for (let row = 0; row < nodes.length; row++) {
    byRow[row] += rowTimes(matrix, nodes[row], right);
    if (left && byColumn) addRow(matrix, nodes[row], left[row], byColumn);
  }
}

function isZero(vector: Float64Array): boolean {
  for (let i = 0; i < vector.length; i++) if (vector[i] !== 0) return false;
  return true;
}
