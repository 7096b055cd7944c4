import type { Vocabulary } from "./declarations";
import { type DomainRegister, domainIn } from "./read-map";
import type { MemberTable } from "./read-table";
import { groupRows, join } from "./tuples";

/**
 * Gives the tables a column for the `rows` domain `name`. Rows are numbered within each combination of the domains
 * that stand beside it in the table's variables, and on through later tables with the same ones.
 */
export function numberRows(
  vocabulary: Vocabulary,
  domains: DomainRegister,
  tables: readonly MemberTable[],
  name: string,
): MemberTable[] {
  const companionsOf = (table: MemberTable): string[] | undefined => {
    const users = table.valueColumns.filter(([signature]) => signature.domains.includes(name));
    const beside = new Set(users.flatMap(([signature]) => signature.domains));
    const present = [...vocabulary.domains.values()].filter(
      (domain) => domain.form !== "rows" && beside.has(domain.name) && table.members.has(domain.name),
    );
    return users.length > 0 ? present.map((domain) => domain.name) : undefined;
  };
  const companions = tables.map(companionsOf);
  const numbered = [...tables];
  companions.forEach((own, first) => {
    if (!own || numbered[first] !== tables[first]) return;
    const alike = tables.filter((_, t) => companions[t]?.join() === own.join());
    const numbers = countWithin(domains, alike, own);
    let [offset, most] = [0, 0];
    for (let row = 0; row < numbers.length; row++) if (numbers[row] >= most) most = numbers[row] + 1;
    domains.set(name, domainIn(domains, name).withRows(most));
    for (const table of alike) {
      const members = new Map(table.members).set(name, [numbers.subarray(offset, offset + table.rows)]);
      numbered[tables.indexOf(table, first)] = { ...table, members };
      offset += table.rows;
    }
  });
  return numbered;
}

/** For each row of the tables, how many earlier rows have the same members of `keys`. */
function countWithin(domains: DomainRegister, tables: readonly MemberTable[], keys: readonly string[]): Int32Array {
  const sizes = keys.map((key) => domainIn(domains, key).named + 1);
  const columns = keys.map((key, k) => {
    const column = join(
      tables.map((table) => table.members.get(key)?.[0] as Int32Array),
      Int32Array,
    );
    // Rows without a member are counted apart.
    return column.includes(-1) ? column.map((member) => (member < 0 ? sizes[k] - 1 : member)) : column;
  });
  const { ids, count } = groupRows(
    columns,
    sizes,
    tables.reduce((rows, table) => rows + table.rows, 0),
  );
  const seen = new Int32Array(count);
  for (let row = 0; row < ids.length; row++) ids[row] = seen[ids[row]]++;
  return ids;
}
