import { EvidenceError } from "@liftpgm/core";
import { checkLimit, LIMITS } from "../limits";
import type { TextFile } from "../text";
import { Row } from "./grid";

const [TAB, LINE_FEED, RETURN, SPACE, QUOTE] = [9, 10, 13, 32, 34];

/**
 * Splits delimited text into rows, as in RFC 4180 but with any line ends and with spaces around quotes.
 * The CSV libraries make a string of every cell, which takes several times as long, and count rows rather than lines.
 */
export class Scanner {
  readonly row: Row = new Row();
  private readonly text: string;
  private readonly delimiter: number;

  constructor(
    private readonly file: TextFile,
    delimiter: string,
    public offset = 0,
    public line = 1,
  ) {
    this.text = file.text;
    this.delimiter = delimiter.charCodeAt(0);
  }

  /** Reads the next row that isn't a blank line, and says whether there was one. */
  next(): boolean {
    const { text, delimiter, row } = this;
    const size = text.length;
    let at = this.offset;
    while (at < size) {
      row.length = 0;
      row.line = this.line;
      let isQuoted = false;
      for (let code = delimiter; code === delimiter; at++) {
        const start = this.skipSpaces(at);
        isQuoted = start < size && text.charCodeAt(start) === QUOTE;
        at = isQuoted ? this.readQuoted(start) : start;
        for (code = LINE_FEED; at < size; at++) {
          const next = text.charCodeAt(at);
          if (next !== delimiter && next !== LINE_FEED && next !== RETURN) {
            if (isQuoted) this.refuseQuote();
            continue;
          }
          code = next;
          break;
        }
        if (!isQuoted) row.add(text, start, at);
        if (code === RETURN && text.charCodeAt(at + 1) === LINE_FEED) at++;
        if (row.length > LIMITS.columns) checkLimit(row.length, LIMITS.columns, "columns in a table", this.file.name);
      }
      this.line++;
      this.offset = at;
      // `""` alone is how a row of one empty cell is written.
      if (row.length > 1 || isQuoted || !row.isBlankFrom(0)) return true;
    }
    return false;
  }

  private skipSpaces(from: number): number {
    let at = from;
    for (; at < this.text.length; at++) {
      const code = this.text.charCodeAt(at);
      if ((code !== SPACE && code !== TAB) || code === this.delimiter) break;
    }
    return at;
  }

  /** Adds the cell that opens there, and returns where the separator after it should be. */
  private readQuoted(opening: number): number {
    const { text } = this;
    let hasQuotes = false;
    let at = opening + 1;
    for (; ; at++) {
      if (at >= text.length) this.refuseQuote();
      const code = text.charCodeAt(at);
      if (code === LINE_FEED || (code === RETURN && text.charCodeAt(at + 1) !== LINE_FEED)) this.line++;
      if (code !== QUOTE) continue;
      if (at + 1 === text.length || text.charCodeAt(at + 1) !== QUOTE) break;
      hasQuotes = true;
      at++;
    }
    if (hasQuotes) {
      const cell = text.slice(opening + 1, at).replaceAll('""', '"');
      this.row.add(cell, 0, cell.length);
    } else this.row.add(text, opening + 1, at);
    return this.skipSpaces(at + 1);
  }

  private refuseQuote(): never {
    const reason = `the quote that opens a cell is not closed at the cell's end; inside quotes, write "" for "`;
    throw new EvidenceError(reason, { source: this.file.name, line: this.row.line });
  }
}
