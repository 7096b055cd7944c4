// AssemblyScript: SIMD steps on a small symmetric matrix, which src/dense/symmetric.ts documents.
// Addresses and strides are in bytes, and `size` is that of a vector. `scratch` holds u, w and the diagonal, then two
// more vectors and a matrix to work in.

import { multiplyAdd } from "./multiply-add";

function swapped(pair: v128): v128 {
  return v128.shuffle<f64>(pair, pair, 1, 0);
}

function sumOf(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function gather(first: i32, second: i32): v128 {
  return v128.load_lane<f64>(second, v128.load_zero<f64>(first), 1);
}

/** out = the sum of `count` rows, each times its weight. The weights lie `step` apart. It may read 16 bytes past the rows. */
function combine(size: i32, out: i32, rows: i32, weights: i32, step: i32, count: i32): void {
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

export function quadraticForms(size: i32, state: i32, count: i32, vector: i32, product: i32, forms: i32): void {
  for (; count > 0; count--, vector += size, product += size, forms += 24) {
    inline.always(combine(size, product, state + 2 * size, vector, 8, size >> 3));
    let linear = f64x2.splat(0);
    let quadratic = linear;
    let diagonal = linear;
    for (let i = 0; i < size; i += 16) {
      const v = v128.load(vector + i);
      linear = multiplyAdd(linear, v, v128.load(state + i));
      quadratic = multiplyAdd(quadratic, v, v128.load(product + i));
      diagonal = multiplyAdd(diagonal, f64x2.mul(v, v), v128.load(state + size + i));
    }
    store<f64>(forms, sumOf(linear));
    store<f64>(forms, sumOf(quadratic), 8);
    store<f64>(forms, sumOf(diagonal), 16);
  }
}

function dropChange(size: i32, scratch: i32): void {
  for (let at = scratch, end = at + 2 * size; at < end; at += 32) {
    v128.store(at, f64x2.splat(0));
    v128.store(at, f64x2.splat(0), 16);
  }
}

export function applyChange(size: i32, state: i32, scratch: i32): void {
  const u = scratch;
  const w = u + size;
  for (let i = 0, at = state + 2 * size; i < size; i += 8) {
    const ui = v128.load_splat<f64>(u + i);
    const wi = v128.load_splat<f64>(w + i);
    for (let j = 0; j < size; j += 16, at += 16) {
      v128.store(at, f64x2.add(v128.load(at), multiplyAdd(f64x2.mul(ui, v128.load(w + j)), wi, v128.load(u + j))));
    }
  }
  dropChange(size, scratch);
}

/** A[i, j] is at a + i · down + j · across, where one of the two is `size` and the other 8. */
export function congruenceInTiles(size: i32, state: i32, scratch: i32, a: i32, down: i32, q: i32): void {
  const across = size + 8 - down;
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
  inline.always(dropChange(size, scratch));
}

/** out = A · rows, where row i of A is 0 outside its band. */
function mixRows(size: i32, out: i32, rows: i32, a: i32, down: i32, bands: i32): void {
  const across = size + 8 - down;
  for (let band = bands, end = bands + size; band < end; band += 8, out += size, a += down) {
    const first = load<i32>(band);
    combine(size, out, rows + first * size, a + first * across, across, load<i32>(band, 4) - first);
  }
}

export function congruenceInBands(size: i32, state: i32, scratch: i32, a: i32, down: i32, q: i32, bands: i32): void {
  const across = size + 8 - down;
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
  applyChange(size, state, scratch);
  mixRows(size, work, matrix, a, down, bands);
  for (let i = 0; i < count; i += 2) {
    for (let from = work + i * size, to = matrix + 8 * i; to < matrix + count * size; from += 16, to += 2 * size) {
      const top = v128.load(from);
      const bottom = v128.load(from + size);
      v128.store(to, v128.shuffle<f64>(top, bottom, 0, 2));
      v128.store(to + size, v128.shuffle<f64>(top, bottom, 1, 3));
    }
  }
  mixRows(size, work, matrix, a, down, bands);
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
