import * as fc from "fast-check";
import { CholeskyDecomposition, inverse, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import {
  CapacityError,
  cholesky,
  dense,
  fromRows,
  invertCholesky,
  invertLower,
  logDeterminant,
  multiply,
  multiplySymmetric,
  product,
  ShapeError,
  solveCholesky,
  solveLower,
  solveUpper,
  withScratch,
  workspace,
} from "../src";
import { expectClose, randomCovariance, randomMatrix, uniforms } from "./support";

const size = fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 70 }));

/** Puts matrices in random layouts, inside a margin of NaN that `checkMargins` expects to find untouched. */
function layouts(random, capacity = 60_000) {
  const { pool } = workspace({ pool: [1, capacity] });
  const resident = random() < 0.6;
  const frames = [];
  let used = 0;
  const put = ({ rows, columns }, values) => {
    const transposed = random() < 0.4;
    const [height, width] = transposed ? [columns + 2, rows + 2] : [rows + 2, columns + 2];
    const frame = (resident && random() < 0.95 ? pool.view(used, height, width) : dense(height, width)).fill(NaN);
    used += height * width;
    frames.push(frame);
    const view = (transposed ? frame.t : frame).block(1, 1, rows, columns);
    return values ? view.copyFrom(fromRows(values.to2DArray())) : view;
  };
  const checkMargins = () => {
    for (const rows of frames.map((frame) => frame.toRows())) {
      expect([rows[0], rows.at(-1), ...rows.map((row) => [row[0], row.at(-1)])].flat().every(Number.isNaN)).toBe(true);
    }
  };
  return { put: (matrix) => put(matrix, matrix), blank: (rows, columns) => put({ rows, columns }), checkMargins };
}

function checkProducts(m, n, k, seed, capacity) {
  const random = uniforms(seed);
  const { put, blank, checkMargins } = layouts(random, capacity);
  const [a, b, c] = [randomMatrix(m, k, random), randomMatrix(k, n, random), randomMatrix(m, n, random)];
  const [left, right, sum, fresh, square] = [put(a), put(b), put(c), blank(m, n), blank(m, m)];
  multiply(fresh, left, right);
  multiply(sum, left, right, -2, 0.5);
  multiplySymmetric(square, left, left.t);
  expectClose(fresh, a.mmul(b));
  expectClose(sum, a.mmul(b).mul(-2).add(c.mul(0.5)));
  expectClose(square, a.mmul(a.transpose()));
  checkMargins();
}

function checkFactor(n, sides, seed, capacity) {
  const random = uniforms(seed);
  const { put, blank, checkMargins } = layouts(random, capacity);
  const [a, b] = [randomCovariance(n, random), randomMatrix(n, sides, random)];
  const l = new CholeskyDecomposition(a).lowerTriangularMatrix;
  const lInverse = inverse(l);
  const aInverse = lInverse.transpose().mmul(lInverse);
  const [factor, forward, backward, both, out] = [put(a), put(b), put(b), put(b), blank(n, n)];
  expect(cholesky(factor)).toEqual({ dependent: [], indefinite: -1 });
  expectClose(factor, l);
  expect(logDeterminant(factor)).toBeCloseTo(
    l.diag().reduce((sum, x) => sum + 2 * Math.log(x), 0),
    9,
  );
  solveLower(factor, forward);
  solveUpper(factor.t, backward);
  solveCholesky(factor, both);
  expectClose(forward, lInverse.mmul(b));
  expectClose(backward, lInverse.transpose().mmul(b));
  expectClose(both, aInverse.mmul(b));
  invertLower(out, factor);
  expectClose(out, lInverse);
  invertCholesky(out, factor);
  expectClose(out, aInverse);
  checkMargins();
}

test("products match ml-matrix in every layout", async () => {
  await fc.assert(fc.property(size, size, size, fc.nat(), (m, n, k, seed) => checkProducts(m, n, k, seed)));
});

test("factors, solves and inverses match ml-matrix in every layout", async () => {
  await fc.assert(fc.property(size, size, fc.nat(), (n, m, seed) => checkFactor(n, m, seed)));
});

