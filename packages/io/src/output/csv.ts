import type { Cell, Table } from "./table";

const NEEDS_CARE = /^[\s=+\-@]|[",;\t\r\n]/;
const STARTS_FORMULA = /^\s*[=+\-@]|^[\t\r]/;
const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

function cellText(cell: Cell): string {
  if (typeof cell === "number") return `${cell}`;
  if (cell === undefined) return "";
  if (!NEEDS_CARE.test(cell) || NUMBER.test(cell)) return cell;
  // A spreadsheet runs a cell that starts like a formula, even in quotes. After an apostrophe it is text.
  return `"${STARTS_FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`;
}

function lineOf(cells: readonly Cell[]): string {
  let line = cellText(cells[0]);
  for (let i = 1; i < cells.length; i++) line += `,${cellText(cells[i])}`;
  return `${line}\n`;
}

/** Comma-separated values, with numbers in full. */
export function* tableCsv({ header, rows }: Table): Generator<string> {
  yield lineOf(header);
  for (const row of rows) yield lineOf(row);
}
