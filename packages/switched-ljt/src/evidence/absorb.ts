import type { Factor } from "../model/structure";
import { indexMap, stridesOf } from "../tables/indexing";
import { givenTable, type Table } from "../tables/table";

/** What is left of a factor's table. */
export interface Slice {
  readonly table: Table;
  /** The atom of each axis. */
  readonly atoms: readonly number[];
}

/** In a pattern, an atom that is free and the same as atom `first`, which may be itself. Others have their value. */
export const freeLike = (first: number): number => -1 - first;

function isConstantAlong(logs: Float64Array, indices: Int32Array, run: number, size: number): boolean {
  for (let i = 0; i < indices.length; i++) {
    if (Math.floor(i / run) % size > 0 && logs[indices[i]] !== logs[indices[i - run]]) return false;
  }
  return true;
}

/** Slices out the fixed atoms, keeps the diagonal of equal ones, and drops each axis along which nothing changes. */
export function absorb({ atoms, table }: Factor, pattern: readonly number[]): Slice {
  const sizes = atoms.map(({ variable }) => variable.size);
  const strides = sizes.map(() => 0);
  let start = 0;
  stridesOf(sizes).forEach((stride, a) => {
    if (pattern[a] >= 0) start += pattern[a] * stride;
    else strides[freeLike(pattern[a])] += stride;
  });
  const entriesOver = (axes: readonly number[]): Int32Array =>
    indexMap(
      axes.map((a) => sizes[a]),
      axes.map((a) => strides[a]),
      start,
    );
  const { logs } = table;
  const free = sizes.map((_, a) => a).filter((a) => pattern[a] === freeLike(a));
  const entries = entriesOver(free);
  const runs = stridesOf(free.map((a) => sizes[a]));
  const varying = free.filter((a, axis) => !isConstantAlong(logs, entries, runs[axis], sizes[a]));
  if (varying.length === atoms.length) return { table, atoms: varying };
  const kept = varying.length === free.length ? entries : entriesOver(varying);
  const values = new Float64Array(kept.length).map((_, i) => logs[kept[i]]);
  const slice = givenTable(values, table.offset, table.origin);
  // A diagonal through the child is no distribution.
  if (pattern.filter((atom) => atom === freeLike(table.childAxis)).length === 1)
    slice.childAxis = varying.indexOf(table.childAxis);
  return { table: slice, atoms: varying };
}
