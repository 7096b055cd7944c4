import { TextBuilder } from "./builder";
import type { Cell, Table } from "./table";

const [LINE_FEED, COMMA] = [10, 44];
const NEEDS_CARE = /^[\s=+\-@]|[",;\t\r\n]/;
const STARTS_FORMULA = /^\s*[=+\-@]|^[\t\r]/;
const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

function safeText(cell: string): string {
  if (!NEEDS_CARE.test(cell) || NUMBER.test(cell)) return cell;
  // A spreadsheet runs a cell that starts like a formula, even in quotes. After an apostrophe it is text.
  return `"${STARTS_FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`;
}

function addLine(out: TextBuilder, cells: readonly Cell[]): void {
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i];
    if (typeof cell === "number") out.number(cell);
    else if (cell !== undefined) out.text(safeText(cell));
    out.character(i < cells.length - 1 ? COMMA : LINE_FEED);
  }
}

/** Comma-separated values, with numbers in full. */
export function* tableCsv({ header, rows }: Table): Generator<string> {
  const out = new TextBuilder();
  addLine(out, header);
  for (const row of rows) {
    addLine(out, row);
    if (out.isFull) yield out.take();
  }
  yield out.take();
}
