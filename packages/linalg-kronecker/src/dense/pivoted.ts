import { type Dense, dense, requireSquare } from "./dense";

/** a ≈ root·rootᵀ, where `root` has a column for each of `pivots`, the rows taken, in the order taken. */
export interface PivotedRoot {
  readonly root: Dense;
  readonly pivots: readonly number[];
}

/**
 * Cholesky that always takes the row with the largest share of its diagonal entry left, and stops when no share
 * exceeds `tolerance`. It finds the rank where the plain order can't, in O(n·rank²) without the kernel.
 */
export function pivotedCholesky(a: Dense, tolerance: number): PivotedRoot {
  requireSquare(a);
  const size = a.rows;
  const root = dense(size, size);
  const { data } = root;
  const left = Float64Array.from({ length: size }, (_, i) => a.get(i, i));
  const open = new Set(left.keys());
  const pivots: number[] = [];
  for (let rank = 0; rank < size; rank++) {
    let best = -1;
    let largest = tolerance;
    for (const i of open) {
      if (left[i] > 0 && left[i] / a.get(i, i) > largest) [best, largest] = [i, left[i] / a.get(i, i)];
    }
    if (best < 0) break;
    open.delete(best);
    pivots.push(best);
    const pivot = Math.sqrt(left[best]);
    root.set(best, rank, pivot);
    for (const i of open) {
      let rest = a.get(i, best);
      for (let k = 0; k < rank; k++) rest -= data[i * size + k] * data[best * size + k];
      root.set(i, rank, rest / pivot);
      left[i] -= (rest / pivot) ** 2;
    }
  }
  return { root: root.block(0, 0, size, pivots.length).clone(), pivots };
}
