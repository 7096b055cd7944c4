import { Buckets } from "@liftpgm/core";

type Keys = Float64Array | Int32Array;

/** Runs up to this long are sorted by insertion. */
const SHORT = 24;

function sortRun(keys: Keys, order: Int32Array, from: number, to: number): void {
  if (to - from > SHORT) {
    order.subarray(from, to).sort((a, b) => keys[a] - keys[b] || a - b);
    return;
  }
  for (let i = from + 1; i < to; i++) {
    const index = order[i];
    let at = i;
    for (; at > from && keys[order[at - 1]] > keys[index]; at--) order[at] = order[at - 1];
    order[at] = index;
  }
}

/** The indices of finite keys in ascending order, stably. Linear in time for keys that are spread about evenly. */
export function orderBy(keys: Keys): Int32Array {
  let [least, most] = [Infinity, -Infinity];
  for (let i = 0; i < keys.length; i++) {
    if (keys[i] < least) least = keys[i];
    if (keys[i] > most) most = keys[i];
  }
  const scale = (keys.length - 1) / (most - least);
  const buckets = new Int32Array(keys.length);
  if (Number.isFinite(scale)) for (let i = 0; i < keys.length; i++) buckets[i] = (keys[i] - least) * scale;
  const { starts: bounds, items: order } = new Buckets(buckets, keys.length);
  for (let bucket = 0; bucket < keys.length; bucket++) sortRun(keys, order, bounds[bucket], bounds[bucket + 1]);
  return order;
}

export function ascends(integers: Int32Array): boolean {
  for (let i = 1; i < integers.length; i++) if (integers[i] < integers[i - 1]) return false;
  return true;
}

/** The first index from `from` to `to` at which ascending `numbers` exceed `x`. */
export function indexAfter(numbers: Keys, from: number, to: number, x: number): number {
  let [low, high] = [from, to];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numbers[middle] <= x) low = middle + 1;
    else high = middle;
  }
  return low;
}
