// AssemblyScript: SIMD steps on a pass's state, which is a vector x, a vector of peaks and a symmetric matrix S.
// The matrix has a pending change: it stands for S + u wᵀ + w uᵀ, which the next transition applies on its way.
// `scratch` holds u, w and the diagonal of S, then two more vectors and a matrix to work in.

import { bands, paired, scratch, width } from "./room";

export function multiplyAdd(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

function swapped(pair: v128): v128 {
  return v128.shuffle<f64>(pair, pair, 1, 0);
}

export function sumOf(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function gather(first: i32, second: i32): v128 {
  return v128.load_lane<f64>(second, v128.load_zero<f64>(first), 1);
}

/** out = the sum of `count` rows, each times its weight. The weights lie `step` apart. */
export function combine(out: i32, rows: i32, weights: i32, step: i32, count: i32): void {
  const size = width;
  const end = weights + count * step;
  let j = 0;
  for (; j + 64 <= size; j += 64) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = weights, row = rows + j; at < end; at += step, row += size) {
      if (load<i64>(at) === 0) continue;
      const weight = v128.load_splat<f64>(at);
      a = multiplyAdd(a, weight, v128.load(row));
      b = multiplyAdd(b, weight, v128.load(row, 16));
      c = multiplyAdd(c, weight, v128.load(row, 32));
      d = multiplyAdd(d, weight, v128.load(row, 48));
    }
    v128.store(out + j, a);
    v128.store(out + j, b, 16);
    v128.store(out + j, c, 32);
    v128.store(out + j, d, 48);
  }
  for (; j < size; j += 32) {
    let a = f64x2.splat(0);
    let b = a;
    for (let at = weights, row = rows + j; at < end; at += step, row += size) {
      const weight = v128.load_splat<f64>(at);
      a = multiplyAdd(a, weight, v128.load(row));
      b = multiplyAdd(b, weight, v128.load(row, 16));
    }
    v128.store(out + j, a);
    if (j + 16 < size) v128.store(out + j, b, 16);
  }
}

/** out = S x, without the pending change. */
export function times(out: i32, state: i32, x: i32): void {
  inline.always(combine(out, state + 2 * width, x, 8, width >> 3));
}

export function dropChange(): void {
  for (let w = scratch + width, end = w + width; w < end; w += 16) v128.store(w, f64x2.splat(0));
}

/** Applies the pending change now. */
export function settle(state: i32): void {
  const size = width;
  const u = scratch;
  const w = u + size;
  for (let i = 0, at = state + 2 * size; i < size; i += 8) {
    const ui = v128.load_splat<f64>(u + i);
    const wi = v128.load_splat<f64>(w + i);
    for (let j = 0; j < size; j += 16, at += 16) {
      v128.store(at, f64x2.add(v128.load(at), multiplyAdd(f64x2.mul(ui, v128.load(w + j)), wi, v128.load(u + j))));
    }
  }
  dropChange();
}

/**
 * x ← A x + b and S ← A S Aᵀ + Q, with the pending change, which the caller sets anew. A[i, j] is at
 * a + i · down + j · across, and b follows Q.
 */
export function transform(state: i32, a: i32, down: i32, across: i32, q: i32): void {
  if (paired) inline.always(transformTiles(state, a, down, across, q));
  else transformBands(state, a, down, across, q);
}

