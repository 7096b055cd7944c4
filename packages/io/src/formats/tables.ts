import type { FactorDeclaration } from "@liftpgm/switched-ljt";

/* A table runs through its axes' values, the last axis fastest. */

export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, length) => size * length, 1);

/** The value on each axis at an index of the table. */
export function coordinatesOf(index: number, shape: readonly number[]): number[] {
  const coordinates = shape.map(() => 0);
  for (let axis = shape.length - 1, rest = index; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
    coordinates[axis] = rest % shape[axis];
  }
  return coordinates;
}

/** The same table with `axis` moved to the end. */
export function withAxisLast(table: readonly number[], shape: readonly number[], axis: number): number[] {
  const [length, stride] = [shape[axis], sizeOf(shape.slice(axis + 1))];
  const moved: number[] = [];
  for (let block = 0; block < table.length; block += length * stride) {
    for (let start = block; start < block + stride; start++) {
      for (let value = 0; value < length; value++) moved.push(table[start + value * stride]);
    }
  }
  return moved;
}

/** Of the table's rows of `length` numbers, the one whose sum is furthest from 1. */
export function leastNormalisedRow(table: readonly number[], length: number): { row: number; sum: number } {
  let worst = { row: 0, sum: 1 };
  for (let start = 0; start < table.length; start += length) {
    let sum = 0;
    for (let i = start; i < start + length; i++) sum += table[i];
    if (Math.abs(sum - 1) > Math.abs(worst.sum - 1)) worst = { row: start / length, sum };
  }
  return worst;
}

/** Whether every row of `length` numbers adds up to 1 within the tolerance. */
export function isConditional(table: readonly number[], length: number, tolerance: number): boolean {
  return Math.abs(leastNormalisedRow(table, length).sum - 1) <= tolerance;
}

/** Printed probabilities are rounded, but a row that is further than this from 1 is a slip or a transposed table. */
export const ROUNDING = 0.05;
/** Rescaling rows that are this close to 1 changes no answer. */
const EXACT = 1e-12;

/** The distribution of `child`, which has `length` values and runs fastest, to be used as printed. */
export function conditionalFactor(over: string, child: string, table: number[], length: number): FactorDeclaration {
  return isConditional(table, length, EXACT) ? { over, child, table } : { over, child, rounded: true, table };
}
