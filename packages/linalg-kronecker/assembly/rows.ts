// AssemblyScript: SIMD routines on the rows of a matrix, which src/dense/rows.ts documents.
// Addresses, widths and strides are in bytes.

import { multiplyAdd } from "./multiply-add";

function addTo(at: i32, value: v128): void {
  v128.store(at, f64x2.add(v128.load(at), value));
}

export function listPositive(count: i32, list: i32, out: i32, values: i32, scales: i32): i32 {
  let length = 0;
  for (let i = 0; i < count; i++, values += 8, scales += 8) {
    const value = load<f64>(values) * load<f64>(scales);
    store<i32>(list + 4 * length, i);
    store<f64>(out + 8 * length, value);
    // Counting without a branch, which would be unpredictable.
    length += <i32>(reinterpret<i64>(value) > 0);
  }
  return length;
}

export function centreRows(count: i32, width: i32, out: i32, stride: i32, rows: i32, list: i32, centre: i32): void {
  for (let j = 0; j < width; j += 32, out += 32, rows += 32) {
    const leftCentre = v128.load(centre + j);
    const rightCentre = v128.load(centre + j, 16);
    for (let at = list, to = out, end = list + 4 * count; at < end; at += 4, to += stride) {
      const row = rows + width * load<i32>(at);
      const left = f64x2.sub(v128.load(row), leftCentre);
      const right = f64x2.sub(v128.load(row, 16), rightCentre);
      v128.store(to, v128.and(left, f64x2.eq(left, left)));
      v128.store(to, v128.and(right, f64x2.eq(right, right)), 16);
    }
  }
}

export function scaleRows(count: i32, width: i32, out: i32, rows: i32, scales: i32, sums: i32): void {
  for (let j = 0; j < width; j += 32) {
    let leftSum = f64x2.splat(0);
    let rightSum = leftSum;
    for (let at = scales, from = rows + j, to = out + j; at < scales + 8 * count; at += 8, from += width, to += width) {
      const scale = v128.load_splat<f64>(at);
      const left = f64x2.mul(scale, v128.load(from));
      const right = f64x2.mul(scale, v128.load(from, 16));
      v128.store(to, left);
      v128.store(to, right, 16);
      leftSum = f64x2.add(leftSum, left);
      rightSum = f64x2.add(rightSum, right);
    }
    addTo(sums + j, leftSum);
    addTo(sums + j + 16, rightSum);
  }
}

function addScaled(at: i32, weight: i32, left: v128, right: v128): void {
  const scale = v128.load_splat<f64>(weight);
  v128.store(at, multiplyAdd(v128.load(at), scale, left));
  v128.store(at, multiplyAdd(v128.load(at, 16), scale, right), 16);
}

export function addLines(
  count: i32,
  list: i32,
  weights: i32,
  rows: i32,
  width: i32,
  matrix: i32,
  out: i32,
  outWidth: i32,
): void {
  const intercepts = (width >> 3) * outWidth;
  for (; count > 0; count -= 4, list += 16, weights += 32) {
    // A short group repeats its last row, and adds it once.
    const i0 = load<i32>(list);
    const i1 = load<i32>(list + 4 * min(1, count - 1));
    const i2 = load<i32>(list + 4 * min(2, count - 1));
    const i3 = load<i32>(list + 4 * min(3, count - 1));
    for (let j = 0; j < outWidth; j += 32) {
      const end = matrix + j + intercepts;
      let l0 = v128.load(end);
      let r0 = v128.load(end, 16);
      let l1 = l0;
      let r1 = r0;
      let l2 = l0;
      let r2 = r0;
      let l3 = l0;
      let r3 = r0;
      let p0 = rows + i0 * width;
      let p1 = rows + i1 * width;
      let p2 = rows + i2 * width;
      let p3 = rows + i3 * width;
      for (let q = matrix + j; q !== end; q += outWidth, p0 += 8, p1 += 8, p2 += 8, p3 += 8) {
        const left = v128.load(q);
        const right = v128.load(q, 16);
        let x = v128.load_splat<f64>(p0);
        l0 = multiplyAdd(l0, x, left);
        r0 = multiplyAdd(r0, x, right);
        x = v128.load_splat<f64>(p1);
        l1 = multiplyAdd(l1, x, left);
        r1 = multiplyAdd(r1, x, right);
        x = v128.load_splat<f64>(p2);
        l2 = multiplyAdd(l2, x, left);
        r2 = multiplyAdd(r2, x, right);
        x = v128.load_splat<f64>(p3);
        l3 = multiplyAdd(l3, x, left);
        r3 = multiplyAdd(r3, x, right);
      }
      inline.always(addScaled(out + i0 * outWidth + j, weights, l0, r0));
      if (count > 1) inline.always(addScaled(out + i1 * outWidth + j, weights + 8, l1, r1));
      if (count > 2) inline.always(addScaled(out + i2 * outWidth + j, weights + 16, l2, r2));
      if (count > 3) inline.always(addScaled(out + i3 * outWidth + j, weights + 24, l3, r3));
    }
  }
}