function transformTiles(state: i32, a: i32, down: i32, across: i32, q: i32): void {
  const size = width;
  const u = scratch;
  const w = u + size;
  // A tile of A times a pair p is straight · p + crossed · swapped(p), lane by lane.
  const straights = u + 3 * size;
  const crosseds = u + 4 * size;
  const matrix = state + 2 * size;
  const drift = q + size * (size >> 3);
  const toNoise = q - matrix;
  for (let i = 0, row = matrix; i < size; i += 16, row += 2 * size, a += 2 * size + 16) {
    const straight = gather(a, a + size + 8);
    const crossed = gather(a + across, a + down);
    v128.store(straights + i, straight);
    v128.store(crosseds + i, crossed);
    const x = v128.load(state + i);
    v128.store(state + i, multiplyAdd(multiplyAdd(v128.load(drift + i), straight, x), crossed, swapped(x)));
    const a00 = v128.load_splat<f64>(a);
    const a01 = v128.load_splat<f64>(a + across);
    const a10 = v128.load_splat<f64>(a + down);
    const a11 = v128.load_splat<f64>(a + size, 8);
    const u0 = v128.load_splat<f64>(u + i);
    const u1 = v128.load_splat<f64>(u + i, 8);
    const w0 = v128.load_splat<f64>(w + i);
    const w1 = v128.load_splat<f64>(w + i, 8);
    for (let j = 0, mirror = matrix + i; ; j += 16, mirror += 2 * size) {
      const top = row + j;
      const bottom = top + size;
      const uj = v128.load(u + j);
      const wj = v128.load(w + j);
      const s0 = multiplyAdd(multiplyAdd(v128.load(top), w0, uj), u0, wj);
      const s1 = multiplyAdd(multiplyAdd(v128.load(bottom), w1, uj), u1, wj);
      const t0 = multiplyAdd(f64x2.mul(a00, s0), a01, s1);
      const t1 = multiplyAdd(f64x2.mul(a10, s0), a11, s1);
      const same = v128.load(straights + j);
      const other = v128.load(crosseds + j);
      const r0 = multiplyAdd(multiplyAdd(v128.load(top + toNoise), same, t0), other, swapped(t0));
      const r1 = multiplyAdd(multiplyAdd(v128.load(bottom + toNoise), same, t1), other, swapped(t1));
      v128.store(mirror, v128.shuffle<f64>(r0, r1, 0, 2));
      v128.store(bottom, r1);
      if (j === i) {
        v128.store(w + size + i, v128.shuffle<f64>(r0, r1, 0, 3));
        break;
      }
      v128.store(top, r0);
      v128.store(mirror + size, v128.shuffle<f64>(r0, r1, 1, 3));
    }
  }
}

/** out = A · rows, where row i of A is 0 outside its band. */
function mixRows(out: i32, rows: i32, a: i32, down: i32, across: i32): void {
  for (let band = bands, end = bands + width; band < end; band += 8, out += width, a += down) {
    const first = load<i32>(band);
    combine(out, rows + first * width, a + first * across, across, load<i32>(band, 4) - first);
  }
}

function transformBands(state: i32, a: i32, down: i32, across: i32, q: i32): void {
  const size = width;
  const count = size >> 3;
  const matrix = state + 2 * size;
  const diagonal = scratch + 2 * size;
  const before = scratch + 3 * size;
  const work = scratch + 5 * size;
  for (let i = 0; i < size; i += 16) v128.store(before + i, v128.load(state + i));
  for (let i = 0; i < count; i++) {
    let sum = load<f64>(q + count * size + 8 * i);
    for (let k = load<i32>(bands + 8 * i), end = load<i32>(bands + 8 * i, 4); k < end; k++) {
      sum += load<f64>(a + i * down + k * across) * load<f64>(before + 8 * k);
    }
    store<f64>(state + 8 * i, sum);
  }
  settle(state);
  mixRows(work, matrix, a, down, across);
  for (let i = 0; i < count; i += 2) {
    for (let from = work + i * size, to = matrix + 8 * i; to < matrix + count * size; from += 16, to += 2 * size) {
      const top = v128.load(from);
      const bottom = v128.load(from + size);
      v128.store(to, v128.shuffle<f64>(top, bottom, 0, 2));
      v128.store(to + size, v128.shuffle<f64>(top, bottom, 1, 3));
    }
  }
  mixRows(work, matrix, a, down, across);
  for (let i = 0; i < count; i += 2) {
    for (let j = 0; j <= i; j += 2) {
      const tile = i * size + 8 * j;
      const mirror = matrix + j * size + 8 * i;
      const r0 = f64x2.add(v128.load(work + tile), v128.load(q + tile));
      const r1 = f64x2.add(v128.load(work + tile + size), v128.load(q + tile + size));
      v128.store(matrix + tile, r0);
      v128.store(mirror + size, v128.shuffle<f64>(r0, r1, 1, 3));
      v128.store(mirror, v128.shuffle<f64>(r0, r1, 0, 2));
      v128.store(matrix + tile + size, r1);
      if (j === i) v128.store(diagonal + 8 * i, v128.shuffle<f64>(r0, r1, 0, 3));
    }
  }
}
