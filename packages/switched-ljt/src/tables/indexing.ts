export function productOf(numbers: readonly number[]): number {
  let product = 1;
  for (const number of numbers) product *= number;
  return product;
}

/** The step of each axis in a flat table whose last axis runs fastest. */
export function stridesOf(sizes: readonly number[]): number[] {
  const strides = sizes.slice();
  for (let axis = sizes.length - 1, stride = 1; axis >= 0; stride *= sizes[axis--]) strides[axis] = stride;
  return strides;
}

/** The strides, along `length` joint axes, of a table whose own axis i is joint axis `positions[i]`. */
export function stridesAlong(length: number, positions: readonly number[], sizes: readonly number[]): number[] {
  const strides: number[] = [];
  for (let axis = 0; axis < length; axis++) strides.push(0);
  for (let own = sizes.length - 1, stride = 1; own >= 0; stride *= sizes[own--]) strides[positions[own]] += stride;
  return strides;
}

/** For each entry of a table with these axes, `start` + Σ value · stride. Fills the beginning of `out`. */
export function indexMap(
  sizes: readonly number[],
  strides: readonly number[],
  start = 0,
  out: Int32Array = new Int32Array(productOf(sizes)),
): Int32Array {
  out[0] = start;
  for (let axis = sizes.length - 1, filled = 1; axis >= 0; filled *= sizes[axis--]) {
    const stride = strides[axis];
    const end = filled * sizes[axis];
    for (let i = filled; i < end; i++) out[i] = out[i - filled] + stride;
  }
  return out;
}
