/** The base of every error that this package throws. */
export class LinalgError extends Error {
  override readonly name: string = "LinalgError";
}

/** The operands' sizes or layouts don't fit the operation. */
export class ShapeError extends LinalgError {
  override readonly name: string = "ShapeError";
}

/** The matrix has no inverse, to working precision. */
export class SingularMatrixError extends LinalgError {
  override readonly name: string = "SingularMatrixError";
}

/** The operands need more memory than can be had. Both figures count doubles. */
export class CapacityError extends LinalgError {
  override readonly name: string = "CapacityError";
  constructor(
    readonly needed: number,
    readonly limit: number,
  ) {
    super(`the matrices hold ${needed} numbers, and the limit is ${limit}`);
  }
}
