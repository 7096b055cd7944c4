/** The positions of `keys`, which lie from 0 to below `count`, sorted by key and stably. O(keys + count). */
export class Buckets {
  /** Where each key's positions begin in `items`, with the total at the end. */
  readonly starts: Int32Array;
  readonly items: Int32Array;

  constructor(keys: Int32Array, count: number) {
    const starts = new Int32Array(count + 2);
    const items = new Int32Array(keys.length);
    for (let i = 0; i < keys.length; i++) starts[keys[i] + 2]++;
    for (let key = 0; key < count; key++) starts[key + 2] += starts[key + 1];
    for (let i = 0; i < keys.length; i++) items[starts[keys[i] + 1]++] = i;
    this.starts = starts.subarray(0, count + 1);
    this.items = items;
  }

  of(key: number): Int32Array {
    return this.items.subarray(this.starts[key], this.starts[key + 1]);
  }
}
