import { factorPanel } from "../dense/cholesky";
import { accumulate } from "../dense/multiply";
import { subtractScattered } from "./scattered";
import { panelIn, type Storage } from "./storage";

/**
 * Turns the matrix in `storage.factor` into its Cholesky factor, panel by panel, each updating the later ones.
 * Returns the columns whose pivot was at most `tolerance` times their entry of `diagonal`; they become zero.
 */
export function factorise(storage: Storage, diagonal: Float64Array, tolerance: number): number[] {
  const { first, panels } = storage.layout;
  const dependent: number[] = [];
  for (let s = 0; s < panels; s++) {
    const j = first[s];
    if (first[s + 1] - j === 1) {
      if (!eliminateColumn(storage, s, tolerance * diagonal[j])) dependent.push(j);
    } else {
      for (const k of eliminatePanel(storage, s, diagonal.subarray(j), tolerance)) dependent.push(j + k);
    }
  }
  return dependent;
}

function eliminateColumn({ layout, factor: { data }, bases }: Storage, s: number, noise: number): boolean {
  const { rows } = layout;
  const start = layout.belowStart[s];
  const end = layout.belowEnd[s];
  const top = layout.offsets[s] | 0;
  // The value of `rows[p]` is `data[shift + p]`.
  const shift = top + 1 - start;
  const positive = data[top] > noise && data[top] > 0;
  data[top] = positive ? Math.sqrt(data[top]) : 0;
  const scale = positive ? 1 / data[top] : 0;
  for (let p = start; p < end; p++) data[shift + p] *= scale;
  for (let from = start, to = start; from < end; from = to) {
    to = layout.locate(from, end, bases);
    for (let p = from; p < end; p++) {
      subtractScattered(data, bases[p - from], data, shift, rows, from, Math.min(p + 1, to), data[shift + p]);
    }
  }
  return positive;
}

function eliminatePanel(storage: Storage, s: number, diagonal: Float64Array, tolerance: number): readonly number[] {
  const { layout, factor, square, bases } = storage;
  const { below, whole } = panelIn(factor, layout, s);
  const { dependent } = factorPanel(whole, diagonal, tolerance);
  accumulate(square.view(0, below.rows, below.rows), below, below.t, 1, 0, true);
  const { rows } = layout;
  const { data } = factor;
  const update = square.data;
  const start = layout.belowStart[s];
  const end = layout.belowEnd[s];
  for (let from = start, to = start; from < end; from = to) {
    to = layout.locate(from, end, bases);
    for (let p = from; p < end; p++) {
      const shift = (p - start) * below.rows - start;
      subtractScattered(data, bases[p - from], update, shift, rows, from, Math.min(p + 1, to), 1);
    }
  }
  return dependent;
}
