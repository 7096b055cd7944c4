import { EvidenceError } from "@liftpgm/core";
import { checkLimit, LIMITS } from "../limits";
import type { TextFile } from "../text";
import { Row } from "./grid";
import { Passage } from "./passage";

const TAB = 9;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
/** Characters held at once: few for a look at the header, and more as reading goes on. */
const LEAST_HELD = 512;
const USUAL_HELD = 32_768;

/**
 * Splits delimited text into rows, as in RFC 4180 but with any line ends and with spaces around quotes.
 * The CSV libraries make a string of every cell, which takes several times as long, and count rows rather than lines.
 */
export class Scanner {
  readonly row: Row = new Row();
  private readonly delimiter: number;
  /** The part of the file from `base` on that is being read, with a line feed after it to stop every loop. */
  private readonly held: Passage = new Passage();
  private base: number;
  private endsQuoted = false;

  constructor(
    private readonly file: TextFile,
    delimiter: string,
    public offset = 0,
    public line = 1,
  ) {
    this.delimiter = delimiter.charCodeAt(0);
    this.base = offset;
    this.holdMore();
  }

  /** Reads the next row that isn't a blank line, and says whether there was one. */
  next(): boolean {
    const { row, held } = this;
    const total = this.file.text.length;
    while (this.offset < total) {
      row.line = this.line;
      const end = this.split(this.offset - this.base);
      if (end < held.text.length || this.holdsEnd) {
        this.line++;
        this.offset = this.base + end;
        // `""` alone is how a row of one empty cell is written.
        if (row.length > 1 || this.endsQuoted || !row.isBlankFrom(0)) return true;
      } else {
        this.line = row.line;
        this.holdMore();
      }
    }
    return false;
  }

  private get holdsEnd(): boolean {
    return this.base + this.held.text.length >= this.file.text.length;
  }

  /** Moves on to the row at `offset`. A row that filled all that was held gets twice the room. */
  private holdMore(): void {
    const { held, offset } = this;
    const doubled = Math.max(LEAST_HELD, 2 * held.text.length);
    const length = offset === this.base ? doubled : Math.min(doubled, USUAL_HELD);
    this.base = offset;
    held.hold(this.file.text.slice(offset, offset + length)).units[held.text.length] = LINE_FEED;
  }

  /** Puts the cells from there on into `row`, and returns where the next row starts. That may be past what is held. */
  private split(from: number): number {
    const { row, held, delimiter } = this;
    const { units } = held;
    row.length = 0;
    for (let at = from; ; at++) {
      const start = this.skipSpaces(at);
      let unit = units[start];
      this.endsQuoted = unit === QUOTE;
      if (unit === QUOTE) {
        at = this.readQuoted(start);
        unit = units[at];
        if (unit !== delimiter && unit !== LINE_FEED && unit !== RETURN) this.refuseQuote();
      } else {
        for (at = start; unit !== delimiter && unit !== LINE_FEED && unit !== RETURN;) unit = units[++at];
        row.add(held, start, at);
      }
      if (row.length > LIMITS.columns) checkLimit(row.length, LIMITS.columns, "columns in a table", this.file.name);
      if (unit !== delimiter) return at + (unit === RETURN && units[at + 1] === LINE_FEED ? 2 : 1);
    }
  }

  private skipSpaces(from: number): number {
    const { units } = this.held;
    let at = from;
    while ((units[at] === SPACE || units[at] === TAB) && units[at] !== this.delimiter) at++;
    return at;
  }

  /** Adds the cell that opens there, and returns where the separator after it should be. */
  private readQuoted(opening: number): number {
    const { text, units } = this.held;
    const size = text.length;
    let hasQuotes = false;
    let at = opening + 1;
    for (; ; at++) {
      if (at >= size) return this.holdsEnd ? this.refuseQuote() : size;
      const unit = units[at];
      if (unit > QUOTE) continue;
      if (unit === LINE_FEED || (unit === RETURN && units[at + 1] !== LINE_FEED)) this.line++;
      if (unit !== QUOTE) continue;
      if (units[at + 1] !== QUOTE) break;
      hasQuotes = true;
      at++;
    }
    if (hasQuotes) this.row.setText(this.row.length++, text.slice(opening + 1, at).replaceAll('""', '"'));
    else this.row.add(this.held, opening + 1, at);
    return this.skipSpaces(at + 1);
  }

  private refuseQuote(): never {
    const reason = `the quote that opens a cell is not closed at the cell's end; inside quotes, write "" for "`;
    throw new EvidenceError(reason, { source: this.file.name, line: this.row.line });
  }
}