function centred(at: i32, centre: v128): v128 {
  return f64x2.sub(v128.load(at), centre);
}

function sumOfSquares(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.add(multiplyAdd(f64x2.mul(a, a), b, b), multiplyAdd(f64x2.mul(c, c), d, d));
}

/** Lanes hold rows here, unlike in the product's tile, so that the squares add up without leaving the registers. */
export function scoreRows(
  from: i32,
  to: i32,
  width: i32,
  depth: i32,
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
  const minusHalf = f64x2.splat(-0.5);
  rows += from * width;
  for (let at = 8 * from; at < 8 * to; at += 32, rows += 4 * width) {
    let front = f64x2.add(f64x2.splat(peak), v128.load(offsets + at));
    let back = f64x2.add(f64x2.splat(peak), v128.load(offsets + at, 16));
    for (let j = 0, block = scratch; j < depth; j += 32, block += 128) {
      const first = rows + j;
      const second = first + width;
      const third = second + width;
      const fourth = third + width;
      // These four columns, each as the pairs of the front and of the back two rows, meet the triangle's corner first.
      let entries = triangle + j * (width >> 3) + j;
      let mean = v128.load(centre + j);
      let x0 = centred(first, mean);
      let x1 = centred(second, mean);
      let x2 = centred(third, mean);
      let x3 = centred(fourth, mean);
      let f = v128.shuffle<f64>(x0, x1, 0, 2);
      let b = v128.shuffle<f64>(x2, x3, 0, 2);
      v128.store(block, f);
      v128.store(block, b, 16);
      let u = v128.load_splat<f64>(entries);
      let f0 = f64x2.mul(u, f);
      let b0 = f64x2.mul(u, b);
      u = v128.load_splat<f64>(entries, 8);
      let f1 = f64x2.mul(u, f);
      let b1 = f64x2.mul(u, b);
      u = v128.load_splat<f64>(entries, 16);
      let f2 = f64x2.mul(u, f);
      let b2 = f64x2.mul(u, b);
      u = v128.load_splat<f64>(entries, 24);
      let f3 = f64x2.mul(u, f);
      let b3 = f64x2.mul(u, b);
      entries += width;
      f = v128.shuffle<f64>(x0, x1, 1, 3);
      b = v128.shuffle<f64>(x2, x3, 1, 3);
      v128.store(block, f, 32);
      v128.store(block, b, 48);
      u = v128.load_splat<f64>(entries, 8);
      f1 = multiplyAdd(f1, u, f);
      b1 = multiplyAdd(b1, u, b);
      u = v128.load_splat<f64>(entries, 16);
      f2 = multiplyAdd(f2, u, f);
      b2 = multiplyAdd(b2, u, b);
      u = v128.load_splat<f64>(entries, 24);
      f3 = multiplyAdd(f3, u, f);
      b3 = multiplyAdd(b3, u, b);
      entries += width;
      mean = v128.load(centre + j, 16);
      x0 = centred(first + 16, mean);
      x1 = centred(second + 16, mean);
      x2 = centred(third + 16, mean);
      x3 = centred(fourth + 16, mean);
      f = v128.shuffle<f64>(x0, x1, 0, 2);
      b = v128.shuffle<f64>(x2, x3, 0, 2);
      v128.store(block, f, 64);
      v128.store(block, b, 80);
      u = v128.load_splat<f64>(entries, 16);
      f2 = multiplyAdd(f2, u, f);
      b2 = multiplyAdd(b2, u, b);
      u = v128.load_splat<f64>(entries, 24);
      f3 = multiplyAdd(f3, u, f);
      b3 = multiplyAdd(b3, u, b);
      f = v128.shuffle<f64>(x0, x1, 1, 3);
      b = v128.shuffle<f64>(x2, x3, 1, 3);
      v128.store(block, f, 96);
      v128.store(block, b, 112);
      u = v128.load_splat<f64>(entries + width, 24);
      f3 = multiplyAdd(f3, u, f);
      b3 = multiplyAdd(b3, u, b);
      entries = triangle + j;
      for (let column = scratch; column < block; column += 32, entries += width) {
        f = v128.load(column);
        b = v128.load(column, 16);
        u = v128.load_splat<f64>(entries);
        f0 = multiplyAdd(f0, u, f);
        b0 = multiplyAdd(b0, u, b);
        u = v128.load_splat<f64>(entries, 8);
        f1 = multiplyAdd(f1, u, f);
        b1 = multiplyAdd(b1, u, b);
        u = v128.load_splat<f64>(entries, 16);
        f2 = multiplyAdd(f2, u, f);
        b2 = multiplyAdd(b2, u, b);
        u = v128.load_splat<f64>(entries, 24);
        f3 = multiplyAdd(f3, u, f);
        b3 = multiplyAdd(b3, u, b);
      }
      front = multiplyAdd(front, minusHalf, inline.always(sumOfSquares(f0, f1, f2, f3)));
      back = multiplyAdd(back, minusHalf, inline.always(sumOfSquares(b0, b1, b2, b3)));
      if (j === 0 || j + 32 === depth) continue;
      const frontTrails = f64x2.lt(front, f64x2.sub(v128.load(best + at), f64x2.splat(cut)));
      const backTrails = f64x2.lt(back, f64x2.sub(v128.load(best + at, 16), f64x2.splat(cut)));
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

/** Where `exponentiate` keeps its constants, in the kernel's own memory. V8 would build each afresh inside the loop. */
const SERIES: i32 = 0;
const TERMS: i32 = 12;
const OTHERS: i32 = SERIES + 16 * TERMS;

function twoTerms(degree: i32, r: v128): v128 {
  return multiplyAdd(v128.load(SERIES + 16 * degree), v128.load(SERIES + 16 * degree + 16), r);
}

function fourTerms(degree: i32, r: v128, r2: v128): v128 {
  return multiplyAdd(inline.always(twoTerms(degree, r)), inline.always(twoTerms(degree + 2, r)), r2);
}

/** With x = n·ln 2 + r and |r| ≤ ln 2 / 2, exp x = 2ⁿ·exp r, and the series is right to 1e-14. */
export function exponentiate(count: i32, scores: i32, best: i32, cut: f64, totals: i32): void {
  for (let degree = 0, factorial = 1; degree < TERMS; factorial *= ++degree) {
    v128.store(SERIES + 16 * degree, f64x2.splat(1.0 / factorial));
  }
  v128.store(OTHERS, f64x2.splat(ROUNDER));
  v128.store(OTHERS + 16, f64x2.splat(Math.LOG2E));
  v128.store(OTHERS + 32, f64x2.splat(-LN2_HIGH));
  v128.store(OTHERS + 48, f64x2.splat(-LN2_LOW));
  v128.store(OTHERS + 64, f64x2.splat(-cut));
  for (const end = scores + 8 * count; scores < end; scores += 16, best += 16, totals += 16) {
    const x = f64x2.sub(v128.load(scores), v128.load(best));
    const rounder = v128.load(OTHERS);
    const rounded = multiplyAdd(rounder, v128.load(OTHERS + 16), x);
    const n = f64x2.sub(rounded, rounder);
    const r = multiplyAdd(multiplyAdd(x, n, v128.load(OTHERS + 32)), n, v128.load(OTHERS + 48));
    const r2 = f64x2.mul(r, r);
    const r4 = f64x2.mul(r2, r2);
    const high = multiplyAdd(inline.always(fourTerms(4, r, r2)), inline.always(fourTerms(8, r, r2)), r4);
    const sum = multiplyAdd(inline.always(fourTerms(0, r, r2)), high, r4);
    const weight = v128.and(i64x2.add(sum, i64x2.shl(rounded, 52)), f64x2.ge(x, v128.load(OTHERS + 64)));
    v128.store(scores, weight);
    addTo(totals, weight);
  }
}

function addPair(
  mean: i32,
  square: i32,
  own: v128,
  variance: v128,
  weight: v128,
  oldShare: v128,
  newShare: v128,
): void {
  const running = v128.load(mean);
  const gap = f64x2.sub(own, running);
  v128.store(mean, multiplyAdd(f64x2.mul(running, oldShare), own, newShare));
  addTo(square, f64x2.mul(weight, multiplyAdd(variance, f64x2.mul(gap, oldShare), gap)));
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
    const row = load<i32>(list + 4 * i);
    const weight = v128.load_splat<f64>(weights + 8 * i);
    const before = v128.load_splat<f64>(totals + 8 * row);
    const after = f64x2.add(before, weight);
    v128.store_lane<f64>(totals + 8 * row, after, 0);
    const oldShare = f64x2.div(before, after);
    const newShare = f64x2.div(weight, after);
    let mean = means + row * width;
    let square = squares + row * width;
    for (let c = centre, d = deviations, v = variances; c < centre + width; c += 32, d += 32, v += 32) {
      const left = f64x2.add(v128.load(c), v128.load(d));
      const right = f64x2.add(v128.load(c, 16), v128.load(d, 16));
      inline.always(addPair(mean, square, left, v128.load(v), weight, oldShare, newShare));
      inline.always(addPair(mean + 16, square + 16, right, v128.load(v, 16), weight, oldShare, newShare));
      mean += 32;
      square += 32;
    }
  }
}
