/** Numbers the distinct rows of integer columns in order of first appearance, and finds them again. */
export class TupleIndex {
  /** How many rows are distinct. */
  readonly distinct: number;
  /** Open addressing, holding row + 1. Absent where the rows ascend strictly, which a search can use as they are. */
  private readonly slots?: Int32Array;
  /** Each row's number. Absent while every row is distinct. */
  private numbers?: Int32Array;

  constructor(
    private readonly columns: readonly Int32Array[],
    private readonly rows: number,
  ) {
    this.distinct = rows;
    if (this.ascends()) return;
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * rows + 1)));
    const tuple = new Int32Array(columns.length);
    this.slots = slots;
    let distinct = 0;
    for (let row = 0; row < rows; row++) {
      for (let c = 0; c < tuple.length; c++) tuple[c] = columns[c][row];
      const slot = this.slotOf(slots, tuple);
      if (slots[slot] === 0) {
        slots[slot] = row + 1;
        if (this.numbers) this.numbers[row] = distinct;
        distinct++;
      } else {
        this.numbers ??= ascending(rows);
        this.numbers[row] = this.numbers[slots[slot] - 1];
      }
    }
    this.distinct = distinct;
  }

  /** Each row's number, from 0 to `distinct` - 1. */
  get ids(): Int32Array {
    this.numbers ??= ascending(this.rows);
    return this.numbers;
  }

  /** The first row that equals `tuple`, or -1. */
  find(tuple: ArrayLike<number>): number {
    if (this.slots) return this.slots[this.slotOf(this.slots, tuple)] - 1;
    for (let low = 0, high = this.rows; low < high;) {
      const middle = (low + high) >>> 1;
      const order = this.compare(middle, tuple);
      if (order === 0) return middle;
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return -1;
  }

  private ascends(): boolean {
    const { columns, rows } = this;
    for (let row = 1; row < rows; row++) {
      let order = 0;
      for (let c = 0; order === 0 && c < columns.length; c++) order = columns[c][row] - columns[c][row - 1];
      if (order <= 0) return false;
    }
    return true;
  }

  private compare(row: number, tuple: ArrayLike<number>): number {
    let order = 0;
    for (let c = 0; order === 0 && c < this.columns.length; c++) order = this.columns[c][row] - tuple[c];
    return order;
  }

  private slotOf(slots: Int32Array, tuple: ArrayLike<number>): number {
    let hash = 0;
    for (let c = 0; c < this.columns.length; c++) {
      hash = Math.imul(hash ^ tuple[c], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const mask = slots.length - 1;
    let slot = hash & mask;
    while (slots[slot] !== 0 && this.compare(slots[slot] - 1, tuple) !== 0) slot = (slot + 1) & mask;
    return slot;
  }
}

/** 0, 1, …, length - 1. */
export function ascending(length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

/**
 * Numbers the distinct rows of `columns` in order of first appearance. `sizes[c]` is above every entry of column c,
 * and none is negative. Where the sizes' product is small this needs no hashing.
 */
export function groupRows(
  columns: readonly Int32Array[],
  sizes: readonly number[],
  rows: number,
): { readonly ids: Int32Array; readonly count: number } {
  const product = sizes.reduce((a, b) => a * b, 1);
  if (product > 4 * rows) {
    const index = new TupleIndex(columns, rows);
    return { ids: index.ids, count: index.distinct };
  }
  const ids = new Int32Array(rows);
  columns.forEach((column, c) => {
    const size = sizes[c];
    for (let row = 0; row < rows; row++) ids[row] = ids[row] * size + column[row];
  });
  const numberOfKey = new Int32Array(product);
  let count = 0;
  for (let row = 0; row < rows; row++) {
    const key = ids[row];
    if (numberOfKey[key] === 0) numberOfKey[key] = ++count;
    ids[row] = numberOfKey[key] - 1;
  }
  return { ids, count };
}

/** `array[rows[0]], array[rows[1]], …` */
export function pick<T extends Int32Array | Float64Array>(array: T, rows: Int32Array): T {
  const picked = new (array.constructor as new (length: number) => T)(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = array[rows[i]];
  return picked;
}

/** The arrays end to end. A single one is returned as it is. */
export function join<T extends Int32Array | Float64Array>(arrays: readonly T[], Type: new (length: number) => T): T {
  if (arrays.length === 1) return arrays[0];
  const joined = new Type(arrays.reduce((length, array) => length + array.length, 0));
  let offset = 0;
  for (const array of arrays) {
    joined.set(array, offset);
    offset += array.length;
  }
  return joined;
}
