import { Matrix } from "ml-matrix";
import { expect } from "vitest";

/** Uniform numbers in (0, 1) from a seed. */
export function uniforms(seed) {
  let state = (Math.abs(seed) % 2147483646) + 1;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  next();
  return next;
}

export const randomMatrix = (rows, columns, random) => Matrix.rand(rows, columns, { random }).sub(0.5);

export function randomCovariance(size, random) {
  const root = randomMatrix(size, size, random);
  return root.mmul(root.transpose()).add(Matrix.eye(size));
}

const entries = (matrix) => (matrix.toRows?.() ?? matrix.to2DArray?.() ?? Array.from(matrix)).flat();

/** Compares matrices or vectors, relative to the largest expected entry. */
export function expectClose(actual, expected, tolerance = 1e-11) {
  const [got, wanted] = [entries(actual), entries(expected)];
  expect(got.length).toBe(wanted.length);
  const scale = wanted.reduce((most, x) => Math.max(most, Math.abs(x)), 1);
  expect(wanted.reduce((most, x, i) => Math.max(most, Math.abs(x - got[i])), 0) / scale).toBeLessThan(tolerance);
}

export function normals(seed) {
  const random = uniforms(seed);
  return () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
}
