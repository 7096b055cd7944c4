import { POWERS_OF_TEN } from "../powers";
import { TextBuilder } from "./builder";
import { type Cell, peek, type Table } from "./table";

/** The widths of the columns are taken from this many rows, so that a long table can be streamed. */
const MEASURED_ROWS = 2000;

/** A number for people, to six significant digits but with all of its whole part. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e5 && size < 1e15) return value.toFixed(0);
  if (!(size >= 1e-4 && size < 1e5)) return size === 0 ? "0" : Number(value.toPrecision(6)).toExponential();
  const scale = POWERS_OF_TEN[5 - Math.floor(Math.log10(size))];
  return String((Math.sign(value) * Math.round(size * scale)) / scale);
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it finds
const CONTROL = /[\0-\x1f\x7f-\x9f]/;

/** Shows control characters by their codes, so that a name can neither break a line nor steer the terminal. */
export function printable(text: string): string {
  if (!CONTROL.test(text)) return text;
  return text.replace(/\p{Cc}/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
}

/** A number that is shown with so many decimals. */
interface Rounded {
  readonly value: number;
  readonly decimals: number;
}

export type ShownCell = Cell | Rounded;

const cellText = (cell: Cell): string => (typeof cell === "number" ? formatNumber(cell) : printable(cell ?? ""));

const isNumeric = (cell: ShownCell): boolean => typeof cell !== "string" || !Number.isNaN(Number(cell));

/** Columns for people, with numbers to the right. */
export function* tableText({ header, rows }: Table<ShownCell>): Generator<string> {
  const out = new TextBuilder();
  const widthOf = (cell: ShownCell): number =>
    (typeof cell === "object" ? out.fixed(cell.value, cell.decimals).take() : cellText(cell)).length;
  const [first, all] = peek(rows, MEASURED_ROWS);
  const widths = header.map((name, i) => Math.max(widthOf(name), ...first.map((row) => widthOf(row[i]))));
  const toRight = header.map((_, i) => first.every((row) => isNumeric(row[i])));
  const addLine = (cells: readonly ShownCell[]): void => {
    // Spaces wait for the next cell that shows, so that no line ends in them.
    for (let i = 0, gap = 0; i < widths.length; i++, gap += 2) {
      const cell = cells[i];
      if (cell === undefined || cell === "") gap += widths[i];
      else if (typeof cell === "object") {
        out.spaces(gap).fixed(cell.value, cell.decimals, widths[i]);
        gap = 0;
      } else {
        const text = cellText(cell);
        const room = Math.max(0, widths[i] - text.length);
        out.spaces(toRight[i] ? gap + room : gap).text(text);
        gap = toRight[i] ? 0 : room;
      }
    }
    out.text("\n");
  };
  addLine(header);
  for (const row of all) {
    addLine(row);
    if (out.isFull) yield out.take();
  }
  yield out.take();
}
