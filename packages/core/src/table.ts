import { EvidenceError, type Place } from "./errors";
import { numberOf } from "./evidence";
import { findValue, type Label, textOf, unknownName } from "./names";

/** Text in columnar form. `labels` are distinct, in Unicode's composed form and in order of first appearance. */
export interface CodedColumn {
  readonly labels: readonly string[];
  /** Each row's index into `labels`, or -1 for an empty cell. */
  readonly codes: Int32Array;
}

/** NaN, null and undefined are unobserved. Arrays are read in place, so don't change them afterwards. */
export type Column = Float64Array | Float32Array | Int32Array | CodedColumn | readonly (Label | null | undefined)[];

/** A column that a reader left out. It is read only if an engine asks. */
export interface IgnoredColumn {
  readonly name: string;
  read(): CodedColumn;
}

/** A column per argument, under its domain's name (`time` in a series), and a column per observed variable. */
export interface EvidenceTable {
  /** The list form allows a name twice, as `Meets(Person,Person)` needs. */
  readonly columns: Readonly<Record<string, Column>> | readonly (readonly [name: string, column: Column])[];
  /** The file, and each row's line in it, for messages. */
  readonly source?: string;
  readonly lines?: ArrayLike<number>;
  readonly ignored?: readonly IgnoredColumn[];
}

/** A column that a model can use, which tells a reader what to look for and how to read its cells. */
export interface ColumnSpec {
  readonly name: string;
  /** An argument says which term a row is about; a variable or an input gives a value. */
  readonly role: "argument" | "variable" | "input";
  /** Text is read into a coded column; numbers, and dates as milliseconds since 1970 UTC, into a `Float64Array`. */
  readonly type: "text" | "number" | "date";
  /** The listed members or the declared values, where there is such a list. */
  readonly labels?: readonly string[];
}

const isCoded = (column: Column): column is CodedColumn => "codes" in column;
const lengthOf = (column: Column): number => (isCoded(column) ? column.codes : column).length;

export function placeOfRow({ source, lines }: EvidenceTable, row: number): Place {
  return lines ? { source, line: lines[row] } : { source, row: row + 1 };
}

/** A table's columns, once they are seen to have known names and one length. */
export function checkTable(
  table: EvidenceTable,
  specs: readonly ColumnSpec[],
): { readonly columns: readonly (readonly [string, Column])[]; readonly rows: number } {
  const given: readonly (readonly [string, Column])[] = Array.isArray(table.columns)
    ? table.columns
    : Object.entries(table.columns);
  const columns = given.map(([name, column]) => [textOf(name), column] as const);
  const roles = new Map(specs.map(({ name, role }) => [name, role]));
  const place = { source: table.source };
  const rows = columns.length > 0 ? lengthOf(columns[0][1]) : 0;
  const seen = new Set<string>();
  for (const [name, column] of columns) {
    if (!roles.has(name)) throw new EvidenceError(unknownName("column", name, roles.keys()), place);
    if (seen.has(name) && roles.get(name) !== "argument")
      throw new EvidenceError(`two columns are named ${name}`, place);
    seen.add(name);
    if (lengthOf(column) !== rows) {
      throw new EvidenceError(`column ${name} has ${lengthOf(column)} rows, but ${columns[0][0]} has ${rows}`, place);
    }
  }
  return { columns, rows };
}

const isEmpty = (cell: Label | null | undefined): cell is null | undefined =>
  cell === null || cell === undefined || cell === "" || Number.isNaN(cell);

/** Any column as text. */
export function codedColumn(column: Column): CodedColumn {
  if (isCoded(column)) return column;
  const codes = new Int32Array(column.length);
  const codeOfCell = new Map<Label, number>();
  const codeOfText = new Map<string, number>();
  for (let row = 0; row < codes.length; row++) {
    const cell = column[row];
    if (isEmpty(cell)) codes[row] = -1;
    else if (row > 0 && cell === column[row - 1]) codes[row] = codes[row - 1];
    else {
      let code = codeOfCell.get(cell);
      if (code === undefined) {
        const text = textOf(cell);
        code = codeOfText.getOrInsert(text, codeOfText.size);
        codeOfCell.set(cell, code);
      }
      codes[row] = code;
    }
  }
  return { labels: [...codeOfText.keys()], codes };
}

/** The value of a continuous variable. */
export function readNumber(name: string, value: Label, place: Place): number {
  const number = numberOf(value);
  if (Number.isNaN(number)) throw new EvidenceError(`${name} must be a finite number, not "${value}"`, place);
  return number;
}

/** The value of a discrete variable, as its index in `values`. */
export function readValue(name: string, values: readonly string[], value: Label, place: Place): number {
  const index = findValue(values, value);
  if (index < 0) throw new EvidenceError(unknownName(`value of ${name}`, textOf(value), values), place);
  return index;
}

function hasInfinity(numbers: Float64Array): boolean {
  for (let i = 0; i < numbers.length; i++) if (Math.abs(numbers[i]) === Infinity) return true;
  return false;
}

/** A continuous variable's column, with NaN where it is unobserved. A `Float64Array` is returned as it is. */
export function numberColumn(table: EvidenceTable, name: string, column: Column): Float64Array {
  const cells = isCoded(column) ? Array.from(column.codes, (code) => column.labels[code]) : column;
  if (cells instanceof Float64Array && !hasInfinity(cells)) return cells;
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < numbers.length; row++) {
    const cell = cells[row];
    if (typeof cell === "number" && Number.isFinite(cell)) numbers[row] = cell;
    else numbers[row] = isEmpty(cell) ? Number.NaN : readNumber(name, cell, placeOfRow(table, row));
  }
  return numbers;
}

/** A discrete variable's column as indices into `values`, with NaN where it is unobserved. */
export function valueColumn(
  table: EvidenceTable,
  name: string,
  values: readonly string[],
  column: Column,
): Float64Array {
  const { labels, codes } = codedColumn(column);
  const indices = labels.map((text, code) => {
    const index = findValue(values, text);
    return index >= 0 ? index : readValue(name, values, text, placeOfRow(table, codes.indexOf(code)));
  });
  const result = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) result[row] = codes[row] < 0 ? Number.NaN : indices[codes[row]];
  return result;
}
