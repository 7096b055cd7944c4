// The only file that loads ml-matrix, so that a bundle which doesn't use these functions leaves it out.
import { type AbstractMatrix, Matrix } from "ml-matrix";
import { type Dense, fromRows } from "./dense/dense";

export function fromMatrix(matrix: AbstractMatrix): Dense {
  return fromRows(matrix.to2DArray());
}

export function toMatrix(matrix: Dense): Matrix {
  return Matrix.from1DArray(matrix.rows, matrix.columns, matrix.clone().data);
}
