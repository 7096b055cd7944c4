import { Buckets, type PlainRows } from "@liftpgm/core";

/** Rows that observe the same variables, ascending. */
export interface Group {
  readonly rows: Int32Array;
  readonly observedCount: number;
}

/** Sorts rows by their missing cells, refining the groups one column at a time. O(rows × columns). */
export function groupByPattern({ count, columns }: PlainRows): Group[] {
  const groupOfRow = new Int32Array(count);
  const missing = new Int32Array(count);
  let groups = Math.min(count, 1);
  for (const column of columns) {
    if (!column || !hasMissing(column)) continue;
    const successors = new Int32Array(2 * groups).fill(-1);
    groups = 0;
    for (let row = 0; row < count; row++) {
      const isMissing = Number(Number.isNaN(column[row]));
      const key = 2 * groupOfRow[row] + isMissing;
      if (successors[key] < 0) successors[key] = groups++;
      groupOfRow[row] = successors[key];
      missing[row] += isMissing;
    }
  }
  const present = columns.filter((column) => column).length;
  if (groups === 1) {
    for (let row = 0; row < count; row++) groupOfRow[row] = row;
    return [{ rows: groupOfRow, observedCount: present - missing[0] }];
  }
  const { starts, items: sorted } = new Buckets(groupOfRow, groups);
  return Array.from({ length: groups }, (_, group) => ({
    rows: sorted.subarray(starts[group], starts[group + 1]),
    observedCount: present - missing[sorted[starts[group]]],
  }));
}

/** Several times faster than `includes`. */
function hasMissing(column: Float64Array): boolean {
  for (let row = 0; row < column.length; row++) if (Number.isNaN(column[row])) return true;
  return false;
}

/** Groups that are each worth factorising for, and the rows that are cheaper through the precision matrices. */
export interface Division {
  readonly shared: readonly Group[];
  readonly scattered: Int32Array;
}

/** Inverting the covariances costs about as much as this many patterns. */
const PATTERNS_PER_INVERSION = 3;

/** Chooses each group's route. Costs are rough nanoseconds for one component. */
export function divide(groups: readonly Group[], size: number): Division {
  const isRare = ({ rows, observedCount: e }: Group): boolean => {
    const m = size - e;
    const preparing = 4000 + 4 * e * size + (e * e * size) / 8;
    const extraPerRow = 40 + (size * size) / 12 + 4 * m * m + m ** 3 / 2;
    return e > 0 && rows.length * extraPerRow < preparing;
  };
  const rare = groups.filter(isRare);
  if (rare.length <= PATTERNS_PER_INVERSION) return { shared: groups, scattered: new Int32Array(0) };
  const scattered = new Int32Array(rare.reduce((sum, { rows }) => sum + rows.length, 0));
  let at = 0;
  for (const { rows } of rare) for (const row of rows) scattered[at++] = row;
  return { shared: groups.filter((group) => !isRare(group)), scattered: scattered.sort() };
}
