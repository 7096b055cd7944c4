export { cholesky, logDeterminant, type Pivots } from "./dense/cholesky";
export { type Dense, dense, fromRows, identity, mirrorLower } from "./dense/dense";
export { inverse, type SignedLog, signedLogDeterminant, solve } from "./dense/lu";
export { WORKSPACE_LIMIT } from "./dense/memory";
export { multiply, multiplySymmetric, product } from "./dense/multiply";
export { type LazyMatrix, type PivotedRoot, partialCholesky, pivotedCholesky } from "./dense/pivoted";
export * from "./dense/rows";
export * from "./dense/symmetric";
export { invertCholesky, invertLower, solveCholesky, solveLower, solveUpper } from "./dense/triangular";
export { type Shapes, withScratch, workspace } from "./dense/workspace";
export { CapacityError, LinalgError, ShapeError, SingularMatrixError } from "./errors";
export { covarianceRoot, type Gaussian, type LinearEquation, linearGaussianJoint, sampleGaussian } from "./gaussian";
export { KroneckerMatrix } from "./kronecker/kronecker";
export type { KroneckerShape } from "./kronecker/shape";
export { type Maximum, maximise } from "./maximise/maximise";
export type { Derivatives, Evaluation, Problem } from "./maximise/problem";
export {
  type FlatDirection,
  type Uncertainty,
  uncertainty,
  unidentifiedGroups,
} from "./maximise/uncertainty";
export { fromMatrix, toMatrix } from "./ml-matrix";
export type { SparsePattern } from "./sparse/graph";
export { analyseSparse, type SelectedInverse, type SparseAnalysis, type SparseFactor } from "./sparse/sparse";
