import { cholesky, PIVOT_TOLERANCE } from "./dense/cholesky";
import { type Dense, dense } from "./dense/dense";
import { multiply } from "./dense/multiply";
import { pivotedCholesky } from "./dense/pivoted";
import { ShapeError } from "./errors";

export interface Gaussian {
  readonly mean: Float64Array;
  readonly covariance: Dense;
}

/** x = intercept + Σ weight·parent + noise of this variance. A parent is the index of an earlier equation. */
export interface LinearEquation {
  readonly intercept: number;
  readonly variance: number;
  readonly parents: readonly (readonly [index: number, weight: number])[];
}

/** The joint distribution of equations in topological order, in O(n·edges). */
export function linearGaussianJoint(equations: readonly LinearEquation[]): Gaussian {
  const size = equations.length;
  const mean = new Float64Array(size);
  const covariance = dense(size, size);
  const { data } = covariance;
  equations.forEach(({ intercept, variance, parents }, i) => {
    mean[i] = intercept;
    for (const [parent, weight] of parents) {
      if (!(parent >= 0 && parent < i)) throw new ShapeError(`parent ${parent} doesn't come before equation ${i}`);
      mean[i] += weight * mean[parent];
      for (let j = 0; j < i; j++) data[i * size + j] += weight * data[parent * size + j];
    }
    for (let j = 0; j < i; j++) data[j * size + i] = data[i * size + j];
    const inherited = parents.reduce((sum, [parent, weight]) => sum + weight * data[i * size + parent], 0);
    data[i * size + i] = variance + Math.max(inherited, 0);
  });
  return { mean, covariance };
}

/** Without pivoting, a pivot this small can magnify rounding error in the rows after it. */
const SAFE_PIVOT: number = 1e-8;

/** An n × rank matrix R with R·Rᵀ = covariance, which may be semidefinite. What rounding made negative is dropped. */
export function covarianceRoot(covariance: Dense): Dense {
  const factor = covariance.clone();
  if (cholesky(factor, SAFE_PIVOT).dependent.length === 0) return factor;
  return pivotedCholesky(covariance, PIVOT_TOLERANCE).root;
}

/** `count` draws, one to a row. `normal` supplies independent standard normal numbers. */
export function sampleGaussian({ mean, covariance }: Gaussian, count: number, normal: () => number): Dense {
  const root = covarianceRoot(covariance);
  const noise = dense(count, root.columns);
  for (let i = 0; i < noise.data.length; i++) noise.data[i] = normal();
  const draws = dense(count, mean.length);
  for (let i = 0; i < count; i++) draws.data.set(mean, i * mean.length);
  multiply(draws, noise, root.t, 1, 1);
  return draws;
}
