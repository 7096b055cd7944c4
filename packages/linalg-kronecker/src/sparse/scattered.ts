// The innermost loops, over the rows `rows[from]` up to `to`. Row `rows[q]` has a place in another panel, at
// `base + rows[q]`, and one in a column or a row of its own, at `shift + q`. As functions this small they are
// compiled within the first factorisation.

/** other −= times·own. */
export function subtractScattered(
  other: Float64Array,
  base: number,
  own: Float64Array,
  shift: number,
  rows: Int32Array,
  from: number,
  to: number,
  times: number,
): void {
  for (let q = from; q < to; q++) other[(base + rows[q]) | 0] -= times * own[(shift + q) | 0];
}

/** own = other. */
export function gatherScattered(
  other: Float64Array,
  base: number,
  own: Float64Array,
  shift: number,
  rows: Int32Array,
  from: number,
  to: number,
): void {
  for (let q = from; q < to; q++) own[(shift + q) | 0] = other[(base + rows[q]) | 0];
}

/** Returns other·own. */
export function dotScattered(
  other: Float64Array,
  base: number,
  own: Float64Array,
  shift: number,
  rows: Int32Array,
  from: number,
  to: number,
): number {
  let sum = 0;
  for (let q = from; q < to; q++) sum += other[(base + rows[q]) | 0] * own[(shift + q) | 0];
  return sum;
}

/** A row of a symmetric matrix is a column too: returns other·own, and adds times·other to `other` at own's places. */
export function multiplyBothWays(
  other: Float64Array,
  base: number,
  own: Float64Array,
  shift: number,
  rows: Int32Array,
  from: number,
  to: number,
  times: number,
): number {
  let sum = 0;
  for (let q = from; q < to; q++) {
    const entry = other[(base + rows[q]) | 0];
    const at = (shift + q) | 0;
    sum += entry * own[at];
    other[at] += entry * times;
  }
  return sum;
}
