export { cholesky, logDeterminant, type Pivots } from "./dense/cholesky";
export { type Dense, dense, fromRows, identity, mirrorLower } from "./dense/dense";
export { WORKSPACE_LIMIT } from "./dense/memory";
export { multiply, multiplySymmetric, product } from "./dense/multiply";
export { invertCholesky, invertLower, solveCholesky, solveLower, solveUpper } from "./dense/triangular";
export { type Shapes, withScratch, workspace } from "./dense/workspace";
export { CapacityError, LinalgError, ShapeError, SingularMatrixError } from "./errors";
