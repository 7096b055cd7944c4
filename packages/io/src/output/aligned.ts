import { type Cell, peek, type Table } from "./table";

/** The widths of the columns are taken from this many rows, so that a long table can be streamed. */
const MEASURED_ROWS = 2000;

/** A number for people, to six significant digits but with all of its whole part. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e5 && size < 1e15) return value.toFixed(0);
  const rounded = Number(value.toPrecision(6));
  return size > 0 && (size < 1e-4 || size >= 1e15) ? rounded.toExponential() : String(rounded);
}

/** Shows control characters by their codes, so that a name can neither break a line nor steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

const cellText = (cell: Cell): string => (typeof cell === "number" ? formatNumber(cell) : printable(cell ?? ""));

const isNumeric = (cell: Cell): boolean => typeof cell === "number" || !Number.isNaN(Number(cell ?? ""));

/** Columns for people, with numbers to the right. */
export function* tableText({ header, rows }: Table): Generator<string> {
  const [first, all] = peek(rows, MEASURED_ROWS);
  const widths = header.map((name, i) => Math.max(name.length, ...first.map((row) => cellText(row[i]).length)));
  const toRight = header.map((_, i) => first.every((row) => isNumeric(row[i])));
  const lineOf = (cells: readonly Cell[]): string => {
    let line = "";
    for (let i = 0; i < widths.length; i++) {
      const text = cellText(cells[i]);
      line += (i > 0 ? "  " : "") + (toRight[i] ? text.padStart(widths[i]) : text.padEnd(widths[i]));
    }
    return `${line.trimEnd()}\n`;
  };
  yield lineOf(header);
  for (const row of all) yield lineOf(row);
}
