import type { Elimination } from "./groups";

/** A narrower group is quicker as single columns than as a panel on the kernel. */
const LEAST_PANEL: number = 6;

/**
 * Where the entries of a factor lie. Rows and columns are numbered in the order of elimination. A panel is a run of
 * columns with the same rows, stored row-major: first the square on the diagonal, then the rows below it.
 */
export class Layout {
  /** `order[j]` is the matrix's row that is eliminated j-th, and `position` is the inverse. */
  readonly order: Int32Array;
  readonly position: Int32Array;
  readonly panelOf: Int32Array;
  panels: number = 0;
  /** Panel s has the columns from `first[s]` up to `first[s + 1]`, and the values from `offsets[s]` on. */
  readonly first: Int32Array;
  readonly offsets: Float64Array;
  /** The rows below its square are `rows[belowStart[s]]` up to `belowEnd[s]`, ascending. */
  readonly rows: Int32Array;
  readonly belowStart: Int32Array;
  readonly belowEnd: Int32Array;
  operations: number = 0;
  /** The most rows below any panel, and below any panel of several columns. */
  tallest: number = 0;
  tallestWide: number = 0;
  /** The most values below any panel of several columns. */
  largestWide: number = 0;

  constructor(size: number, { stages, tail }: Elimination) {
    this.order = new Int32Array(size);
    this.position = new Int32Array(size);
    this.panelOf = new Int32Array(size);
    this.first = new Int32Array(size + 1);
    this.offsets = new Float64Array(size + 1);
    this.belowStart = new Int32Array(size);
    this.belowEnd = new Int32Array(size);
    this.rows = new Int32Array(stages.reduce((sum, { rows }) => sum + rows.length, 0));
    let at = 0;
    for (const { widths, heights, rows } of stages) {
      this.rows.set(rows, at);
      for (let g = 0; g < widths.length; at += heights[g++]) this.addGroup(at, widths[g], heights[g]);
    }
    if (tail.length > 0) this.addPanel(tail, 0, tail.length, at, at);
    this.renumberRows(stages);
  }

  get entries(): number {
    return this.offsets[this.panels];
  }

  private addGroup(at: number, width: number, height: number): void {
    if (width >= LEAST_PANEL) this.addPanel(this.rows, at, width, at + width, at + height);
    else for (let k = at; k < at + width; k++) this.addPanel(this.rows, k, 1, k + 1, at + height);
  }

  private addPanel(members: Int32Array, at: number, width: number, belowStart: number, belowEnd: number): void {
    const s = this.panels++;
    const first = this.first[s];
    const below = belowEnd - belowStart;
    for (let k = 0; k < width; k++) {
      this.order[first + k] = members[at + k];
      this.position[members[at + k]] = first + k;
      this.panelOf[first + k] = s;
    }
    this.first[s + 1] = first + width;
    this.offsets[s + 1] = this.offsets[s] + width * (width + below);
    this.belowStart[s] = belowStart;
    this.belowEnd[s] = belowEnd;
    this.operations += width * ((width * width) / 3 + width * below + below * below);
    this.tallest = Math.max(this.tallest, below);
    if (width === 1) return;
    this.tallestWide = Math.max(this.tallestWide, below);
    this.largestWide = Math.max(this.largestWide, width * below);
  }

  private renumberRows(stages: Elimination["stages"]): void {
    const { rows, position } = this;
    for (let p = 0; p < rows.length; p++) rows[p] = position[rows[p]];
    let at = 0;
    for (const { widths, heights } of stages) {
      for (let g = 0; g < heights.length; at += heights[g++]) sortRange(rows, at + widths[g], at + heights[g]);
    }
  }

  /** The index of the entry in `row` and the first column of panel s, or -Infinity if it has no such row. */
  rowOffset(s: number, row: number): number {
    const first = this.first[s];
    const width = this.first[s + 1] - first;
    if (row < first + width) return this.offsets[s] + (row - first) * width;
    let low = this.belowStart[s];
    for (let high = this.belowEnd[s] - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.rows[middle] < row) low = middle + 1;
      else high = middle;
    }
    if (low === this.belowEnd[s] || this.rows[low] !== row) return -Infinity;
    return this.offsets[s] + (width + low - this.belowStart[s]) * width;
  }

  /** The index of the matrix's entry (row, column), in its own numbering. */
  slot(row: number, column: number): number {
    const j = Math.min(this.position[row], this.position[column]);
    const s = this.panelOf[j];
    return this.rowOffset(s, Math.max(this.position[row], this.position[column])) + j - this.first[s];
  }

  /**
   * For the rows below a panel, `rows[from]` up to `end`: finds the run of them that are columns of one later panel,
   * and returns where it ends. There, entry (`rows[p]`, `rows[q]`) lies at `bases[p - from] + rows[q]`.
   */
  locate(from: number, end: number, bases: Int32Array): number {
    const { rows } = this;
    const s = this.panelOf[rows[from]];
    const first = this.first[s];
    const width = this.first[s + 1] - first;
    const origin = (this.offsets[s] | 0) - first;
    let p = from;
    for (; p < end && rows[p] < first + width; p++) bases[p - from] = origin + (rows[p] - first) * width;
    const runEnd = p;
    const start = this.belowStart[s];
    const sparse = this.belowEnd[s] - start > 16 * (end - p);
    for (let q = start; p < end; p++) {
      if (sparse) bases[p - from] = this.rowOffset(s, rows[p]) - first;
      else {
        while (rows[q] !== rows[p]) q++;
        bases[p - from] = origin + (width + q - start) * width;
      }
    }
    return runEnd;
  }
}

function sortRange(values: Int32Array, from: number, to: number): void {
  if (to - from > 24) {
    values.subarray(from, to).sort();
    return;
  }
  for (let p = from + 1; p < to; p++) {
    const value = values[p];
    let q = p;
    for (; q > from && values[q - 1] > value; q--) values[q] = values[q - 1];
    values[q] = value;
  }
}
