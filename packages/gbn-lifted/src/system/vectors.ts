/** Over the length of `a`. */
export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** `target += factor · source`, over the length of `target`. */
export function addScaled(target: Float64Array, factor: number, source: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
}

export function isZero(vector: Float64Array): boolean {
  for (let i = 0; i < vector.length; i++) if (vector[i] !== 0) return false;
  return true;
}

/** A sum below this share of its terms is rounding. */
const CANCELLED = 1e-13;

/** Sets to 0 the sums that are only rounding, given those of their terms' absolute values. */
export function flushCancelled(sums: Float64Array, magnitudes: Float64Array): void {
  for (let i = 0; i < sums.length; i++) if (Math.abs(sums[i]) < CANCELLED * magnitudes[i]) sums[i] = 0;
}
