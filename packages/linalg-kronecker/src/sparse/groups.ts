/**
 * Groups of rows in the order of their elimination. Group g lists its `widths[g]` own rows in `rows`, followed by
 * the later rows that they are joined to, `heights[g]` in all.
 */
export interface Groups {
  readonly widths: Int32Array;
  readonly heights: Int32Array;
  readonly rows: Int32Array;
}

/** The rows that are in no group form the dense tail. */
export interface Elimination {
  readonly stages: readonly Groups[];
  readonly tail: Int32Array;
}

/** The tile kernel does about this many operations in the time of one on scattered entries. */
const SCATTER_COST: number = 32;

/** Whether eliminating a group, joined to `below` rows, is quicker than leaving it in a dense tail of `remaining`. */
export function beatsDense(width: number, below: number, remaining: number): boolean {
  const cube = (n: number): number => (n * n * n) / 3;
  const apart = cube(width + below) - cube(below) + SCATTER_COST * (below * below + 10);
  return apart < cube(remaining) - cube(remaining - width);
}
