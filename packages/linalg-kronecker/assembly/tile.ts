// AssemblyScript: the one routine that runs as WebAssembly SIMD, C = alpha·A·B + beta·C in tiles of 4 × 4.
// `product` takes addresses and strides in doubles; everything below it works in bytes.

import { multiplyAdd } from "./multiply-add";

const DEPTH: i32 = 256;
const WIDTH: i32 = 128;
// The start of the memory is the kernel's own. RESERVED in src/dense/memory.ts covers it.
const EDGE: i32 = 0;
const PACKED_A: i32 = 128;
const PACKED_B: i32 = PACKED_A + DEPTH * 32;

/** Copies `depth` groups of up to 4 values so that they lie in sequence. A short group repeats its last value. */
function pack(to: i32, from: i32, count: i32, across: i32, along: i32, depth: i32): void {
  const second = min(1, count - 1) * across;
  const third = min(2, count - 1) * across;
  const fourth = min(3, count - 1) * across;
  for (const end = to + depth * 32; to < end; to += 32, from += along) {
    v128.store(to, v128.load_lane<f64>(from + second, v128.load_zero<f64>(from), 1));
    v128.store(to, v128.load_lane<f64>(from + fourth, v128.load_zero<f64>(from + third), 1), 16);
  }
}

function put(c: i32, left: v128, right: v128, alpha: v128): void {
  v128.store(c, f64x2.mul(left, alpha));
  v128.store(c, f64x2.mul(right, alpha), 16);
}

function add(c: i32, left: v128, right: v128, alpha: v128, beta: v128): void {
  v128.store(c, f64x2.add(f64x2.mul(v128.load(c), beta), f64x2.mul(left, alpha)));
  v128.store(c, f64x2.add(f64x2.mul(v128.load(c, 16), beta), f64x2.mul(right, alpha)), 16);
}

/** Up to 4 rows of C. Exported so that it stays a function of its own, which the engine optimises within one product. */
export function strip(
  rows: i32,
  columns: i32,
  depth: i32,
  alpha: f64,
  beta: f64,
  a: i32,
  aRow: i32,
  aStep: i32,
  b: i32,
  bStep: i32,
  bTile: i32,
  c: i32,
  cRow: i32,
): void {
  const second = min(1, rows - 1) * aRow;
  const third = min(2, rows - 1) * aRow;
  const fourth = min(3, rows - 1) * aRow;
  const end = a + depth * aStep;
  for (; columns > 0; columns -= 4, b += bTile, c += 32) {
    let l0 = f64x2.splat(0);
    let r0 = l0;
    let l1 = l0;
    let r1 = l0;
    let l2 = l0;
    let r2 = l0;
    let l3 = l0;
    let r3 = l0;
    // One pointer for each row: V8 would compute `second` and the others afresh inside the loop.
    let p1 = a + second;
    let p2 = a + third;
    let p3 = a + fourth;
    for (let p = a, q = b; p !== end; p += aStep, p1 += aStep, p2 += aStep, p3 += aStep, q += bStep) {
      const left = v128.load(q);
      const right = v128.load(q, 16);
      let x = v128.load_splat<f64>(p);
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
    const scale = f64x2.splat(alpha);
    const whole = rows >= 4 && columns >= 4;
    if (whole && beta !== 0) {
      const keep = f64x2.splat(beta);
      add(c, l0, r0, scale, keep);
      add(c + cRow, l1, r1, scale, keep);
      add(c + 2 * cRow, l2, r2, scale, keep);
      add(c + 3 * cRow, l3, r3, scale, keep);
      continue;
    }
    const to = whole ? c : EDGE;
    const toRow = whole ? cRow : 32;
    put(to, l0, r0, scale);
    put(to + toRow, l1, r1, scale);
    put(to + 2 * toRow, l2, r2, scale);
    put(to + 3 * toRow, l3, r3, scale);
    if (whole) continue;
    for (let i = 0; i < min(rows, 4); i++) {
      for (let j = 0; j < min(columns, 4); j++) {
        const at = c + i * cRow + j * 8;
        store<f64>(at, load<f64>(EDGE + i * 32 + j * 8) + (beta === 0 ? 0 : beta * load<f64>(at)));
      }
    }
  }
}

/** C is m × n with adjacent columns, and k ≥ 1. With `lower`, tiles wholly above the diagonal are skipped. */
export function product(
  m: i32,
  n: i32,
  k: i32,
  alpha: f64,
  beta: f64,
  a: i32,
  aRow: i32,
  aColumn: i32,
  b: i32,
  bRow: i32,
  bColumn: i32,
  c: i32,
  cRow: i32,
  lower: bool,
): void {
  a *= 8;
  aRow *= 8;
  aColumn *= 8;
  b *= 8;
  bRow *= 8;
  bColumn *= 8;
  c *= 8;
  cRow *= 8;
  for (let p = 0; p < k; p += DEPTH, beta = 1) {
    const depth = min(DEPTH, k - p);
    // Packing pays only where long strides would evict an operand from the cache before it is used again.
    const packB = bColumn !== 8 || (m > 8 && depth > 8 && abs(bRow) > 16384 / depth);
    const packA = n > 16 && abs(aColumn) > 16384 / depth;
    for (let j = 0; j < n; j += WIDTH) {
      const width = min(WIDTH, n - j);
      const panel = b + p * bRow + j * bColumn;
      for (let t = 0; packB && t < width; t += 4) {
        pack(PACKED_B + t * depth * 8, panel + t * bColumn, width - t, bColumn, bRow, depth);
      }
      for (let i = lower ? j : 0; i < m; i += 4) {
        const rows = a + i * aRow + p * aColumn;
        if (packA) pack(PACKED_A, rows, m - i, aRow, aColumn, depth);
        strip(
          m - i,
          lower ? min(width, i + 4 - j) : width,
          depth,
          alpha,
          beta,
          packA ? PACKED_A : rows,
          packA ? 8 : aRow,
          packA ? 32 : aColumn,
          packB ? PACKED_B : panel,
          packB ? 32 : bRow,
          packB ? depth * 32 : 32,
          c + i * cRow + j * 8,
          cRow,
        );
      }
    }
  }
}
