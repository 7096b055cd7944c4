import { type Dense, requireSquare } from "./dense";
import { accumulate } from "./multiply";
import { WORTH_COPYING, withRoom } from "./workspace";

/** What a Cholesky factorisation met on the way. A positive definite matrix has no `dependent` rows. */
export interface Pivots {
  /** Rows whose pivot was not positive, ascending. Each is a combination of earlier rows and has a zero column in L. */
  readonly dependent: readonly number[];
  /** The first row that shows the matrix not to be positive semidefinite (or not finite), or -1. */
  readonly indefinite: number;
}

/** A pivot within this share of its diagonal entry is rounding error. */
export const PIVOT_TOLERANCE: number = 1e-13;

/** One factorisation's state. Pivot j is judged against `diagonal[j]`. */
interface Factorisation {
  readonly diagonal: Float64Array;
  readonly tolerance: number;
  /** The rows from `reach[j]` on are zero in the columns up to j, and stay so. */
  readonly reach: Int32Array | undefined;
  readonly dependent: number[];
  indefinite: number;
}

/** In a smaller matrix, zeros below a band aren't worth looking for. */
const LEAST_BANDED: number = 128;

let savedDiagonal: Float64Array = new Float64Array(0);

/**
 * Overwrites a symmetric matrix, of which it reads the lower triangle, with L such that L·Lᵀ = a. n³/3 operations,
 * or fewer if it is banded.
 * It never throws on the values: a pivot of at most `tolerance` times its diagonal entry is zeroed and reported.
 */
export function cholesky(a: Dense, tolerance: number = PIVOT_TOLERANCE): Pivots {
  requireSquare(a);
  const { data, rows: size, columnStride } = a;
  if (columnStride !== 1 || (a.memory === undefined && size ** 3 > 6 * WORTH_COPYING)) return onCopy(a, tolerance);
  if (savedDiagonal.length < size) savedDiagonal = new Float64Array(2 * size);
  for (let i = 0; i < size; i++) savedDiagonal[i] = a.get(i, i);
  const pivots = factorPanel(a, savedDiagonal, tolerance);
  for (let i = 0; i < size; i++) {
    const end = a.index(i, size);
    if (size - i > 64) data.fill(0, a.index(i, i + 1), end);
    else for (let at = a.index(i, i + 1); at < end; at++) data[at] = 0;
  }
  return pivots;
}

function onCopy(a: Dense, tolerance: number): Pivots {
  return withRoom({ copy: [a.rows, a.rows] }, ({ copy }) => {
    const pivots = cholesky(copy.copyFrom(a), tolerance);
    a.copyFrom(copy);
    return pivots;
  });
}

/** Factors the square top of a tall row-major panel and solves the rows below it. Leaves junk above the diagonal. */
export function factorPanel(panel: Dense, diagonal: Float64Array, tolerance: number): Pivots {
  const reach = panel.rows >= LEAST_BANDED ? reachOf(panel) : undefined;
  const state: Factorisation = { diagonal, tolerance, reach, dependent: [], indefinite: -1 };
  factorColumns(panel, 0, panel.columns, state);
  return { dependent: state.dependent, indefinite: state.indefinite };
}

function reachOf(a: Dense): Int32Array {
  const reach = new Int32Array(a.columns);
  for (let i = 0; i < a.rows; i++) {
    const row = a.index(i, 0);
    let first = 0;
    while (first < Math.min(i, a.columns - 1) && a.data[row + first] === 0) first++;
    reach[first] = i + 1;
  }
  for (let j = 1; j < a.columns; j++) reach[j] = Math.max(reach[j], reach[j - 1]);
  return reach;
}

/** Halves the columns until four are left, so that nearly all the work is in products. */
function factorColumns(a: Dense, from: number, to: number, state: Factorisation): void {
  if (to - from <= 4 || a.memory === undefined) {
    if (to - from !== 4 || !factorFour(a, from, state)) for (let j = from; j < to; j++) factorOne(a, from, j, state);
    return;
  }
  const middle = from + (((to - from + 7) >> 3) << 2);
  factorColumns(a, from, middle, state);
  const { rowStride } = a;
  const { reach } = state;
  const height = (reach ? reach[middle - 1] : a.rows) - middle;
  const width = Math.min(to - middle, height);
  let first = from;
  while (reach && first < middle && reach[first] <= middle) first++;
  const done = a.index(middle, first);
  accumulate(
    a.view(a.index(middle, middle), height, width, rowStride),
    a.view(done, height, middle - first, rowStride),
    a.view(done, middle - first, width, 1, rowStride),
    -1,
    1,
    true,
  );
  factorColumns(a, middle, to, state);
}

