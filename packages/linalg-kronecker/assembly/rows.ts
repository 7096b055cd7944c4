// AssemblyScript: SIMD routines on the rows of a matrix, which src/dense/rows.ts documents.
// Addresses, widths and strides are in bytes.
import { strip } from "./tile";

function multiplyAdd(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

function addTo(at: i32, value: v128): void {
  v128.store(at, f64x2.add(v128.load(at), value));
}

function listed(list: i32, i: i32): i32 {
  return <i32>load<f64>(list + 8 * i);
}

export function centreRows(count: i32, width: i32, out: i32, stride: i32, rows: i32, list: i32, centre: i32): void {
  for (let i = 0; i < count; i++, out += stride) {
    const row = rows + width * listed(list, i);
    for (let j = 0; j < width; j += 32) {
      const left = f64x2.sub(v128.load(row + j), v128.load(centre + j));
      const right = f64x2.sub(v128.load(row + j, 16), v128.load(centre + j, 16));
      v128.store(out + j, v128.and(left, f64x2.eq(left, left)));
      v128.store(out + j, v128.and(right, f64x2.eq(right, right)), 16);
    }
  }
}

export function scaleRows(count: i32, width: i32, out: i32, rows: i32, scales: i32, sums: i32): void {
  for (let i = 0; i < count; i++, out += width, rows += width) {
    const scale = v128.load_splat<f64>(scales + 8 * i);
    for (let j = 0; j < width; j += 32) {
      const left = f64x2.mul(scale, v128.load(rows + j));
      const right = f64x2.mul(scale, v128.load(rows + j, 16));
      v128.store(out + j, left);
      v128.store(out + j, right, 16);
      addTo(sums + j, left);
      addTo(sums + j + 16, right);
    }
  }
}

function subtractFour(out: i32, row: i32, left: v128, right: v128): void {
  v128.store(out, f64x2.sub(v128.load(row), left));
  v128.store(out, f64x2.sub(v128.load(row, 16), right), 16);
}

/** The squared lengths of two rows of four. */
function squaredLengths(at: i32): v128 {
  const first = multiplyAdd(f64x2.mul(v128.load(at), v128.load(at)), v128.load(at, 16), v128.load(at, 16));
  const second = multiplyAdd(f64x2.mul(v128.load(at, 32), v128.load(at, 32)), v128.load(at, 48), v128.load(at, 48));
  return f64x2.add(v128.shuffle<f64>(first, second, 0, 2), v128.shuffle<f64>(first, second, 1, 3));
}

export function scoreRows(
  count: i32,
  width: i32,
  scores: i32,
  rows: i32,
  centre: i32,
  triangle: i32,
  peak: f64,
  offsets: i32,
  best: i32,
  cut: f64,
  scratch: i32,
): void {
  const cuts = f64x2.splat(cut);
  const peaks = f64x2.splat(peak);
  const block = scratch + 4 * width;
  for (let at = 0; at < 8 * count; at += 32, rows += 4 * width) {
    let front = f64x2.add(peaks, v128.load(offsets + at));
    let back = f64x2.add(peaks, v128.load(offsets + at, 16));
    for (let j = 0; j < width; j += 32) {
      const left = v128.load(centre + j);
      const right = v128.load(centre + j, 16);
      inline.always(subtractFour(scratch + j, rows + j, left, right));
      inline.always(subtractFour(scratch + width + j, rows + width + j, left, right));
      inline.always(subtractFour(scratch + 2 * width + j, rows + 2 * width + j, left, right));
      inline.always(subtractFour(scratch + 3 * width + j, rows + 3 * width + j, left, right));
      inline.always(strip(4, 4, (j >> 3) + 4, Math.SQRT1_2, 0, scratch, width, 8, triangle + j, width, 0, block, 32));
      front = f64x2.sub(front, inline.always(squaredLengths(block)));
      back = f64x2.sub(back, inline.always(squaredLengths(block + 64)));
      if (j === 0 || j + 32 === width) continue;
      const frontTrails = f64x2.lt(front, f64x2.sub(v128.load(best + at), cuts));
      const backTrails = f64x2.lt(back, f64x2.sub(v128.load(best + at, 16), cuts));
      if (i64x2.all_true(v128.and(frontTrails, backTrails))) break;
    }
    v128.store(scores + at, front);
    v128.store(scores + at, back, 16);
    v128.store(best + at, f64x2.pmax(v128.load(best + at), front));
    v128.store(best + at, f64x2.pmax(v128.load(best + at, 16), back), 16);
  }
}

/** 1.5·2⁵²: adding it rounds to a whole number, which the low bits then hold. */
const ROUNDER: f64 = 6755399441055744;
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

function line(constant: f64, slope: f64, x: v128): v128 {
  return multiplyAdd(f64x2.splat(constant), f64x2.splat(slope), x);
}

/** With x = n·ln 2 + r and |r| ≤ ln 2 / 2, exp x = 2ⁿ·exp r, and 14 terms of the series are exact to rounding. */
export function exponentiate(count: i32, scores: i32, best: i32, cut: f64, totals: i32): void {
  for (let at = 0; at < 8 * count; at += 16) {
    const x = f64x2.sub(v128.load(scores + at), v128.load(best + at));
    const rounded = line(ROUNDER, Math.LOG2E, x);
    const n = f64x2.sub(rounded, f64x2.splat(ROUNDER));
    const r = multiplyAdd(multiplyAdd(x, n, f64x2.splat(-LN2_HIGH)), n, f64x2.splat(-LN2_LOW));
    const r2 = f64x2.mul(r, r);
    const r4 = f64x2.mul(r2, r2);
    let sum = multiplyAdd(line(1.0 / 40320, 1.0 / 362880, r), line(1.0 / 3628800, 1.0 / 39916800, r), r2);
    sum = multiplyAdd(sum, line(1.0 / 479001600, 1.0 / 6227020800, r), r4);
    sum = multiplyAdd(multiplyAdd(line(1.0 / 24, 1.0 / 120, r), line(1.0 / 720, 1.0 / 5040, r), r2), sum, r4);
    sum = multiplyAdd(multiplyAdd(line(1, 1, r), line(1.0 / 2, 1.0 / 6, r), r2), sum, r4);
    const weight = v128.and(i64x2.add(sum, i64x2.shl(rounded, 52)), f64x2.ge(x, f64x2.splat(-cut)));
    v128.store(scores + at, weight);
    addTo(totals + at, weight);
  }
}

export function addMoments(
  count: i32,
  width: i32,
  list: i32,
  weights: i32,
  centre: i32,
  deviations: i32,
  deviationStride: i32,
  variances: i32,
  varianceStride: i32,
  totals: i32,
  means: i32,
  squares: i32,
): void {
  for (let i = 0; i < count; i++, deviations += deviationStride, variances += varianceStride) {
    const row = listed(list, i);
    const weight = v128.load_splat<f64>(weights + 8 * i);
    const before = v128.load_splat<f64>(totals + 8 * row);
    const after = f64x2.add(before, weight);
    v128.store_lane<f64>(totals + 8 * row, after, 0);
    const oldShare = f64x2.div(before, after);
    const newShare = f64x2.div(weight, after);
    for (let j = 0, at = row * width; j < width; j += 16, at += 16) {
      const own = f64x2.add(v128.load(centre + j), v128.load(deviations + j));
      const running = v128.load(means + at);
      const gap = f64x2.sub(own, running);
      v128.store(means + at, multiplyAdd(f64x2.mul(running, oldShare), own, newShare));
      addTo(squares + at, f64x2.mul(weight, multiplyAdd(v128.load(variances + j), f64x2.mul(gap, oldShare), gap)));
    }
  }
}
