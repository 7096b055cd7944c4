import { type Dense, dense, requireSquare } from "./dense";

/** a ≈ root·rootᵀ, where `root` has a column for each of `pivots`, the rows taken, in the order taken. */
export interface PivotedRoot {
  readonly root: Dense;
  readonly pivots: readonly number[];
  /** The diagonal of a − root·rootᵀ. */
  readonly left: Float64Array;
}

/** A symmetric matrix of which only the columns that are needed get computed. */
export interface LazyMatrix {
  readonly diagonal: Float64Array;
  column(index: number, out: Float64Array): void;
}

/**
 * Cholesky that always takes the row with the largest share of its diagonal entry left, and stops when no share
 * exceeds `tolerance`. It finds the rank where the plain order can't, in O(n·rank²) without the kernel.
 */
export function pivotedCholesky(a: Dense, tolerance: number): PivotedRoot {
  requireSquare(a);
  const diagonal = Float64Array.from({ length: a.rows }, (_, i) => a.get(i, i));
  const column = (index: number, out: Float64Array): void => {
    for (let i = 0; i < out.length; i++) out[i] = a.get(i, index);
  };
  return partialCholesky({ diagonal, column }, tolerance, a.rows);
}

/** {@link pivotedCholesky} that also stops at `mostRank` pivots, and reads no columns but theirs. */
export function partialCholesky({ diagonal, column }: LazyMatrix, tolerance: number, mostRank: number): PivotedRoot {
  const size = diagonal.length;
  const root = dense(size, mostRank);
  const { data } = root;
  const left = diagonal.slice();
  const taken = new Uint8Array(size);
  const entries = new Float64Array(size);
  const pivots: number[] = [];
  for (let rank = 0; rank < mostRank; rank++) {
    const best = largestShare(left, diagonal, tolerance);
    if (best < 0) break;
    const pivot = Math.sqrt(left[best]);
    pivots.push(best);
    root.set(best, rank, pivot);
    taken[best] = 1;
    left[best] = 0;
    column(best, entries);
    for (let i = 0; i < size; i++) {
      if (taken[i]) continue;
      let rest = entries[i];
      for (let k = 0; k < rank; k++) rest -= data[i * mostRank + k] * data[best * mostRank + k];
      data[i * mostRank + rank] = rest / pivot;
      left[i] -= (rest / pivot) ** 2;
    }
  }
  return { root: root.block(0, 0, size, pivots.length).clone(), pivots, left };
}

function largestShare(left: Float64Array, diagonal: Float64Array, least: number): number {
  let best = -1;
  for (let i = 0, largest = least; i < left.length; i++) {
    if (!(left[i] > 0 && left[i] / diagonal[i] > largest)) continue;
    best = i;
    largest = left[i] / diagonal[i];
  }
  return best;
}
