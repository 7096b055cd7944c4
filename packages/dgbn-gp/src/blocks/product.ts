import type { Block } from "../state-space/block";
import { ColumnStack, type Factor, zeroFactor } from "../state-space/factor";

/** a ⊗ b, for row-major matrices with `aRows` and `bRows` rows. */
export function kronecker(a: Float64Array, aRows: number, b: Float64Array, bRows: number): Float64Array {
  const [aColumns, bColumns] = [a.length / aRows, b.length / bRows];
  const result = new Float64Array(a.length * b.length);
  let at = 0;
  for (let i = 0; i < a.length; i += aColumns) {
    for (let k = 0; k < b.length; k += bColumns) {
      for (let j = i; j < i + aColumns; j++) for (let l = k; l < k + bColumns; l++) result[at++] = a[j] * b[l];
    }
  }
  return result;
}

function factorProduct(a: Factor, b: Factor): Factor {
  return {
    size: a.size * b.size,
    columns: kronecker(a.columns, a.size, b.columns, b.size),
    weights: kronecker(a.weights, 1, b.weights, 1),
  };
}

/**
 * The block whose covariance is the Kronecker product of those of two blocks with mean 0:
 * F = F₁ ⊗ F₂ and Q = Q₁ ⊗ P₂(later) + F₁ P₁(earlier) F₁ᵀ ⊗ Q₂, where Pᵢ are the priors.
 */
export function productBlock(a: Block, b: Block): Block {
  const size = a.size * b.size;
  const mean = new Float64Array(size);
  const stack = new ColumnStack(size, 2 * size);
  const stackOfA = new ColumnStack(a.size, a.size);
  const stationary = a.stationary && b.stationary;
  return {
    size,
    stationary,
    homogeneous: stationary,
    prior: (step) => ({ mean, covariance: factorProduct(a.prior(step).covariance, b.prior(step).covariance) }),
    move(gap, from) {
      const [first, second] = [a.move(gap, from), b.move(gap, from)];
      const carried = stackOfA.add(a.prior(from).covariance, first.transition).reduce(zeroFactor(a.size));
      stack.add(factorProduct(first.covariance, b.prior(from + gap).covariance));
      stack.add(factorProduct(carried, second.covariance));
      const transition = kronecker(first.transition, a.size, second.transition, b.size);
      return { transition, mean, covariance: stack.reduce(zeroFactor(size)) };
    },
  };
}
