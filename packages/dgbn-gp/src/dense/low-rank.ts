import {
  cholesky,
  type Dense,
  dense,
  identity,
  logDeterminant,
  multiply,
  partialCholesky,
  product,
  solveLower,
} from "@liftpgm/linalg-kronecker";
import type { KernelRow } from "../model/prior";

/** The Cholesky factor L of the observations' covariance, K + noise · I. */
export interface CovarianceFactor {
  readonly logDeterminant: number;
  /** Overwrites `columns` with L⁻¹ · columns. */
  whiten(columns: Dense): void;
}

/** What is left of a variance at this share is rounding error. */
const ROUNDING = 2e-15;
/** The trace of K − U·Uᵀ, as a share of the noise, bounds the covariance's relative error in every direction. */
const MOST_ERROR = 1e-9;
/** With fewer observations for each unit of rank, the dense factorisation is as fast. */
const OBSERVATIONS_PER_RANK = 12;
const BLOCK_ROWS = 32;

/** U with K = U·Uᵀ to rounding, if it has fewer than `mostRank` columns. */
function rootOf(kernel: KernelRow, steps: Float64Array, noise: number, mostRank: number): Dense | undefined {
  const diagonal = new Float64Array(steps.length);
  for (let i = 0; i < steps.length; i++) kernel(steps[i], steps.subarray(i), diagonal.subarray(i, i + 1));
  const column = (index: number, out: Float64Array): void => kernel(steps[index], steps, out);
  const { root, left } = partialCholesky({ diagonal, column }, ROUNDING, mostRank);
  const error = left.reduce((sum, rest) => sum + Math.abs(rest), 0);
  return root.columns < mostRank && error <= MOST_ERROR * noise ? root : undefined;
}

/**
 * The factor in O(n·r²) where a smooth kernel's matrix has a rank r ≪ n in double precision, or else undefined.
 * The observations are then a regression on r standard normal weights, and L is that regression's Kalman filter.
 */
export function lowRankFactor(kernel: KernelRow, steps: Float64Array, noise: number): CovarianceFactor | undefined {
  const mostRank = Math.floor(steps.length / OBSERVATIONS_PER_RANK);
  if (noise === 0 || mostRank < 4) return undefined;
  // A sample of the times shows most rough kernels for what they are, at little cost.
  const sample = steps.filter((_, i) => i % (OBSERVATIONS_PER_RANK - 2) === 0);
  const root = rootOf(kernel, sample, noise, mostRank) && rootOf(kernel, steps, noise, mostRank);
  if (!root) return undefined;

  const rank = root.columns;
  const covariance = identity(rank);
  const blocks = Array.from({ length: Math.ceil(root.rows / BLOCK_ROWS) }, (_, block) => {
    const first = block * BLOCK_ROWS;
    const loadings = root.block(first, 0, Math.min(BLOCK_ROWS, root.rows - first), rank);
    const gains = product(loadings, covariance);
    const innovations = identity(loadings.rows);
    multiply(innovations, gains, loadings.t, 1, noise);
    cholesky(innovations);
    solveLower(innovations, gains);
    multiply(covariance, gains.t, gains, -1, 1);
    return { first, loadings, gains, innovations };
  });
  return {
    logDeterminant: blocks.reduce((sum, { innovations }) => sum + logDeterminant(innovations), 0),
    whiten(columns) {
      const weights = dense(rank, columns.columns);
      for (const { first, loadings, gains, innovations } of blocks) {
        const rows = columns.block(first, 0, loadings.rows, columns.columns);
        multiply(rows, loadings, weights, -1, 1);
        solveLower(innovations, rows);
        multiply(weights, gains.t, rows, 1, 1);
      }
    },
  };
}
