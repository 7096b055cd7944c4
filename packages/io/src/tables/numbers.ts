import { POWERS_OF_TEN } from "../powers";
import { quote } from "../text";
import type { CellReader, TableContext } from "./cells";
import { looksLikeDate } from "./dates";
import type { Passage } from "./passage";
import { isTotal, totalsReason } from "./totals";

export type DecimalMark = "." | ",";

/** `1,545` and `1.545` are each about one and a half in some countries and over a thousand in others. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;

/** Thousands may be set off by the other mark, a space or an apostrophe, in threes or in the Indian way. */
const SPELLINGS: Readonly<Record<DecimalMark, RegExp>> = {
  ".": /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:([,'’\s])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3}))(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i,
  ",": /^[+-]?(?:(?:\d+|[1-9]\d{0,2}([.'’\s])\d{3}(?:\1\d{3})*)(?:,\d+)?|,\d+)(?:e[+-]?\d+)?$/i,
};

const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;

/** Undoes full-width digits, the typographic minus, and the accountant's `(12)` and `12-`. */
function plainSigns(cell: string): string {
  if (!/[^\d.,]/.test(cell)) return cell;
  const text = cell.replace(/[\uFF0B-\uFF19]/g, (wide) => wide.normalize("NFKC")).replaceAll("−", "-");
  return text.replace(/^\((.+)\)$|^(.+)-$/, "-$1$2");
}

/** Numbers in any country's spelling. Those that can be read in two ways wait until the table has settled which. */
export class NumberReader implements CellReader {
  /** The decimal mark that this column's cells have shown. */
  mark: DecimalMark | undefined;
  private readonly values: Float64Array;
  private readonly waiting: Record<DecimalMark, number[]> = { ".": [], ",": [] };
  private markedCell = "";

  /** `hasNumericMark` says that a number such as -999 may stand for a missing value. */
  constructor(
    private readonly context: TableContext,
    private readonly name: string,
    private readonly hasNumericMark: boolean,
  ) {
    this.values = new Float64Array(context.capacity);
  }

  read(passage: Passage, start: number, end: number, row: number): void {
    const value = start === end || this.hasNumericMark ? Number.NaN : this.plain(passage, start, end, row);
    this.values[row] =
      Number.isNaN(value) && start < end ? this.parse(passage.text.slice(start, end).trim(), row) : value;
  }

  /** Stores a number that needs no reading, and says whether it is one. */
  take(value: number, row: number): boolean {
    this.values[row] = this.hasNumericMark && this.context.isMissing(String(value)) ? Number.NaN : value;
    return Number.isFinite(value);
  }

  /** `elsewhere` is the mark to go by if this column has shown none, and `usual` the last resort for points. */
  finish(rows: number, elsewhere: DecimalMark | undefined, usual: "." | undefined): Float64Array {
    for (const mark of [".", ","] as const) {
      const waiting = this.waiting[mark];
      const decimal = this.mark ?? elsewhere ?? (mark === "." && this.waiting[","].length === 0 ? usual : undefined);
      if (waiting.length === 0 || decimal === mark) continue;
      if (!decimal) this.refuseAmbiguous(mark, waiting[0]);
      for (const row of waiting) this.values[row] = Math.round(this.values[row] * 1000);
    }
    return this.values.subarray(0, rows);
  }

  /** The short way for digits with at most one mark, where that tells nothing new about the column; else NaN. */
  private plain({ text, units }: Passage, start: number, end: number, row: number): number {
    const first = units[start] === MINUS ? start + 1 : start;
    let digits = 0;
    let markAt = -1;
    for (let at = first; at < end; at++) {
      const code = units[at];
      if (code >= ZERO && code <= ZERO + 9) digits = 10 * digits + (code - ZERO);
      else if (markAt < 0 && (code === POINT || code === COMMA)) markAt = at;
      else return Number.NaN;
    }
    const decimals = markAt < 0 ? 0 : end - markAt - 1;
    if (first === end || markAt === end - 1 || end - first > POWERS_OF_TEN.length) return Number.NaN;
    const mark = markAt >= 0 && units[markAt] === COMMA ? "," : ".";
    if (markAt >= 0 && mark !== this.mark) {
      if (decimals !== 3 || digits < 1000 || markAt - first > 3 || units[first] === ZERO) return Number.NaN;
      this.waiting[mark].push(row);
    }
    if (digits > Number.MAX_SAFE_INTEGER) return Number(text.slice(start, end));
    // Both are exact, so the quotient is rounded correctly.
    return (first > start ? -digits : digits) / POWERS_OF_TEN[decimals];
  }

  private parse(cell: string, row: number): number {
    if (this.context.isMissing(cell)) return Number.NaN;
    const text = plainSigns(cell);
    const ambiguous = AMBIGUOUS.exec(text)?.[1] as DecimalMark | undefined;
    if (ambiguous) {
      this.waiting[ambiguous].push(row);
      return Number(text.replace(",", "."));
    }
    const mark = SPELLINGS["."].test(text) ? "." : SPELLINGS[","].test(text) ? "," : undefined;
    const digits = mark === "." ? text.replace(/[,'’\s]/g, "") : text.replace(/[.'’\s]/g, "").replace(",", ".");
    const value = mark ? Number(digits) : Number.NaN;
    if (!mark || !Number.isFinite(value)) {
      if (isTotal(cell)) this.context.refuse(totalsReason(this.name, cell), row);
      const advice =
        this.name === "time" && looksLikeDate(cell)
          ? "for dates, add time: { start: DATE, step: day } to the model"
          : `if it marks a missing value, add data: { missing: [${quote(cell)}] } to the model`;
      this.context.refuse(`${this.name} must be a finite number, not ${quote(cell)}; ${advice}`, row);
    }
    if (mark !== this.mark && /[.,]/.test(text)) this.settle(mark, cell, row);
    return value;
  }

  private settle(mark: DecimalMark, cell: string, row: number): void {
    if (this.mark) {
      const cells = `${quote(this.markedCell)} and ${quote(cell)}`;
      this.context.refuse(`${this.name} has both ${cells}; write all its numbers with one decimal mark`, row);
    }
    this.mark = mark;
    this.markedCell = cell;
  }

  private refuseAmbiguous(mark: DecimalMark, row: number): never {
    const small = this.values[row].toFixed(3);
    return this.context.refuse(
      `${this.name} is "${small.replace(".", mark)}", and nothing in the file settles whether that is ${small} or ` +
        `${small.replace(".", "")}; add data: { decimal: "," } or data: { decimal: "." } to the model`,
      row,
    );
  }
}
