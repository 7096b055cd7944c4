import type { Conditioning } from "../system/conditioning";
import { rowTimes } from "../system/loadings";

/** The parts of V⁻¹ that the derivative of log det V needs: tr(V⁻¹dV) = Σ diagonal · dD + 2 Σ loadings · dZ. */
export interface InverseParts {
  /** Of V⁻¹, by row. */
  readonly diagonal: Float64Array;
  /** V⁻¹Z at the entries of the loading matrix, and 0 at those of hidden nodes. */
  readonly loadings: Float64Array;
}

export function inverseParts(conditioning: Conditioning): InverseParts {
  const parts = {
    diagonal: new Float64Array(conditioning.system.height),
    loadings: new Float64Array(conditioning.matrix.entries.length),
  };
  addSparseRows(conditioning, parts);
  addDenseRows(conditioning, parts);
  return parts;
}

/** With Σ the posterior covariance of the hidden noise, a row z of variance d has Σz/d and (1 − zᵀΣz/d)/d. */
function addSparseRows(
  { system, matrix, variances, factor, gains }: Conditioning,
  { diagonal, loadings }: InverseParts,
): void {
  const { starts, columns, entries } = matrix;
  const inverse = factor?.inverse.entries ?? new Float64Array(0);
  const { sparseRows, equations } = system;
  for (let n = 0, pair = system.loadings.width; n < sparseRows.length; n++) {
    const row = sparseRows[n];
    const node = equations.rows[row];
    const [start, end, precision] = [starts[node], starts[node + 1], 1 / variances[row]];
    for (let i = start; i < end; i++) {
      loadings[i] = inverse[columns[i]] * entries[i];
      for (let j = start; j < i; j++, pair++) {
        loadings[i] += inverse[pair] * entries[j];
        loadings[j] += inverse[pair] * entries[i];
      }
    }
    for (let g = 0; g < gains.length && start < end; g++) {
      const along = rowTimes(matrix, node, gains[g]);
      for (let i = start; i < end; i++) loadings[i] -= along * gains[g][columns[i]];
    }
    let leverage = 0;
    for (let i = start; i < end; i++) {
      loadings[i] *= precision;
      leverage += loadings[i] * entries[i];
    }
    diagonal[row] = precision * (1 - leverage);
  }
}

/** Each innovation is a combination t of the dense rows, and adds ttᵀ to V⁻¹. */
function addDenseRows(
  { system, matrix, denseRows, dense, gains }: Conditioning,
  { diagonal, loadings }: InverseParts,
): void {
  const { starts, columns } = matrix;
  const [unit, combination] = [new Float64Array(gains.length), new Float64Array(denseRows.length)];
  gains.forEach((gain, g) => {
    unit.fill(0)[g] = 1;
    dense.backward(unit, combination);
    for (let n = 0; n < denseRows.length; n++) {
      const node = system.equations.rows[denseRows[n]];
      diagonal[denseRows[n]] += combination[n] ** 2;
      for (let i = starts[node]; i < starts[node + 1]; i++) loadings[i] += combination[n] * gain[columns[i]];
    }
  });
}
