import { ANY, type Domain, groupRows, type MemberKey, type Observations } from "@liftpgm/core";

/* Keys that differ between any two members that some evidence tells apart. */

/** Members agree if they stand in the same lists. O(members + entries). */
export function listsKey(domain: Domain, lists: Iterable<Iterable<number>>): MemberKey {
  const values = new Int32Array(domain.named);
  let count = 1;
  for (const list of lists) {
    const refined = new Map<number, number>();
    for (const member of list) values[member] = refined.getOrInsertComputed(values[member], () => count++);
  }
  return { values, count };
}

/** For a variable with one argument, which has `size` values. */
export function valueKey(domain: Domain, { members, values, defaults }: Observations, size: number): MemberKey {
  const key = new Int32Array(domain.named);
  const usual = defaults[0]?.value;
  const [column] = members;
  for (let row = 0; row < values.length; row++) if (values[row] !== usual) key[column[row]] = values[row] + 1;
  return { values: key, count: size + 1 };
}

/** Sets apart each member in the columns. */
function mentionKey(domain: Domain, columns: readonly ArrayLike<number>[]): MemberKey {
  const values = new Int32Array(domain.named);
  for (const column of columns) {
    for (let row = 0; row < column.length; row++) if (column[row] !== ANY) values[column[row]] = column[row] + 1;
  }
  return { values, count: domain.named + 1 };
}

/** Members at `position` agree if they have the same values with the same members at the other positions. */
function rowKey(
  domains: readonly Domain[],
  { members, values, count }: Observations,
  position: number,
  size: number,
): MemberKey {
  const others = [...members.toSpliced(position, 1), Int32Array.from(values)];
  const sizes = [...domains.map(({ named }) => named).toSpliced(position, 1), size];
  const statements = groupRows(others, sizes, count);
  // The rows of each statement, as a linked list.
  const firstRow = new Int32Array(statements.count).fill(-1);
  const nextRow = new Int32Array(count);
  for (let row = 0; row < count; row++) {
    nextRow[row] = firstRow[statements.ids[row]];
    firstRow[statements.ids[row]] = row;
  }
  function* membersFrom(first: number): Generator<number> {
    for (let row = first; row >= 0; row = nextRow[row]) yield members[position][row];
  }
  function* lists(): Generator<Iterable<number>> {
    for (const first of firstRow) yield membersFrom(first);
  }
  return listsKey(domains[position], lists());
}

/**
 * For each argument of a relation. Its members are set apart one by one, but for the argument with the most members
 * whose domain stands only once: given the others, evidence on it is like that on variables with one argument.
 */
export function relationKeys(domains: readonly Domain[], observations: Observations, size: number): MemberKey[][] {
  let lifted = -1;
  domains.forEach((domain, a) => {
    const isAlone = domains.indexOf(domain) === domains.lastIndexOf(domain);
    if (isAlone && (lifted < 0 || domain.named > domains[lifted].named)) lifted = a;
  });
  return domains.map((domain, a) => {
    const inDefaults = observations.defaults.map(({ members }) => members[a]);
    if (a === lifted) return [mentionKey(domain, [inDefaults]), rowKey(domains, observations, a, size)];
    return [mentionKey(domain, [inDefaults, observations.members[a]])];
  });
}