/** Column j, to which the columns before `from` have been applied already. */
function factorOne(a: Dense, from: number, j: number, state: Factorisation): void {
  const { data, rows, rowStride } = a;
  const { diagonal, tolerance } = state;
  const width = j - from;
  const top = a.index(j, from);
  let pivot = data[top + width];
  for (let k = 0; k < width; k++) pivot -= data[top + k] * data[top + k];
  const noise = tolerance * diagonal[j];
  const positive = pivot > noise && pivot > 0;
  data[top + width] = positive ? Math.sqrt(pivot) : 0;
  const scale = positive ? 1 / data[top + width] : 0;
  if (!positive) {
    state.dependent.push(j);
    if (!(pivot >= -noise && pivot < Infinity) && state.indefinite < 0) state.indefinite = j;
  }
  for (let i = j + 1, row = top + rowStride; i < rows; i++, row += rowStride) {
    let rest = data[row + width];
    for (let k = 0; k < width; k++) rest -= data[row + k] * data[top + k];
    data[row + width] = rest * scale;
    // What has no variance left can have no covariance left.
    if (!positive && state.indefinite < 0 && i < a.columns && !(rest * rest <= 4 * noise * diagonal[i])) {
      state.indefinite = i;
    }
  }
}

/** Four columns in local variables. Returns false, having changed nothing, unless all four pivots are positive. */
function factorFour(a: Dense, j: number, { diagonal, tolerance, reach }: Factorisation): boolean {
  const { data, rowStride } = a;
  const end = reach ? reach[j + 3] : a.rows;
  const r0 = a.index(j, j);
  const r1 = r0 + rowStride;
  const r2 = r1 + rowStride;
  const r3 = r2 + rowStride;
  const p0 = data[r0];
  const s0 = 1 / Math.sqrt(p0);
  const l10 = data[r1] * s0;
  const l20 = data[r2] * s0;
  const l30 = data[r3] * s0;
  const p1 = data[r1 + 1] - l10 * l10;
  const s1 = 1 / Math.sqrt(p1);
  const l21 = (data[r2 + 1] - l20 * l10) * s1;
  const l31 = (data[r3 + 1] - l30 * l10) * s1;
  const p2 = data[r2 + 2] - l20 * l20 - l21 * l21;
  const s2 = 1 / Math.sqrt(p2);
  const l32 = (data[r3 + 2] - l30 * l20 - l31 * l21) * s2;
  const p3 = data[r3 + 3] - l30 * l30 - l31 * l31 - l32 * l32;
  const s3 = 1 / Math.sqrt(p3);
  const positive =
    p0 > tolerance * diagonal[j] &&
    p1 > tolerance * diagonal[j + 1] &&
    p2 > tolerance * diagonal[j + 2] &&
    p3 > tolerance * diagonal[j + 3] &&
    s0 + s1 + s2 + s3 < Infinity;
  if (!positive) return false;
  data[r0] = Math.sqrt(p0);
  data[r1] = l10;
  data[r1 + 1] = Math.sqrt(p1);
  data[r2] = l20;
  data[r2 + 1] = l21;
  data[r2 + 2] = Math.sqrt(p2);
  data[r3] = l30;
  data[r3 + 1] = l31;
  data[r3 + 2] = l32;
  data[r3 + 3] = Math.sqrt(p3);
  for (let i = j + 4, row = r3 + rowStride; i < end; i++, row += rowStride) {
    const x0 = data[row] * s0;
    const x1 = (data[row + 1] - x0 * l10) * s1;
    const x2 = (data[row + 2] - x0 * l20 - x1 * l21) * s2;
    data[row + 3] = (data[row + 3] - x0 * l30 - x1 * l31 - x2 * l32) * s3;
    data[row] = x0;
    data[row + 1] = x1;
    data[row + 2] = x2;
  }
  return true;
}

/** log det(L·Lᵀ) for a Cholesky factor L, leaving out its zero pivots. */
export function logDeterminant(factor: Dense): number {
  let sum = 0;
  let running = 1;
  for (let i = 0; i < factor.rows; i++) {
    running *= factor.get(i, i) || 1;
    if (running < 1e100 && running > 1e-100) continue;
    sum += Math.log(running);
    running = 1;
  }
  return 2 * (sum + Math.log(running));
}
