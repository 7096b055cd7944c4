import { EvidenceError, type Place } from "../errors";
import {
  type Column,
  checkTable,
  codedColumn,
  type EvidenceTable,
  numberColumn,
  placeOfRow,
  valueColumn,
} from "../table";
import { formatTerm } from "../terms";
import { columnsOf, type Signature, type Vocabulary } from "./declarations";
import { type DomainRegister, domainIn, type Statement } from "./read-map";

/** A table with member indices in place of names. */
export interface MemberTable {
  readonly rows: number;
  /** By domain, its columns in order; -1 is an empty cell. A `rows` domain has the rows' numbers. */
  readonly members: ReadonlyMap<string, readonly Int32Array[]>;
  readonly valueColumns: readonly (readonly [Signature, Float64Array])[];
  placeOf(row: number): Place;
}

function memberColumn(domains: DomainRegister, table: EvidenceTable, name: string, column: Column): Int32Array {
  const { labels, codes } = codedColumn(column);
  const before = domainIn(domains, name);
  const domain = before.including(labels, EvidenceError, (code) => placeOfRow(table, codes.indexOf(code)));
  domains.set(name, domain);
  if (before.named === 0) return codes;
  const indices = labels.map((label) => domain.find(label));
  const members = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) members[row] = codes[row] < 0 ? -1 : indices[codes[row]];
  return members;
}

/** Adds the table's members to their domains, and reads its values. */
export function readTable(vocabulary: Vocabulary, domains: DomainRegister, table: EvidenceTable): MemberTable {
  const { columns, rows } = checkTable(table, columnsOf(vocabulary));
  const members = new Map<string, Int32Array[]>();
  const valueColumns: [Signature, Float64Array][] = [];
  for (const [name, column] of columns) {
    const signature = vocabulary.signatures.get(name);
    if (!signature) members.getOrInsert(name, []).push(memberColumn(domains, table, name, column));
    else if (signature.values) valueColumns.push([signature, valueColumn(table, name, signature.values, column)]);
    else valueColumns.push([signature, numberColumn(table, name, column)]);
  }
  const { source, lines } = table;
  return { rows, members, valueColumns, placeOf: (row) => placeOfRow({ columns: [], source, lines }, row) };
}

function argumentColumn(table: MemberTable, signature: Signature, argument: number, values: Float64Array): Int32Array {
  const domain = signature.domains[argument];
  const columns = table.members.get(domain) ?? [];
  const positions = signature.domains.flatMap((other, a) => (other === domain ? [a] : []));
  const declared = formatTerm({ name: signature.name, args: signature.domains });
  if (columns.length !== positions.length) {
    const wanted = positions.length === 1 ? "one column" : `${positions.length} columns`;
    const reason = `${declared} needs ${wanted} headed ${domain}, but the table has ${columns.length || "none"}`;
    throw new EvidenceError(reason, { source: table.placeOf(0).source });
  }
  const column = columns[positions.indexOf(argument)];
  for (let row = column.indexOf(-1); row >= 0; row = column.indexOf(-1, row + 1)) {
    if (Number.isNaN(values[row])) continue;
    throw new EvidenceError(`the row has a value for ${declared}, but no ${domain}`, table.placeOf(row));
  }
  return column;
}

/** A statement per variable that has a column. */
export function statementsOf(table: MemberTable): Statement[] {
  return table.valueColumns.map(([signature, values]) => {
    const members = signature.domains.map((_, argument) => argumentColumn(table, signature, argument, values));
    return { signature, batch: { members, values, placeOf: table.placeOf }, defaults: [] };
  });
}
