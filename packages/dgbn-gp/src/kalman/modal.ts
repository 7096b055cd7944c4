import { type Dense, dense, fromRows, inverse, product, SingularMatrixError } from "@liftpgm/linalg-kronecker";
import { EigenvalueDecomposition } from "ml-matrix";
import { norm } from "../blocks/logarithm";

/** Other coordinates for a state: z = `into` · x and x = `outOf` · z. */
export interface Basis {
  readonly into: Dense;
  readonly outOf: Dense;
}

/** Rounding errors in a covariance grow with the square of a basis's condition number. */
const WORST_CONDITION = 1e3;
const OFF_DIAGONAL = 1e-13;

/**
 * Real coordinates in which a transition is block diagonal in tiles of 2 × 2, so that F P Fᵀ costs O(n²).
 * Undefined where the eigenvectors are too nearly dependent.
 */
export function modalBasis(size: number, transition: Float64Array): Basis | undefined {
  if (!transition.every(Number.isFinite)) return undefined;
  const matrix = dense(size, size, transition);
  const { eigenvectorMatrix, imaginaryEigenvalues } = new EigenvalueDecomposition(matrix.toRows());
  const modes = imaginaryEigenvalues.map((imaginary, j) => ({ imaginary, vector: eigenvectorMatrix.getColumn(j) }));
  // The two vectors of a complex pair are neighbours, and stay so.
  const vectors = modes
    .toSorted((a, b) => Number(a.imaginary === 0) - Number(b.imaginary === 0))
    .map(({ vector }) => vector.map((x) => x / Math.hypot(...vector)));
  const outOf = fromRows(vectors).t.clone();
  if (!outOf.data.every(Number.isFinite)) return undefined;
  let into: Dense;
  try {
    into = inverse(outOf);
  } catch (error) {
    if (error instanceof SingularMatrixError) return undefined;
    throw error;
  }
  const turned = product(product(into, matrix), outOf);
  const allowed = OFF_DIAGONAL * norm(turned);
  const tiled = turned.data.every((x, at) => Math.floor(at / size) >> 1 === (at % size) >> 1 || Math.abs(x) <= allowed);
  return tiled && norm(into) <= WORST_CONDITION ? { into, outOf } : undefined;
}
