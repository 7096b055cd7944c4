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

/** Whether every row of `length` numbers adds up to 1, by default so closely that renormalising changes no answer. */
export function isConditional(table: readonly number[], length: number, tolerance = 1e-12): boolean {
  return Math.abs(leastNormalisedRow(table, length).sum - 1) <= tolerance;
}
