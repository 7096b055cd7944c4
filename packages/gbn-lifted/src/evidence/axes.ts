import { ascending, Buckets, type Population, pick } from "@liftpgm/core";
import { checkEntries } from "../limits";

/** A domain's members, or its cells, as numbers below `count`. */
export interface Axis {
  readonly count: number;
  /** For a nested domain: the outer one, each number's owner there, and the reverse. */
  readonly nesting?: Nesting;
}

export interface Nesting {
  readonly outer: string;
  readonly owners: Int32Array;
  readonly owned: Buckets;
}

export type Axes = ReadonlyMap<string, Axis>;

/** Rows that assign a number to each of some domains. */
export interface Assignments {
  readonly columns: ReadonlyMap<string, Int32Array>;
  /** The row of the starting assignments that each one extends. */
  readonly origins: Int32Array;
}

/** The named members of each domain, followed by one number for all unnamed ones. */
export function memberAxes(population: Population): Axes {
  const countOf = (name: string): number => population.domain(name).named + Math.sign(population.domain(name).unnamed);
  const axes = new Map<string, Axis>();
  for (const [name, { definition }] of population.domains) {
    const outer = definition.within;
    const owners = outer === undefined ? undefined : population.ownersOf(name);
    const nesting = outer && owners ? { outer, owners, owned: new Buckets(owners, countOf(outer)) } : undefined;
    axes.set(name, { count: countOf(name), nesting });
  }
  return axes;
}

/**
 * Extends each of `count` assignments to the `wanted` domains in every way that the nesting allows: an inner member
 * settles its outer one, and an outer member admits only its own inner ones.
 * @param what Names the result in a refusal.
 */
export function extend(
  axes: Axes,
  given: Iterable<readonly [string, Int32Array]>,
  count: number,
  wanted: readonly string[],
  what: string,
): Assignments {
  const columns = new Map(given);
  for (const [name, column] of columns) {
    const nesting = axes.get(name)?.nesting;
    if (nesting && !columns.has(nesting.outer)) columns.set(nesting.outer, pick(nesting.owners, column));
  }
  let origins = ascending(count);
  const add = (name: string): void => {
    if (columns.has(name)) return;
    const axis = axes.get(name) as Axis;
    if (axis.nesting) add(axis.nesting.outer);
    const { rows, values } = choices(axis, columns, origins.length, what);
    for (const [other, column] of columns) columns.set(other, pick(column, rows));
    columns.set(name, values);
    origins = pick(origins, rows);
  };
  wanted.forEach(add);
  return { columns, origins };
}

/** Each row paired with each number of `axis` that it admits. */
function choices(
  { count, nesting }: Axis,
  columns: Assignments["columns"],
  length: number,
  what: string,
): { readonly rows: Int32Array; readonly values: Int32Array } {
  const { starts, items } = nesting?.owned ?? new Buckets(new Int32Array(count), 1);
  const owners = nesting ? (columns.get(nesting.outer) as Int32Array) : new Int32Array(length);
  let total = 0;
  for (let row = 0; row < length; row++) total += starts[owners[row] + 1] - starts[owners[row]];
  checkEntries(total, what);
  const [rows, values] = [new Int32Array(total), new Int32Array(total)];
  for (let row = 0, next = 0; row < length; row++) {
    for (let i = starts[owners[row]]; i < starts[owners[row] + 1]; i++) {
      rows[next] = row;
      values[next++] = items[i];
    }
  }
  return { rows, values };
}

export function columnsFor({ columns }: Assignments, domains: readonly string[]): Int32Array[] {
  return domains.map((name) => columns.get(name) as Int32Array);
}

/** A test for whether a row's members lie within each other; undefined if none of `domains` is nested with another. */
export function nestingTest(
  axes: Axes,
  domains: readonly string[],
  members: readonly Int32Array[],
): ((row: number) => boolean) | undefined {
  const settled = new Map<string, Int32Array>();
  const pairs: [Int32Array, Int32Array][] = [];
  const settle = (name: string, column: Int32Array): void => {
    const [earlier, nesting] = [settled.get(name), axes.get(name)?.nesting];
    if (earlier) pairs.push([earlier, column]);
    else settled.set(name, column);
    if (nesting && !earlier) settle(nesting.outer, pick(nesting.owners, column));
  };
  for (const [a, name] of domains.entries()) settle(name, members[a]);
  return pairs.length === 0 ? undefined : (row) => pairs.every(([first, second]) => first[row] === second[row]);
}
