import type { Column, GroupedTable } from "./table";

/** Rows are gathered this many at a time. */
const CHUNK = 256;

/** A table's rows after rotations that change no likelihood. */
export interface Reduction {
  /**
   * Row-major, as wide as the table. First each group's head, of one row per effect column, upper triangular in those.
   * Then a triangle that holds what was left of all groups, in which the effect columns are 0.
   */
  readonly rows: Float64Array;
  readonly observations: number;
}

/** O(rows × columns²). */
export function reduce({ columns, effectColumns, groupOf, groups }: GroupedTable): Reduction {
  const width = columns.length;
  const head = effectColumns * width;
  const rows = new Float64Array(groups * head + (width - effectColumns) * width);
  const chunk = new Float64Array(CHUNK * width);
  let observations = 0;
  for (let first = 0; first < groupOf.length; first += CHUNK) {
    const ofChunk = groupOf.subarray(first, first + CHUNK);
    chunk.fill(1);
    for (const [k, column] of columns.entries()) writeColumn(column, first, ofChunk.length, chunk.subarray(k), width);
    observations += absorbChunk(rows, chunk, ofChunk, { width, effectColumns, groups });
  }
  return { rows, observations };
}

/** Multiplies `length` entries of `out`, `stride` apart, by the column's from row `first` on. */
function writeColumn({ inputs, only }: Column, first: number, length: number, out: Float64Array, stride: number): void {
  for (let i = 0; only && i < length; i++) out[i * stride] = Number(only.slots[first + i] === only.slot);
  for (const input of inputs) for (let i = 0; i < length; i++) out[i * stride] *= input[first + i];
}

/** Returns how many of the rows were complete. */
function absorbChunk(
  rows: Float64Array,
  chunk: Float64Array,
  groupOf: Int32Array,
  { width, effectColumns, groups }: Readonly<Record<"width" | "effectColumns" | "groups", number>>,
): number {
  let complete = 0;
  for (let i = 0; i < groupOf.length; i++) {
    let sum = 0;
    for (let k = 0; k < width; k++) sum += chunk[i * width + k];
    if (Number.isNaN(sum)) continue;
    complete++;
    for (let k = 0; k < width; k++) {
      const row = k < effectColumns ? groupOf[i] * effectColumns + k : (groups - 1) * effectColumns + k;
      rotate(rows, row * width + k, chunk, i * width + k, width - k);
    }
  }
  return complete;
}

/** The Givens rotation of two rows of `length` that moves the first entry of the second into the first. */
export function rotate(upper: Float64Array, at: number, lower: Float64Array, from: number, length: number): void {
  const radius = Math.sqrt(upper[at] * upper[at] + lower[from] * lower[from]);
  if (radius === 0) return;
  const cosine = upper[at] / radius;
  const sine = lower[from] / radius;
  upper[at] = radius;
  for (let k = 1; k < length; k++) {
    const above = upper[at + k];
    upper[at + k] = cosine * above + sine * lower[from + k];
    lower[from + k] = cosine * lower[from + k] - sine * above;
  }
}
