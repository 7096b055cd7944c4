import * as fc from "fast-check";
import { determinant, Matrix, inverse as slowInverse } from "ml-matrix";
import { expect, test } from "vitest";
import {
  covarianceRoot,
  fromMatrix,
  fromRows,
  inverse,
  linearGaussianJoint,
  product,
  ShapeError,
  SingularMatrixError,
  sampleGaussian,
  signedLogDeterminant,
  toMatrix,
} from "../src";
import { expectClose, normals, randomMatrix, uniforms } from "./support";

const size = fc.integer({ min: 1, max: 12 });
const check = (body) => fc.assert(fc.property(size, fc.nat(), (n, seed) => body(n, uniforms(seed))));

test("a linear system's joint is (I − B)⁻¹·D·(I − B)⁻ᵀ", async () => {
  await check((n, random) => {
    const system = Matrix.eye(n);
    const equations = Array.from({ length: n }, (_, i) => {
      const parents = Array.from({ length: i }, (_, j) => [j, 2 * random() - 1]).filter(() => random() < 0.5);
      for (const [j, weight] of parents) system.set(i, j, -weight);
      return { intercept: random(), variance: random() < 0.2 ? 0 : random(), parents };
    });
    const effect = slowInverse(system);
    const { mean, covariance } = linearGaussianJoint(equations);
    expectClose(mean, effect.mmul(Matrix.columnVector(equations.map((e) => e.intercept))));
    expectClose(covariance, effect.mmul(Matrix.diag(equations.map((e) => e.variance))).mmul(effect.transpose()));
  });
  expect(() => linearGaussianJoint([{ intercept: 0, variance: 1, parents: [[0, 1]] }])).toThrow(ShapeError);
});

test("a covariance's root has its rank", async () => {
  await check((n, random) => {
    const rank = Math.ceil(random() * n);
    const factors = randomMatrix(n, rank, random);
    const covariance = factors.mmul(factors.transpose());
    const root = covarianceRoot(fromMatrix(covariance));
    expect(root.columns).toBe(rank);
    expectClose(product(root, root.t), covariance);
  });
});

test("draws have the moments asked for and keep exact relations", () => {
  const covariance = fromRows([
    [4, 1, 5, 0],
    [1, 2, 3, 0],
    [5, 3, 8, 0],
    [0, 0, 0, 0],
  ]);
  const draws = toMatrix(sampleGaussian({ mean: Float64Array.of(1, 2, 3, 7), covariance }, 20_000, normals(1)));
  expect(draws.to2DArray().every(([a, b, sum, fixed]) => Math.abs(a + b - sum) < 1e-12 && fixed === 7)).toBe(true);
  expectClose(draws.mean("column"), [1, 2, 3, 7], 0.01);
  draws.center("column");
  expectClose(draws.transpose().mmul(draws).div(20_000), covariance, 0.03);
});

test("general inverses and determinants match ml-matrix", async () => {
  await check((n, random) => {
    const a = randomMatrix(n, n, random);
    expectClose(inverse(fromMatrix(a)), slowInverse(a), 1e-9);
    const { sign, log } = signedLogDeterminant(fromMatrix(a));
    expect((sign * Math.exp(log)) / determinant(a)).toBeCloseTo(1, 9);
  });
});

test("a matrix that is singular within rounding is refused, and a badly scaled one is not", () => {
  const singular = fromRows([
    [0.1, 0.2, 0.3],
    [0.4, 0.5, 0.6],
    [0.7, 0.8, 0.9],
  ]);
  expect(() => inverse(singular)).toThrow(SingularMatrixError);
  expect(signedLogDeterminant(singular)).toEqual({ sign: 0, log: -Infinity });
  expect(
    inverse(
      fromRows([
        [1e200, 1],
        [0, 1e-100],
      ]),
    ).get(1, 1),
  ).toBe(1e100);
});
