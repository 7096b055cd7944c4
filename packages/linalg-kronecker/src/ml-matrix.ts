// The only file that loads ml-matrix, so that a bundle which doesn't use these functions leaves it out.
import { type AbstractMatrix, EigenvalueDecomposition, Matrix } from "ml-matrix";
import { type Dense, fromRows, mirrorLower, requireSquare } from "./dense/dense";
import { LinalgError } from "./errors";

export function fromMatrix(matrix: AbstractMatrix): Dense {
  return fromRows(matrix.to2DArray());
}

export function toMatrix(matrix: Dense): Matrix {
  return Matrix.from1DArray(matrix.rows, matrix.columns, matrix.clone().data);
}

/** Ascending eigenvalues, and unit eigenvectors as columns, of the symmetric matrix with this lower triangle. */
export function symmetricEigen(matrix: Dense): { values: Float64Array; vectors: Dense } {
  requireSquare(matrix);
  const symmetric = matrix.clone();
  mirrorLower(symmetric);
  // ml-matrix never returns from NaN, and refuses an empty matrix.
  if (!symmetric.data.every(Number.isFinite)) throw new LinalgError("eigenvalues need finite entries");
  if (symmetric.rows === 0) return { values: new Float64Array(0), vectors: symmetric };
  const found = new EigenvalueDecomposition(toMatrix(symmetric), { assumeSymmetric: true });
  return { values: Float64Array.from(found.realEigenvalues), vectors: fromMatrix(found.eigenvectorMatrix) };
}
