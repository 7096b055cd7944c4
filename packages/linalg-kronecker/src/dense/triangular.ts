import { ShapeError } from "../errors";
import { type Dense, mirrorLower, requireSquare, shapeOf } from "./dense";
import { accumulate } from "./multiply";
import { WORTH_COPYING, withRoom } from "./workspace";

/**
 * b = l⁻¹·b, reading only the lower triangle of `l`. A zero pivot gives a row of zeros.
 * Where the right-hand sides are the rows of x, pass `x.t`.
 */
export function solveLower(l: Dense, b: Dense): void {
  requireSystem(l, b);
  const resident = l.memory !== undefined && l.memory === b.memory;
  const few = b.columns < 3 && !(resident && l.rows > 64);
  if (few || (!resident && l.rows * l.rows * b.columns < 2 * WORTH_COPYING)) substitute(l, b, 0, l.rows);
  else if (resident && (b.columnStride === 1 || b.rowStride === 1)) solveRows(l, b, 0, l.rows);
  else solveCopies(l, b);
}

/** b = u⁻¹·b, reading only the upper triangle of `u`. For a Cholesky factor L, pass `L.t`. */
export function solveUpper(u: Dense, b: Dense): void {
  requireSystem(u, b);
  // Read backwards, an upper triangle is a lower one.
  const last = u.rows - 1;
  solveLower(
    u.view(u.index(last, last), u.rows, u.rows, -u.rowStride, -u.columnStride),
    b.view(b.index(last, 0), b.rows, b.columns, -b.rowStride, b.columnStride),
  );
}

/** b = (L·Lᵀ)⁻¹·b for a Cholesky factor L. */
export function solveCholesky(factor: Dense, b: Dense): void {
  solveLower(factor, b);
  solveUpper(factor.t, b);
}

function requireSystem(triangle: Dense, b: Dense): void {
  requireSquare(triangle);
  if (b.rows !== triangle.rows) throw new ShapeError(`can't solve ${shapeOf(triangle)} for ${shapeOf(b)}`);
}

function solveCopies(l: Dense, b: Dense): void {
  withRoom({ triangle: [l.rows, l.rows], sides: [b.rows, b.columns] }, ({ triangle, sides }) => {
    solveRows(triangle.copyFrom(l), sides.copyFrom(b), 0, l.rows);
    b.copyFrom(sides);
  });
}

function solveRows(l: Dense, b: Dense, from: number, to: number): void {
  if (to - from < 4 || (b.columns < 3 && to - from <= 16)) substitute(l, b, from, to);
  else if (to - from === 4) substituteFour(l, b, from);
  else {
    const middle = from + (((to - from + 7) >> 3) << 2);
    solveRows(l, b, from, middle);
    const solved = b.block(from, 0, middle - from, b.columns);
    const rest = b.block(middle, 0, to - middle, b.columns);
    accumulate(rest, l.block(middle, from, to - middle, middle - from), solved, -1, 1, false);
    solveRows(l, b, middle, to);
  }
}

function reciprocal(pivot: number): number {
  return pivot === 0 ? 0 : 1 / pivot;
}

/** Plain forward substitution on rows `from` to `to`, walking `l` in the direction in which it is stored. */
function substitute(l: Dense, b: Dense, from: number, to: number): void {
  const { data: triangle, rowStride: down, columnStride: across } = l;
  const { data, rowStride: step } = b;
  const byRows = Math.abs(across) <= Math.abs(down);
  for (let j = 0; j < b.columns; j++) {
    const first = b.index(from, j);
    for (let i = from, at = first; i < to; i++, at += step) {
      const pivot = l.index(i, i);
      let x = data[at];
      if (byRows)
        for (let p = l.index(i, from), q = first; p !== pivot; p += across, q += step) x -= triangle[p] * data[q];
      x *= reciprocal(triangle[pivot]);
      data[at] = x;
      if (!byRows)
        for (let k = i + 1, p = pivot + down, q = at + step; k < to; k++, p += down, q += step)
          data[q] -= triangle[p] * x;
    }
  }
}

function substituteFour(l: Dense, b: Dense, i: number): void {
  const { data: triangle, rowStride: down, columnStride: across } = l;
  const r0 = l.index(i, i);
  const r1 = r0 + down;
  const r2 = r1 + down;
  const r3 = r2 + down;
  const s0 = reciprocal(triangle[r0]);
  const l10 = triangle[r1];
  const s1 = reciprocal(triangle[r1 + across]);
  const l20 = triangle[r2];
  const l21 = triangle[r2 + across];
  const s2 = reciprocal(triangle[r2 + 2 * across]);
  const l30 = triangle[r3];
  const l31 = triangle[r3 + across];
  const l32 = triangle[r3 + 2 * across];
  const s3 = reciprocal(triangle[r3 + 3 * across]);
  const { data, columns, rowStride, columnStride } = b;
  for (let j = 0, b0 = b.index(i, 0); j < columns; j++, b0 += columnStride) {
    const b1 = b0 + rowStride;
    const b2 = b1 + rowStride;
    const b3 = b2 + rowStride;
    const x0 = data[b0] * s0;
    const x1 = (data[b1] - l10 * x0) * s1;
    const x2 = (data[b2] - l20 * x0 - l21 * x1) * s2;
    data[b3] = (data[b3] - l30 * x0 - l31 * x1 - l32 * x2) * s3;
    data[b0] = x0;
    data[b1] = x1;
    data[b2] = x2;
  }
}

/** out = l⁻¹ for a lower triangle, in n³/3 operations. `out` must not overlap `l`. */
export function invertLower(out: Dense, l: Dense): void {
  inKernelMemory(out, l, lowerInverse);
}

/** out = (L·Lᵀ)⁻¹ for a Cholesky factor L, in 2n³/3 operations. Dependent rows give zeros. No overlap. */
export function invertCholesky(out: Dense, factor: Dense): void {
  inKernelMemory(out, factor, choleskyInverse);
}

function inKernelMemory(out: Dense, l: Dense, invert: (out: Dense, l: Dense) => void): void {
  requireSquare(out);
  requireSystem(l, out);
  const size = l.rows;
  if ((l.memory !== undefined && l.memory === out.memory) || size ** 3 < WORTH_COPYING) invert(out, l);
  else {
    withRoom({ inverse: [size, size], triangle: [size, size] }, ({ inverse, triangle }) => {
      invert(inverse, triangle.copyFrom(l));
      out.copyFrom(inverse);
    });
  }
}

/** Columns that are solved together: the zeros above each such band are skipped. */
function bandWidth(size: number): number {
  return size > 400 ? 64 : 16;
}

function lowerInverse(out: Dense, l: Dense): void {
  const size = l.rows;
  out.fill(0);
  for (let i = 0; i < size; i++) out.set(i, i, 1);
  for (let j = 0, band = bandWidth(size); j < size; j += band) {
    solveLower(l.block(j, j, size - j, size - j), out.block(j, j, size - j, Math.min(band, size - j)));
  }
}

function choleskyInverse(out: Dense, l: Dense): void {
  const size = l.rows;
  lowerInverse(out, l);
  // Back substitution finds a band's rows from the diagonal down without needing those above.
  for (let j = 0, band = bandWidth(size); j < size; j += band) {
    solveUpper(l.block(j, j, size - j, size - j).t, out.block(j, j, size - j, Math.min(band, size - j)));
  }
  mirrorLower(out);
}
