import type { Dense } from "../dense/dense";
import { solveLower, solveUpper } from "../dense/triangular";
import { dotScattered, subtractScattered } from "./scattered";
import type { Storage } from "./storage";

/** vector = L⁻¹·vector, in the order of elimination. A zero pivot gives 0. */
export function forward(storage: Storage): void {
  const { first, offsets, rows, belowStart, belowEnd, panels } = storage.layout;
  const { data } = storage.factor;
  const x = storage.vector.data;
  for (let s = 0; s < panels; s++) {
    const j = first[s];
    const width = first[s + 1] - j;
    const end = belowEnd[s];
    let at = (offsets[s] | 0) + width * width;
    if (width === 1) {
      const value = data[at - 1] === 0 ? 0 : x[j] / data[at - 1];
      x[j] = value;
      subtractScattered(x, 0, data, at - belowStart[s], rows, belowStart[s], end, value);
      continue;
    }
    solveLower(squareOf(storage, s, width), storage.vector.view(j, width, 1));
    for (let p = belowStart[s]; p < end; p++) {
      let sum = 0;
      for (let k = j; k < j + width; k++) sum += data[at++] * x[k];
      x[rows[p]] -= sum;
    }
  }
}

/** vector = L⁻ᵀ·vector, likewise. */
export function backward(storage: Storage): void {
  const { first, offsets, rows, belowStart, belowEnd, panels } = storage.layout;
  const { data } = storage.factor;
  const x = storage.vector.data;
  for (let s = panels - 1; s >= 0; s--) {
    const j = first[s];
    const width = first[s + 1] - j;
    const end = belowEnd[s];
    let at = (offsets[s] | 0) + width * width;
    if (width === 1) {
      const pivot = data[at - 1];
      const rest = x[j] - dotScattered(x, 0, data, at - belowStart[s], rows, belowStart[s], end);
      x[j] = pivot === 0 ? 0 : rest / pivot;
      continue;
    }
    for (let p = belowStart[s]; p < end; p++) {
      const value = x[rows[p]];
      for (let k = j; k < j + width; k++) x[k] -= data[at++] * value;
    }
    solveUpper(squareOf(storage, s, width).t, storage.vector.view(j, width, 1));
  }
}

function squareOf({ factor, layout }: Storage, s: number, width: number): Dense {
  return factor.view(layout.offsets[s] | 0, width, width);
}
