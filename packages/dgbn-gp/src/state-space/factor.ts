import { cholesky, dense } from "@liftpgm/linalg-kronecker";

/** A covariance kept as P = C · diag(weights) · Cᵀ, with C square and row-major. No operation on it subtracts variances. */
export interface Factor {
  readonly size: number;
  readonly columns: Float64Array;
  readonly weights: Float64Array;
}

/** A sum within this share of its own terms is rounding error, and becomes 0. This is the only test of rank. */
const CANCELLED = 1e-13;
const VANISHED = 1e-250;

/** `sum`, or 0 if it is all that rounding left of terms whose absolute values add up to `magnitude`. */
export function flushed(sum: number, magnitude: number): number {
  return Math.abs(sum) < CANCELLED * magnitude ? 0 : sum;
}

/** The flushed dot product of `length` entries of `a` from `aAt` with entries of `b` that lie `bStride` apart. */
export function flushedDot(
  a: Float64Array,
  aAt: number,
  b: Float64Array,
  bAt: number,
  bStride: number,
  length: number,
): number {
  let sum = 0;
  let magnitude = 0;
  for (let k = 0; k < length; k++) {
    if (a[aAt + k] === 0) continue;
    const term = a[aAt + k] * b[bAt + k * bStride];
    sum += term;
    magnitude += Math.abs(term);
  }
  return flushed(sum, magnitude);
}

export function zeroFactor(size: number): Factor {
  return { size, columns: new Float64Array(size * size), weights: new Float64Array(size) };
}

/** Factors a semidefinite matrix in place, from its lower triangle. */
export function factorOf(size: number, covariance: Float64Array): Factor {
  if (size === 1) return { size, columns: Float64Array.of(1), weights: covariance };
  const weights = new Float64Array(size).fill(covariance.every(Number.isFinite) ? 1 : Infinity);
  for (const row of cholesky(dense(size, size, covariance)).dependent) if (weights[row] === 1) weights[row] = 0;
  return { size, columns: covariance, weights };
}

/** The row-major matrix that a factor stands for. */
export function covarianceOf({ size, columns, weights }: Factor): Float64Array {
  const covariance = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let sum = 0;
      for (let k = 0; k < size; k++) sum += columns[i * size + k] * weights[k] * columns[j * size + k];
      covariance[i * size + j] = sum;
      covariance[j * size + i] = sum;
    }
  }
  return covariance;
}

/** cᵀ P c. Leaves P c in `product`, if that is given. O(n²). */
export function varianceAlong({ size, columns, weights }: Factor, c: Float64Array, product?: Float64Array): number {
  let variance = 0;
  product?.fill(0);
  for (let k = 0; k < size; k++) {
    const along = flushedDot(c, 0, columns, k, size, size);
    if (along === 0) continue;
    variance += weights[k] * along * along;
    if (product) for (let i = 0; i < size; i++) product[i] += columns[i * size + k] * weights[k] * along;
  }
  return variance;
}

/** Adds covariances by setting their weighted columns side by side, and reduces the sum to a square factor. */
export class ColumnStack {
  private readonly rows: Float64Array;
  private readonly weights: Float64Array;
  private readonly weighted: Float64Array;
  private width = 0;

  constructor(
    private readonly height: number,
    private readonly capacity: number,
    /** In this many first rows a variance that has all but underflowed becomes 0, while it still has its digits. */
    private readonly floored = 0,
  ) {
    this.rows = new Float64Array(height * capacity);
    this.weights = new Float64Array(capacity);
    this.weighted = new Float64Array(capacity);
  }

  /**
   * Adds the covariance of `map`·x, or of x itself, where x has covariance `factor`.
   * In a stack of twice its size, the lower rows hold the factor's own coordinates if `keep` is set, and otherwise 0.
   */
  add({ size, columns, weights }: Factor, map?: Float64Array, keep = false): this {
    const { rows, capacity, height } = this;
    for (let k = 0; k < size; k++) {
      if (weights[k] === 0) continue;
      const at = this.width++;
      this.weights[at] = weights[k];
      for (let i = 0; i < size; i++) {
        rows[i * capacity + at] = map ? flushedDot(map, i * size, columns, k, size, size) : columns[i * size + k];
      }
      for (let i = size; i < height; i++) rows[i * capacity + at] = keep && i - size === k ? 1 : 0;
    }
    return this;
  }

  /** Empties the stack into `out`, as a unit lower triangle, by weighted Gram–Schmidt on the rows. O(height² · width). */
  reduce(out: Factor): Factor {
    const { rows, weights, weighted, capacity, height, width } = this;
    const { columns } = out;
    for (let i = 0; i < height; i++) {
      const top = i * capacity;
      let pivot = 0;
      let end = 0;
      for (let k = 0; k < width; k++) {
        const entry = rows[top + k];
        weighted[k] = entry === 0 ? 0 : weights[k] * entry;
        pivot += weighted[k] * entry;
        if (entry !== 0) end = k + 1;
      }
      if (pivot < VANISHED && i < this.floored) pivot = 0;
      out.weights[i] = pivot;
      columns[i * height + i] = 1;
      for (let j = i + 1; j < height; j++) {
        const row = j * capacity;
        const share = pivot === 0 ? 0 : flushedDot(rows, row, weighted, 0, 1, end) / pivot;
        columns[j * height + i] = share;
        columns[i * height + j] = 0;
        if (share === 0) continue;
        for (let k = 0; k < end; k++) {
          rows[row + k] = flushed(rows[row + k] - share * rows[top + k], Math.abs(rows[row + k]));
        }
      }
    }
    this.width = 0;
    return out;
  }
}
