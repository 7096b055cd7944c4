import type { Domain } from "./domain";
import { groupRows } from "./tuples";

/** A partition of a domain into cells of members that nothing tells apart. */
export interface Cells {
  readonly count: number;
  /** Each named member's cell, and after them that of the unnamed members, if there are any. */
  readonly cellOf: Int32Array;
  /** How many members each cell has, unnamed ones included. */
  readonly sizes: Float64Array;
}

/** A number per named member, from 0 up to below `count`. The unnamed members have 0. */
export interface MemberKey {
  readonly values: Int32Array;
  readonly count: number;
}

/** Puts members in one cell if they agree in every key. O(named members × keys). */
export function partition(domain: Domain, keys: readonly MemberKey[]): Cells {
  const { named, unnamed } = domain;
  const rows = named + Math.sign(unnamed);
  const columns = keys.map(({ values }) => {
    const column = new Int32Array(rows);
    column.set(values);
    return column;
  });
  const { ids, count } = groupRows(
    columns,
    keys.map((key) => key.count),
    rows,
  );
  const sizes = new Float64Array(count);
  for (let member = 0; member < named; member++) sizes[ids[member]] += domain.weightOf(member);
  if (unnamed > 0) sizes[ids[named]] += unnamed;
  return { count, cellOf: ids, sizes };
}

/** The cell of a member, named or not. */
export function cellOfMember({ cellOf }: Cells, member: number): number {
  return cellOf[Math.min(member, cellOf.length - 1)];
}
