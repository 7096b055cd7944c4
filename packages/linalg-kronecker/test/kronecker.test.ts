import * as fc from "fast-check";
import { inverse, LuDecomposition, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import {
  CapacityError,
  fromMatrix,
  KroneckerMatrix,
  LinalgError,
  ShapeError,
  SingularMatrixError,
  toMatrix,
} from "../src";
import { expectClose, uniforms } from "./support";

const NAMES = ["C", "A", "B"];
const sizes = fc
  .tuple(...NAMES.map(() => fc.integer({ min: 1, max: 3 })))
  .map((counts) => Object.fromEntries(NAMES.map((name, i) => [name, counts[i]])));
const blocks = fc.array(fc.shuffledSubarray(NAMES), { minLength: 1, maxLength: 3 });

const groundTerms = (sizes, blocks) =>
  blocks.flatMap((domains, block) =>
    domains.reduce(
      (terms, name) =>
        terms.flatMap((term) => Array.from({ length: sizes[name] }, (_, member) => ({ ...term, [name]: member }))),
      [{ block }],
    ),
  );

/** A random lifted matrix, and its entries worked out one by one from the definition. */
function randomPair(sizes, rows, columns, random) {
  const shared = (s, t) => NAMES.filter((name) => rows[s].includes(name) && columns[t].includes(name));
  const rho = rows.map((_, s) =>
    columns.map((_, t) => Array.from({ length: 2 ** shared(s, t).length }, () => random() - 0.5)),
  );
  const entry = (x, y) => {
    const differing = shared(x.block, y.block).reduce((bits, name) => 2 * bits + Number(x[name] !== y[name]), 0);
    return rho[x.block][y.block].reduce((sum, value, q) => ((q & differing) === differing ? sum + value : sum), 0);
  };
  const ground = new Matrix(groundTerms(sizes, rows).map((x) => groundTerms(sizes, columns).map((y) => entry(x, y))));
  return [KroneckerMatrix.fromRho({ sizes, rows, columns, rho: (s, t) => rho[s][t] }), ground];
}

test("sums, products and transposes match the ground matrices", async () => {
  await fc.assert(
    fc.property(sizes, blocks, blocks, blocks, fc.nat(), (sizes, rows, middle, columns, seed) => {
      const random = uniforms(seed);
      const [a, groundA] = randomPair(sizes, rows, middle, random);
      const [b, groundB] = randomPair(sizes, rows, middle, random);
      const [c, groundC] = randomPair(sizes, middle, columns, random);
      expectClose(toMatrix(a.toDense()), groundA);
      expectClose(KroneckerMatrix.fromDense(a.shape, fromMatrix(groundA)).toDense(), groundA);
      expectClose(a.scale(3).add(b, -2).toDense(), Matrix.mul(groundA, 3).sub(groundB.mul(2)));
      expectClose(a.multiply(c).toDense(), groundA.mmul(groundC));
      expectClose(a.transpose().toDense(), groundA.transpose());
      const x = Array.from({ length: a.columns }, random);
      expectClose(a.apply(x), groundA.mmul(Matrix.columnVector(x)));
    }),
  );
});

test("inverses, solves and determinants match the ground matrices", async () => {
  await fc.assert(
    fc.property(sizes, blocks, fc.nat(), (sizes, rows, seed) => {
      const random = uniforms(seed);
      const [a, ground] = randomPair(sizes, rows, rows, random);
      const groundInverse = inverse(ground);
      // Random matrices have condition numbers up to about 1e6.
      expectClose(a.inverse().toDense(), groundInverse, 1e-9);
      expectClose(a.multiply(a.inverse()).toDense(), KroneckerMatrix.identity(a.shape).toDense(), 1e-9);
      const b = Array.from({ length: a.rows }, random);
      expectClose(a.solve(b), groundInverse.mmul(Matrix.columnVector(b)), 1e-9);
      const { determinant } = new LuDecomposition(ground);
      expect(a.logDeterminant()).toEqual({
        sign: Math.sign(determinant),
        log: expect.closeTo(Math.log(Math.abs(determinant)), 8),
      });
    }),
  );
});

test("example 3.4.2 of Hartwig (2021)", () => {
  const sizes = { M: 3, P: 2 };
  const left = KroneckerMatrix.fromRho({ sizes, rows: [["P"]], columns: [["M", "P"]], rho: () => [10, 0] });
  const right = KroneckerMatrix.fromRho({ sizes, rows: [["M", "P"]], rho: () => [3, 4, 50, 0] });
  expect(left.multiply(right).rho(0, 0)).toEqual([1530, 40]);
});

test("a billion members lose no digits, and are never expanded", () => {
  const n = 1e9;
  const a = KroneckerMatrix.fromRho({ sizes: { P: n }, rows: [["P"]], rho: () => [2, 3] });
  expect(a.logDeterminant().log / ((n - 1) * Math.log(2) + Math.log(2 + 3 * n))).toBeCloseTo(1, 14);
  expect(a.inverse().rho(0, 0)[1] / (-3 / (2 * (2 + 3 * n)))).toBeCloseTo(1, 14);
  expectClose(a.inverse().inverse().rho(0, 0), [2, 3], 1e-14);
  expect(() => a.toDense()).toThrow(CapacityError);
});

test("singular matrices, mismatched shapes and broken forms are refused", () => {
  const matrix = (size, rho, rows = [["P"]]) => KroneckerMatrix.fromRho({ sizes: { P: size }, rows, rho: () => rho });
  expect(() => matrix(3, [0, 1]).inverse()).toThrow(SingularMatrixError);
  expect(matrix(3, [0, 1]).logDeterminant()).toEqual({ sign: 0, log: -Infinity });
  expect(matrix(1, [0, 4]).inverse().rho(0, 0)).toEqual([0.25, 0]);
  expect(() => matrix(3, [1])).toThrow("block (0, 0) needs 2 coefficients, not 1");
  expect(() => matrix(3, [1, NaN])).toThrow(LinalgError);
  expect(() => matrix(0, [1, 1])).toThrow(ShapeError);
  expect(() => matrix(3, [1], [["Q"]])).toThrow("domain Q has no size");
  expect(() => matrix(3, [1, 1]).add(matrix(4, [1, 1]))).toThrow("domain P has 3 members in one matrix and 4");
  expect(() => matrix(3, [1, 1]).multiply(matrix(3, [1], [[]]))).toThrow(ShapeError);
  expect(() => matrix(3, [1, 1]).apply([1, 2])).toThrow(ShapeError);
  const ground = matrix(3, [1, 1]).toDense();
  ground.set(2, 1, 5);
  expect(() => KroneckerMatrix.fromDense({ sizes: { P: 3 }, rows: [["P"]] }, ground)).toThrow("entry (2, 1)");
});
