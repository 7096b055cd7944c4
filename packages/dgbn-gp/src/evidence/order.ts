type Keys = Float64Array | Int32Array;

/** Runs up to this long are sorted by insertion. */
const SHORT = 24;

export function countingUp(length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

/** Where each group begins once items are ordered by group, with the total at the end. */
export function groupBounds(groups: Int32Array, count: number): Int32Array {
  const bounds = new Int32Array(count + 1);
  for (let i = 0; i < groups.length; i++) bounds[groups[i] + 1]++;
  for (let group = 0; group < count; group++) bounds[group + 1] += bounds[group];
  return bounds;
}

/** The items' indices in order of group, keeping their order within each. */
export function orderByGroup(groups: Int32Array, bounds: Int32Array): Int32Array {
  const next = bounds.slice();
  const order = new Int32Array(groups.length);
  for (let i = 0; i < groups.length; i++) order[next[groups[i]]++] = i;
  return order;
}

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
  const bounds = groupBounds(buckets, keys.length);
  const order = orderByGroup(buckets, bounds);
  for (let bucket = 0; bucket < keys.length; bucket++) sortRun(keys, order, bounds[bucket], bounds[bucket + 1]);
  return order;
}

export function pickNumbers(numbers: Float64Array, order: Int32Array): Float64Array {
  const picked = new Float64Array(order.length);
  for (let i = 0; i < order.length; i++) picked[i] = numbers[order[i]];
  return picked;
}

export function pickIntegers(integers: Int32Array, order: Int32Array): Int32Array {
  const picked = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) picked[i] = integers[order[i]];
  return picked;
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