test("sizes past the kernel's cache blocks", () => {
  for (const seed of [1, 2, 3, 4]) checkProducts(141, 135, 263, seed, 400_000);
  checkFactor(413, 133, 1, 800_000);
});

test("matrices with ragged bands of zeros are factored", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 128, max: 170 }), fc.integer({ min: 0, max: 60 }), fc.nat(), (n, band, seed) => {
      const random = uniforms(seed);
      const l = dense(n, n);
      for (let i = 0; i < n; i++) {
        for (let j = Math.max(0, i - Math.floor(band * random() ** 4)); j < i; j++) l.set(i, j, random() - 0.5);
        l.set(i, i, 3);
      }
      const factor = product(l, l.t);
      cholesky(factor);
      expectClose(factor.data, l.data);
    }),
    { numRuns: 20 },
  );
});

test("empty matrices", () => {
  expect(product(dense(2, 0), dense(0, 1)).toRows()).toEqual([[0], [0]]);
  expect(cholesky(dense(0, 0)).dependent).toEqual([]);
  expect(logDeterminant(dense(0, 0))).toBe(0);
});

test("a semidefinite matrix is factored, and its dependent rows are named whatever the units", async () => {
  await fc.assert(
    fc.property(size, fc.nat(), (n, seed) => {
      const random = uniforms(seed);
      const root = randomMatrix(n, 2 * n + 4, random);
      const dependent = Array.from({ length: n }, (_, i) => i).filter((i) => i > 0 && random() < 0.2);
      for (const i of dependent) root.setRow(i, root.getRowVector(Math.floor(random() * i)).mul(i % 3));
      for (let i = 0; i < n; i++) root.mulRow(i, 10 ** (20 * random() - 10));
      const a = root.mmul(root.transpose());
      const factor = layouts(random).put(a);
      expect(cholesky(factor)).toEqual({ dependent, indefinite: -1 });
      expectClose(product(factor, factor.t), a);
    }),
  );
});

test.each([
  [
    [
      [1, 2],
      [2, 1],
    ],
    1,
  ],
  [
    [
      [0, 1],
      [1, 0],
    ],
    1,
  ],
  [
    [
      [-1, 0],
      [0, 1],
    ],
    0,
  ],
  [
    [
      [1, NaN],
      [NaN, 1],
    ],
    1,
  ],
  [
    [
      [Infinity, 0],
      [0, 1],
    ],
    0,
  ],
])("%j is reported as indefinite", (rows, row) => {
  expect(cholesky(fromRows(rows)).indefinite).toBe(row);
});

test("the log-determinant neither overflows nor underflows", () => {
  for (const scale of [1e300, 1e-300]) {
    const a = fromRows(Matrix.eye(9, 9, scale).to2DArray());
    cholesky(a);
    expect(logDeterminant(a)).toBeCloseTo(9 * Math.log(scale), 9);
  }
});

test("scratch matrices start at zero and outlive a larger loan inside theirs", () => {
  withScratch({ a: [2, 2] }, ({ a }) => a.fill(7));
  withScratch({ a: [2, 2] }, ({ a }) => {
    expect([...a.data]).toEqual([0, 0, 0, 0]);
    a.fill(3);
    withScratch({ large: [2000, 2000] }, ({ large }) => large.fill(1));
    expect([...a.data]).toEqual([3, 3, 3, 3]);
  });
});

test("more workspaces than a process can have memories stay alive and apart", () => {
  const kept = Array.from({ length: 20_000 }, (_, i) => workspace({ a: [3, 3] }).a.fill(i));
  expect(kept.every((a, i) => a.data.every((value) => value === i))).toBe(true);
});

test("wrong shapes and oversized workspaces are refused", () => {
  expect(() => product(dense(2, 3), dense(2, 3))).toThrow(ShapeError);
  expect(() => cholesky(dense(2, 3))).toThrow(ShapeError);
  expect(() => solveLower(dense(2, 2), dense(3, 1))).toThrow(ShapeError);
  expect(() => dense(2, 2).block(1, 1, 2, 1)).toThrow(ShapeError);
  expect(() => fromRows([[1, 2], [3]])).toThrow(ShapeError);
  expect(() => workspace({ a: [1e5, 1e5] })).toThrow(CapacityError);
});
