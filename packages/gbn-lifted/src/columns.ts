import { ascending, groupRows, pick, TupleIndex } from "@liftpgm/core";

/** Tuples of members or of cells: a column per domain. Without domains there is at most one tuple. */
export interface Tuples {
  readonly count: number;
  readonly columns: readonly Int32Array[];
}

export function pickTuples({ columns }: Pick<Tuples, "columns">, rows: Int32Array): Tuples {
  return { count: rows.length, columns: columns.map((column) => pick(column, rows)) };
}

export const tupleAt = ({ columns }: Tuples, row: number): number[] => columns.map((column) => column[row]);

/** The numbers below `count` that pass, in order. */
export function indicesWhere(count: number, keep: (index: number) => boolean): Int32Array {
  const kept = new Int32Array(count);
  let length = 0;
  for (let index = 0; index < count; index++) if (keep(index)) kept[length++] = index;
  return length === count ? kept : kept.slice(0, length);
}

/** Each row's group, numbered in order of first appearance, and each group's first row. */
export function distinctTuples(
  { columns, count }: Tuples,
  sizes: readonly number[],
): { readonly ids: Int32Array; readonly firstRows: Int32Array } {
  const { ids, count: groups } = groupRows(columns, sizes, count);
  const firstRows = new Int32Array(groups);
  for (let row = 0, seen = 0; seen < groups; row++) if (ids[row] === seen) firstRows[seen++] = row;
  return { ids, firstRows };
}

/** Distinct tuples that can be searched. */
export class TupleSet implements Tuples {
  readonly count: number;
  readonly columns: readonly Int32Array[];
  private index?: TupleIndex;

  constructor({ count, columns }: Tuples) {
    this.count = count;
    this.columns = columns;
  }

  /** The row of each wanted tuple, or -1. Tuples that come in this set's order need no search. */
  findAll(wanted: Tuples): Int32Array {
    const { count, columns } = this;
    if (wanted === this) return ascending(count);
    const rows = new Int32Array(wanted.count);
    if (count === 0) return rows.fill(-1);
    const tuple = new Int32Array(columns.length);
    for (let i = 0, guess = 0; i < rows.length; i++) {
      let same = true;
      for (let a = 0; a < tuple.length; a++) {
        tuple[a] = wanted.columns[a][i];
        same &&= tuple[a] === columns[a][guess];
      }
      if (!same) this.index ??= new TupleIndex(columns, count);
      rows[i] = same ? guess : (this.index as TupleIndex).find(tuple);
      if (rows[i] >= 0 && rows[i] + 1 < count) guess = rows[i] + 1;
    }
    return rows;
  }
}

/** The place of `value` in an ascending array, or -1. */
export function placeIn(sorted: Int32Array, value: number): number {
  let [low, high] = [0, Math.min(sorted.length - 1, value)];
  if (sorted[high] === value) return high;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === value ? low : -1;
}
