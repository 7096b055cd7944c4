import { Passage } from "./passage";

/** A space, or a control character up to the one with which DOS ends a file. */
const isSpace = (code: number): boolean => code <= 26 || code === 32;

/** The cells of one row, as stretches of text, so that reading makes no string per cell. It is reused for the next row. */
export class Row {
  line = 0;
  length = 0;
  readonly passages: Passage[] = [];
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  /** Where a file types its values, as JSON does: each cell's number, or NaN. No decimal mark bears on those. */
  readonly numbers: number[] = [];
  /** By index, for cells that aren't a stretch of the file. */
  private readonly own: Passage[] = [];

  add(passage: Passage, from: number, to: number): void {
    this.set(this.length++, passage, from, to);
  }

  setText(index: number, text: string): void {
    this.own[index] ??= new Passage();
    this.set(index, this.own[index].hold(text), 0, text.length);
  }

  /** Leaves out the spaces around the cell. */
  private set(index: number, passage: Passage, from: number, to: number): void {
    const { units } = passage;
    let start = from;
    let end = to;
    while (start < end && isSpace(units[start])) start++;
    while (start < end && isSpace(units[end - 1])) end--;
    if (this.passages[index] !== passage) this.passages[index] = passage;
    this.starts[index] = start;
    this.ends[index] = end;
  }

  /** Empty past the row's end. */
  cell(index: number): string {
    return index < this.length ? this.passages[index].text.slice(this.starts[index], this.ends[index]).trim() : "";
  }

  cells(): string[] {
    const cells: string[] = [];
    for (let i = 0; i < this.length; i++) cells.push(this.cell(i));
    return cells;
  }

  isBlankFrom(index: number): boolean {
    for (let i = index; i < this.length; i++) if (this.starts[i] < this.ends[i]) return false;
    return true;
  }
}

/** Cells under headers, whatever file they came from. */
export interface Grid {
  readonly source: string;
  readonly header: readonly string[];
  readonly headerLine?: number;
  /** At least the number of rows. */
  readonly capacity: number;
  /** Present if `1.545` is about one and a half where no cell settles it. */
  readonly usualDecimal?: ".";
  /** Visits every row below the header but blank lines. */
  forEachRow(visit: (row: Row) => void): void;
}
