import type { Parameter } from "../model/parameters";
import { addRow, type LoadingMatrix, rowTimes } from "../system/loadings";
import { addScaled, dot, isZero } from "../system/vectors";
import { type Change, LEAST_VARIANCE } from "./sample";
import type { StratumSample } from "./stratum-sample";
import type { InverseParts } from "./traces";

/**
 * How a stratum's V = ZZᵀ + D changes with one variance or weight. A weight occurs at most once on any path, so Z is
 * linear in it, and a difference over one unit is the exact derivative.
 */
export class StratumChange implements Change {
  readonly trace: number;
  /** dZ, unless it is 0. */
  private readonly loadings?: LoadingMatrix;
  private covariance?: Float64Array;

  constructor(
    private readonly sample: StratumSample,
    private readonly parameter: Parameter,
    values: Float64Array,
    parts: InverseParts,
  ) {
    const { matrix, system } = sample.conditioning;
    const { slot, role } = parameter;
    const entries =
      role === "variance"
        ? scaledColumns(matrix, system.loadings.variances, slot, 0.5 / Math.max(values[slot], LEAST_VARIANCE))
        : system.loadings.at(values.with(slot, values[slot] + 1), LEAST_VARIANCE).entries;
    if (role !== "variance") addScaled(entries, -1, matrix.entries);
    if (!isZero(entries)) this.loadings = { starts: matrix.starts, columns: matrix.columns, entries };
    this.trace = sample.multiplicity * this.traceOfOne(parts);
  }

  private traceOfOne({ diagonal, loadings }: InverseParts): number {
    const { variances } = this.sample.system;
    let sum = this.loadings ? 2 * dot(this.loadings.entries, loadings) : 0;
    for (let row = 0; row < variances.length; row++) if (variances[row] === this.parameter.slot) sum += diagonal[row];
    return sum;
  }

  timesWeighted(): Float64Array | undefined {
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
