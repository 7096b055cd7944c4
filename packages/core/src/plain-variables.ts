import { EvidenceError, type Place, QueryError } from "./errors";
import { assignmentsOf, type Evidence, type EvidenceMap, isTable, partsOf, type SourcedMap } from "./evidence";
import { textOf, unknownName } from "./names";
import {
  type ColumnSpec,
  checkTable,
  type EvidenceTable,
  numberColumn,
  placeOfRow,
  readNumber,
  readValue,
  valueColumn,
} from "./table";
import type { ErrorClass } from "./terms";

/** Rows of evidence by variable. A discrete value is its index, and NaN is unobserved. */
export interface PlainRows {
  readonly count: number;
  /** Undefined for a variable that no row observes. */
  readonly columns: readonly (Float64Array | undefined)[];
  placeOf(row: number): Place;
}

/** One row, with a value or NaN for each variable. */
export function valuesOfRow({ columns }: PlainRows, row: number): Float64Array {
  const values = new Float64Array(columns.length);
  for (let i = 0; i < values.length; i++) values[i] = columns[i]?.[row] ?? Number.NaN;
  return values;
}

type AnyMap = EvidenceMap | SourcedMap;

/** Reads terms and evidence for variables without arguments, whose names may hold any character. */
export class PlainVariables {
  readonly columns: readonly ColumnSpec[];
  private readonly indices: ReadonlyMap<string, number>;

  /** @param values The values of each discrete variable. */
  constructor(
    readonly names: readonly string[],
    private readonly values: readonly (readonly string[] | undefined)[] = [],
  ) {
    this.indices = new Map(names.map((name, i) => [name, i]));
    this.columns = names.map((name, i) =>
      values[i]
        ? { name, role: "variable", type: "text", labels: values[i] }
        : { name, role: "variable", type: "number" },
    );
  }

  indexOf(name: string, Fault: ErrorClass = QueryError, place?: Place): number {
    const index = this.indices.get(name) ?? this.indices.get(textOf(name).trim());
    if (index === undefined) throw new Fault(unknownName("variable", name, this.names), place);
    return index;
  }

  /** The queried variables, where `*` stands for all. */
  query(terms: readonly string[]): number[] {
    return terms.flatMap((term) =>
      term === "*" && !this.indices.has(term) ? [...this.names.keys()] : this.indexOf(term),
    );
  }

  /** A map's values by variable, with NaN for a null. */
  entries(map: AnyMap | undefined): { index: number; value: number; place: Place }[] {
    return assignmentsOf(map).map(({ term, value, place }) => {
      const index = this.indexOf(term, EvidenceError, place);
      const [name, values] = [this.names[index], this.values[index]];
      if (value === null) return { index, value: Number.NaN, place };
      return { index, value: values ? readValue(name, values, value, place) : readNumber(name, value, place), place };
    });
  }

  /** A copy of `values` in which `changes` hold. */
  changed(values: Float64Array, changes: AnyMap | undefined): Float64Array {
    const result = values.slice();
    for (const { index, value } of this.entries(changes)) result[index] = value;
    return result;
  }

  /** The evidence of a single query. */
  read(evidence: Evidence | undefined, set?: AnyMap): Float64Array {
    const values = new Float64Array(this.names.length).fill(Number.NaN);
    const places: Place[] = [];
    for (const part of partsOf(evidence)) {
      for (const { index, value, place } of isTable(part) ? this.entriesOfOnlyRow(part) : this.entries(part)) {
        if (Number.isNaN(value)) continue;
        this.checkAgreement(index, value, values[index], place, places[index]);
        values[index] = value;
        places[index] = place;
      }
    }
    return this.changed(values, set);
  }

  /** A table's rows, each with `shared` added and then `set` applied. */
  readRows(table: EvidenceTable, shared?: Evidence, set?: AnyMap): PlainRows {
    const { columns: given, rows: count } = checkTable(table, this.columns);
    const columns = new Array<Float64Array | undefined>(this.names.length).fill(undefined);
    for (const [name, column] of given) {
      const index = this.indexOf(name);
      const values = this.values[index];
      columns[index] = values ? valueColumn(table, name, values, column) : numberColumn(table, name, column);
    }
    const placeOf = (row: number): Place => placeOfRow(table, row);
    const constants = new Map(this.entries(set).map(({ index, value }) => [index, value]));
    this.read(shared).forEach((value, index) => {
      if (Number.isNaN(value) || constants.has(index)) return;
      const row = columns[index]?.findIndex((cell) => cell !== value && !Number.isNaN(cell)) ?? -1;
      if (row >= 0) this.checkAgreement(index, columns[index]?.[row] ?? value, value, placeOf(row));
      constants.set(index, value);
    });
    for (const [index, value] of constants) columns[index] = new Float64Array(count).fill(value);
    return { count, columns, placeOf };
  }

  /** The rows of all tables, one after another, as for a fit. Maps hold in every row. */
  readData(evidence: Evidence, set?: AnyMap): PlainRows {
    const maps = partsOf(evidence).filter((part) => !isTable(part));
    const tables = partsOf(evidence)
      .filter(isTable)
      .map((table) => this.readRows(table, maps, set));
    const count = tables.reduce((sum, table) => sum + table.count, 0);
    if (count === 0) throw new EvidenceError("the evidence has no rows; give a table with a row for each observation");
    if (tables.length === 1) return tables[0];
    const columns = this.names.map((_, index) => {
      const stacked = new Float64Array(count).fill(Number.NaN);
      let start = 0;
      for (const table of tables) {
        stacked.set(table.columns[index] ?? [], start);
        start += table.count;
      }
      return stacked;
    });
    const placeOf = (row: number, table = 0): Place =>
      row < tables[table].count ? tables[table].placeOf(row) : placeOf(row - tables[table].count, table + 1);
    return { count, columns, placeOf };
  }

  private entriesOfOnlyRow(table: EvidenceTable): { index: number; value: number; place: Place }[] {
    const rows = this.readRows(table);
    if (rows.count !== 1) {
      const reason = `each row of a table is a query of its own, and this one has ${rows.count}; use rows() or batch()`;
      throw new EvidenceError(reason, { source: table.source });
    }
    return Array.from(valuesOfRow(rows, 0), (value, index) => ({ index, value, place: rows.placeOf(0) }));
  }

  private checkAgreement(index: number, value: number, earlier: number, place: Place, earlierPlace?: Place): void {
    if (Number.isNaN(earlier) || earlier === value) return;
    const [here, there] = [value, earlier].map((number) => this.values[index]?.[number] ?? number);
    const where = earlierPlace?.source ?? "the other evidence";
    throw new EvidenceError(`${this.names[index]} is ${here} here, but ${there} in ${where}`, place);
  }
}
