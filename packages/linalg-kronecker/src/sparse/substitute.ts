import type { Storage } from "./storage";

/** x = L⁻¹·x, in the order of elimination. A zero pivot gives 0. */
export function forward({ layout, factor: { data } }: Storage, x: Float64Array): void {
  const { first, offsets, rows, belowStart, belowEnd, panels } = layout;
  for (let s = 0; s < panels; s++) {
    const j = first[s];
    const width = first[s + 1] - j;
    let at = offsets[s] | 0;
    for (let k = 0; k < width; k++, at += width) {
      x[j + k] = data[at + k] === 0 ? 0 : (x[j + k] - dot(data, at, x, j, k)) / data[at + k];
    }
    for (let p = belowStart[s]; p < belowEnd[s]; p++, at += width) {
      x[rows[p]] -= width === 1 ? data[at] * x[j] : dot(data, at, x, j, width);
    }
  }
}

/** x = L⁻ᵀ·x, likewise. */
export function backward({ layout, factor: { data } }: Storage, x: Float64Array): void {
  const { first, offsets, rows, belowStart, belowEnd, panels } = layout;
  for (let s = panels - 1; s >= 0; s--) {
    const j = first[s];
    const width = first[s + 1] - j;
    let at = (offsets[s + 1] | 0) - width;
    for (let p = belowEnd[s] - 1; p >= belowStart[s]; p--, at -= width) {
      if (width === 1) x[j] -= data[at] * x[rows[p]];
      else subtract(data, at, x, j, width, x[rows[p]]);
    }
    for (let k = width - 1; k >= 0; k--, at -= width) {
      x[j + k] = data[at + k] === 0 ? 0 : x[j + k] / data[at + k];
      subtract(data, at, x, j, k, x[j + k]);
    }
  }
}

function dot(data: Float64Array, at: number, x: Float64Array, j: number, count: number): number {
  let sum = 0;
  for (let k = 0; k < count; k++) sum += data[at + k] * x[j + k];
  return sum;
}

function subtract(data: Float64Array, at: number, x: Float64Array, j: number, count: number, times: number): void {
  for (let k = 0; k < count; k++) x[j + k] -= data[at + k] * times;
}
