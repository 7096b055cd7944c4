import { mirrorLower } from "../dense/dense";
import { accumulate } from "../dense/multiply";
import { invertCholesky, solveUpper } from "../dense/triangular";
import { gatherScattered, multiplyBothWays } from "./scattered";
import { panelIn, type Storage } from "./storage";

/**
 * Fills `storage.inverse` with the entries of Z = (L·Lᵀ)⁻¹ on the factor's pattern, from the last panel to the first
 * (Takahashi's equations). For a panel with square T and rows B below it, and Y = B·T⁻¹:
 * Z[below, panel] = −Z[below, below]·Y and Z[panel, panel] = (T·Tᵀ)⁻¹ − Yᵀ·Z[below, panel].
 */
export function invertSelected(storage: Storage): void {
  const { first, panels } = storage.layout;
  for (let s = panels - 1; s >= 0; s--) {
    if (first[s + 1] - first[s] === 1) invertColumn(storage, s);
    else invertPanel(storage, s);
  }
}

function invertColumn({ layout, factor, inverse, bases }: Storage, s: number): void {
  const { rows } = layout;
  const l = factor.data;
  const z = inverse.data;
  const start = layout.belowStart[s];
  const end = layout.belowEnd[s];
  const top = layout.offsets[s] | 0;
  const shift = top + 1 - start;
  for (let p = start; p < end; p++) z[shift + p] = 0;
  for (let from = start, to = start; from < end; from = to) {
    to = layout.locate(from, end, bases);
    for (let p = from; p < end; p++) {
      const base = bases[p - from];
      const x = l[shift + p];
      const diagonal = p < to ? z[base + rows[p]] * x : 0;
      z[shift + p] += diagonal + multiplyBothWays(z, base, l, shift, rows, from, Math.min(p, to), x);
    }
  }
  const scale = l[top] === 0 ? 0 : 1 / l[top];
  let quadratic = 1;
  for (let p = start; p < end; p++) {
    quadratic += z[shift + p] * l[shift + p];
    z[shift + p] *= -scale;
  }
  z[top] = quadratic * scale * scale;
}

function invertPanel({ layout, factor, inverse, square, slab, bases }: Storage, s: number): void {
  const l = panelIn(factor, layout, s);
  const z = panelIn(inverse, layout, s);
  invertCholesky(z.top, l.top);
  const { rows } = layout;
  const start = layout.belowStart[s];
  const end = layout.belowEnd[s];
  if (start === end) return;
  const later = square.view(0, end - start, end - start);
  for (let from = start, to = start; from < end; from = to) {
    to = layout.locate(from, end, bases);
    for (let p = from; p < end; p++) {
      const shift = (p - start) * later.rows - start;
      gatherScattered(inverse.data, bases[p - from], later.data, shift, rows, from, Math.min(p + 1, to));
    }
  }
  mirrorLower(later);
  const y = slab.view(0, l.below.rows, l.below.columns).copyFrom(l.below);
  solveUpper(l.top.t, y.t);
  accumulate(z.below, later, y, -1, 0, false);
  accumulate(z.top, y.t, z.below, -1, 1, true);
}
