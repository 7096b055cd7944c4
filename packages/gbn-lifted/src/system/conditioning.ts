import { pick } from "@liftpgm/core";
import { addRow, type LoadingMatrix, rowTimes } from "./loadings";
import { Orthogonalisation } from "./orthogonal";
import { PrecisionFactor } from "./precision";
import type { System } from "./system";
import { addScaled, dot } from "./vectors";

/**
 * A system at some values of the model's numbers, factored so that any data can be conditioned on. With Z the rows'
 * loadings and D their own variances, the residuals have covariance V = ZZᵀ + D. The sparse rows give the hidden noise
 * the precision Q = I + ZᵀD⁻¹Z = LLᵀ; each dense row then becomes the vector (L⁻¹z, its own noise).
 */
export class Conditioning {
  readonly matrix: LoadingMatrix;
  /** By row. */
  readonly variances: Float64Array;
  readonly factor?: PrecisionFactor;
  /** The system's dense rows, those without noise first. */
  readonly denseRows: Int32Array;
  readonly dense = new Orthogonalisation();
  /** How each innovation of the dense rows moves the hidden noise. */
  readonly gains: Float64Array[];
  /** Rows that earlier ones determine, which have no density. */
  readonly dependentRows: readonly number[];
  /** Of V without the dependent rows. */
  readonly logDeterminant: number;
  /** As of the last `solve`: the posterior mean of the hidden noise. */
  readonly noise: Float64Array;
  private readonly denseValues: Float64Array;
  private readonly innovations: Float64Array;

  /** @param spent An earlier conditioning of this system, which can't be used afterwards. */
  constructor(
    readonly system: System,
    values: Float64Array,
    leastVariance = 0,
    spent?: Conditioning,
  ) {
    const { loadings, equations, sparseRows, pattern } = system;
    this.matrix = loadings.at(values, leastVariance);
    const variances = pick(values, system.variances);
    this.variances = variances;
    this.factor =
      pattern && new PrecisionFactor(pattern, pattern.valuesAt(this.matrix, sparseRows, variances), spent?.factor);
    this.denseRows = system.denseRows.toSorted((a, b) => Math.sign(variances[a]) - Math.sign(variances[b]) || a - b);
    this.denseRows.forEach((row, i) => {
      const vector = new Float64Array(system.denseLength);
      addRow(this.matrix, equations.rows[row], 1, vector);
      this.factor?.forward(vector);
      vector[loadings.width + i] = Math.sqrt(variances[row]);
      this.dense.add(vector, variances[row] === 0);
    });
    this.gains = this.dense.basis.map((vector) => this.toNoise(this.factor ? vector.slice() : vector));
    const { isIndependent, coordinates } = this.dense;
    this.dependentRows = [...system.exactRows, ...this.denseRows.filter((_, i) => !isIndependent[i])];
    this.logDeterminant = coordinates.reduce(
      (sum, own, i) => sum + (isIndependent[i] ? 2 * Math.log(own[own.length - 1]) : 0),
      (this.factor?.logDeterminant ?? 0) + sumOfLogs(variances, sparseRows),
    );
    this.noise = new Float64Array(loadings.width);
    this.denseValues = new Float64Array(this.denseRows.length);
    this.innovations = new Float64Array(this.gains.length);
  }

  /** How many rows have a density. */
  get rank(): number {
    return this.system.height - this.dependentRows.length;
  }

  /** From a vector of the system's `denseLength` to the hidden noise that it stands for, in place. */
  toNoise(vector: Float64Array): Float64Array {
    this.factor?.backward(vector);
    return vector.subarray(0, this.system.loadings.width);
  }

  /** Sets `noise` and returns rᵀV⁻¹r for these residuals r. Writes V⁻¹r to `weighted`, if that is given. */
  solve(residuals: Float64Array, weighted?: Float64Array): number {
    const { matrix, noise, denseRows, denseValues, innovations, gains, factor } = this;
    const { rows } = this.system.equations;
    for (let column = 0; column < noise.length; column++) noise[column] = 0;
    if (factor) {
      this.sumSparseRows(residuals);
      factor.forward(noise);
      factor.backward(noise);
    }
    const squares = dot(noise, noise) + this.sparseMisfit(residuals, weighted);
    if (denseRows.length === 0) return squares;
    for (let i = 0; i < denseRows.length; i++) {
      denseValues[i] = residuals[denseRows[i]] - (factor ? rowTimes(matrix, rows[denseRows[i]], noise) : 0);
    }
    this.dense.forward(denseValues, innovations);
    for (let j = 0; j < gains.length; j++) addScaled(noise, innovations[j], gains[j]);
    const total = squares + dot(innovations, innovations);
    if (weighted) {
      if (factor) this.sparseMisfit(residuals, weighted);
      this.dense.backward(innovations, denseValues);
      for (let i = 0; i < denseRows.length; i++) weighted[denseRows[i]] = denseValues[i];
    }
    return total;
  }

  /** After `solve` without `weighted`: by how much a dependent row differs from what the others say it is. */
  disagreement(residuals: Float64Array, row: number): number {
    const dense = this.system.loadings.lengthOf(this.system.equations.rows[row]) > 0;
    return dense ? this.denseValues[this.denseRows.indexOf(row)] : residuals[row];
  }

  private sumSparseRows(residuals: Float64Array): void {
    const { matrix, noise, variances } = this;
    const { sparseRows, equations } = this.system;
    for (let i = 0; i < sparseRows.length; i++) {
      const row = sparseRows[i];
      addRow(matrix, equations.rows[row], residuals[row] / variances[row], noise);
    }
  }

  private sparseMisfit(residuals: Float64Array, weighted: Float64Array | undefined): number {
    const { matrix, noise, variances } = this;
    const { sparseRows, equations } = this.system;
    let squares = 0;
    for (let i = 0; i < sparseRows.length; i++) {
      const row = sparseRows[i];
      const misfit = residuals[row] - rowTimes(matrix, equations.rows[row], noise);
      const scaled = misfit / variances[row];
      squares += misfit * scaled;
      if (weighted) weighted[row] = scaled;
    }
    return squares;
  }
}

/** Neighbouring rows mostly share a variance, so each run costs one logarithm. */
function sumOfLogs(variances: Float64Array, rows: Int32Array): number {
  let sum = 0;
  for (let start = 0, end = 0; start < rows.length; start = end) {
    while (end < rows.length && variances[rows[end]] === variances[rows[start]]) end++;
    sum += (end - start) * Math.log(variances[rows[start]]);
  }
  return sum;
}
