/**
 * A number as the unevaluated sum of two doubles, good for 32 digits. Log weights of a population reach n², and
 * the log-likelihood is the small difference of two of them.
 */
export type Wide = readonly [high: number, low: number];

export const ZERO: Wide = [0, 0];

/** Knuth's two-sum. Both must be finite. */
export function add(a: Wide, b: Wide): Wide {
  const high = a[0] + b[0];
  const fromB = high - a[0];
  return [high, a[0] - (high - fromB) + (b[0] - fromB) + a[1] + b[1]];
}

function upperHalf(x: number): number {
  const scaled = (2 ** 27 + 1) * x;
  return scaled - (scaled - x);
}

/** Dekker's product. */
export function times(a: Wide, factor: number): Wide {
  if (factor === 1) return a;
  const high = a[0] * factor;
  const [x, y] = [upperHalf(a[0]), upperHalf(factor)];
  const [dx, dy] = [a[0] - x, factor - y];
  return [high, x * y - high + x * dy + dx * y + dx * dy + a[1] * factor];
}

export function difference(a: Wide, b: Wide): number {
  const [high, low] = add(a, times(b, -1));
  return high + low;
}
