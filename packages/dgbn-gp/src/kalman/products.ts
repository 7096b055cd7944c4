import { type Dense, multiply, workspace } from "@liftpgm/linalg-kronecker";
import type { Symmetric } from "./symmetric";

/** The most vectors that are multiplied at once. */
export const MOST_ROWS = 32;
/** From this many multiplications on, the SIMD product repays copying the matrix. */
const WORTH_COPYING = 200;

/** Multiplies a symmetric matrix, with its pending change if `changed`, by the vectors of one event's requests. */
export class Products {
  private readonly size: number;
  private readonly plain: Float64Array;
  private room?: Record<"matrix" | "vectors" | "products", Dense>;

  constructor(
    private readonly symmetric: Symmetric,
    private readonly changed: boolean,
  ) {
    this.size = symmetric.u.length;
    this.plain = new Float64Array(MOST_ROWS * this.size);
  }

  /** The products with `count` vectors that lie end to end from `at`, likewise. The next call overwrites them. */
  of(vectors: Float64Array, at: number, count: number): Float64Array {
    const { size, symmetric, plain } = this;
    if (count > 2 && count * size * size > WORTH_COPYING) return this.together(vectors, at, count);
    const { u, w } = symmetric;
    for (let row = 0; row < count * size; row += size) {
      symmetric.times(vectors, at + row, plain, row);
      if (!this.changed) continue;
      // The filter's w is a multiple of its u.
      let along = 0;
      for (let i = 0; i < size; i++) along += 2 * w[i] * vectors[at + row + i];
      for (let i = 0; i < size; i++) plain[row + i] += along * u[i];
    }
    return plain;
  }

  private together(given: Float64Array, at: number, count: number): Float64Array {
    const { size, changed } = this;
    const { entries, u, w } = this.symmetric;
    this.room ??= workspace({ matrix: [size, size], vectors: [MOST_ROWS, size], products: [MOST_ROWS, size] });
    const { matrix, vectors, products } = this.room;
    const full = matrix.data;
    for (let i = 0; i < size; i++) {
      const pull = changed ? 2 * w[i] : 0;
      for (let j = 0, lower = i * size, upper = i; j <= i; j++, lower++, upper += size) {
        full[lower] = full[upper] = entries[lower] + pull * u[j];
      }
    }
    vectors.data.set(given.subarray(at, at + count * size));
    multiply(products.block(0, 0, count, size), vectors.block(0, 0, count, size), matrix);
    return products.data;
  }
}
