import * as fc from "fast-check";
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { analyseSparse, CapacityError, ShapeError } from "../src";
import { expectClose, uniforms } from "./support";

const range = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);

/** The pattern in which the rows of each clique are all joined, and every diagonal entry is present. */
function patternOf(size, cliques) {
  const [rows, columns] = [range(size), range(size)];
  for (const clique of cliques) {
    for (let i = 0; i < clique.length; i++) {
      for (let j = 0; j < i; j++) {
        rows.push(clique[i]);
        columns.push(clique[j]);
      }
    }
  }
  return { size, rows: Int32Array.from(rows), columns: Int32Array.from(columns) };
}

/** Random values with a dominant diagonal. */
function valuesFor({ size, rows, columns }, random) {
  const values = Float64Array.from(rows, (row, k) => (row === columns[k] ? 0.1 : random() - 0.5));
  for (let k = size; k < values.length; k++) for (const i of [rows[k], columns[k]]) values[i] += Math.abs(values[k]);
  return values;
}

function writtenOut({ size, rows, columns }, values) {
  const matrix = Matrix.zeros(size, size);
  values.forEach((value, k) => {
    matrix.set(rows[k], columns[k], matrix.get(rows[k], columns[k]) + value);
    matrix.set(columns[k], rows[k], matrix.get(rows[k], columns[k]));
  });
  return matrix;
}

const grid = (side) =>
  range(side * side).flatMap((v) => [...(v % side ? [[v, v - 1]] : []), ...(v >= side ? [[v, v - side]] : [])]);

const SHAPES = {
  scattered: (size, pick) => range(pick(2 * size)).map(() => [...new Set(range(2 + pick(2)).map(() => pick(size)))]),
  "blocks under dense rows": (size, pick) => {
    const width = 1 + pick(12);
    return range(Math.max(0, Math.floor((size - 3) / width))).map((b) => [
      ...range(width, 3 + b * width),
      ...range(pick(4)),
    ]);
  },
  "overlapping cliques": (size, pick) =>
    range(Math.floor(size / 8)).map((b) => range(8 + pick(14), 8 * b).filter((v) => v < size)),
  grid: (size) => grid(Math.floor(Math.sqrt(size))),
};

test.each(Object.keys(SHAPES))("%s: solve, determinant, inverse and draws match dense algebra", async (shape) => {
  let sparseRows = 0;
  await fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = uniforms(seed);
      const pick = (count) => Math.floor(random() * count);
      const size = 1 + pick(130);
      const pattern = patternOf(size, SHAPES[shape](size, pick));
      const analysis = analyseSparse(pattern);
      sparseRows += size - analysis.tail;
      const factor = analysis.factor(valuesFor(pattern, random));
      factor.selectedInverse();
      const values = valuesFor(pattern, random);
      const matrix = writtenOut(pattern, values);
      factor.refactor(values);

      const slow = new CholeskyDecomposition(matrix);
      const inverse = slow.solve(Matrix.eye(size));
      expect(factor.dependent).toEqual([]);
      expect(factor.logDeterminant).toBeCloseTo(
        slow.lowerTriangularMatrix.diag().reduce((sum, x) => sum + 2 * Math.log(x), 0),
        9,
      );
      const b = Float64Array.from(range(size), random);
      const expected = inverse.mmul(Matrix.columnVector([...b]));
      factor.solve(b);
      expectClose(b, expected);
      const { diagonal, entries, get } = factor.selectedInverse();
      const row = pick(size);
      const known = range(size).filter((j) => !Number.isNaN(get(row, j)));
      expect(known).toEqual(expect.arrayContaining(range(size).filter((j) => matrix.get(row, j) !== 0)));
      expectClose(
        known.map((j) => get(j, row)),
        known.map((j) => inverse.get(row, j)),
      );
      expectClose(diagonal, inverse.diag());
      expectClose(
        entries,
        Array.from(pattern.rows, (row, k) => inverse.get(row, pattern.columns[k])),
      );
      const units = range(size).map((i) => new Float64Array(size).with(i, 1));
      for (const unit of units) factor.colour(unit);
      expectClose(new Matrix(units).transpose().mmul(new Matrix(units)), inverse);
    }),
    { numRuns: 25 },
  );
  expect(sparseRows).toBeGreaterThan(500);
});

test.each(Object.keys(SHAPES))(
  "%s: a matrix large enough for rounds of elimination solves its equations",
  async (shape) => {
    await fc.assert(
      fc.property(fc.nat(), (seed) => {
        const random = uniforms(seed);
        const pick = (count) => Math.floor(random() * count);
        const size = 2000 + pick(2000);
        const pattern = patternOf(size, SHAPES[shape](size, pick));
        const { rows, columns } = pattern;
        const values = valuesFor(pattern, random);
        const factor = analyseSparse(pattern).factor(values);
        const { diagonal, entries } = factor.selectedInverse();
        const j = pick(size);
        const unit = new Float64Array(size).with(j, 1);
        const column = unit.slice();
        factor.solve(column);
        const rebuilt = new Float64Array(size);
        let trace = 0;
        values.forEach((value, k) => {
          rebuilt[rows[k]] += value * column[columns[k]];
          if (k >= size) rebuilt[columns[k]] += value * column[rows[k]];
          trace += (k < size ? 1 : 2) * value * entries[k];
        });
        expectClose(rebuilt, unit);
        expectClose([diagonal[j], trace / size], [column[j], 1]);
      }),
      { numRuns: 5 },
    );
  },
);

test("rows without a pivot are named, and count as absent", () => {
  const pattern = patternOf(60, [[7, 31]]);
  const values = new Float64Array(61).fill(4).with(12, 0);
  const factor = analyseSparse(pattern).factor(values);
  const [empty, copy] = factor.dependent.toSorted((a, b) => Math.abs(a - 12) - Math.abs(b - 12));
  expect([factor.dependent.length, empty, [7, 31].includes(copy)]).toEqual([2, 12, true]);
  expect(factor.logDeterminant).toBeCloseTo(58 * Math.log(4), 10);
  expectClose(
    factor.selectedInverse().diagonal,
    range(60).map((i) => (factor.dependent.includes(i) ? 0 : 0.25)),
  );
});

test("nested groups under a dense row hardly fill", () => {
  const cliques = range(20_000).map((i) => [1000 + i, 20 + (i % 980), 0]);
  const pattern = patternOf(21_000, [...cliques, ...range(980).map((c) => [20 + c, 1 + (c % 19), 0])]);
  expect(analyseSparse(pattern).entries).toBeLessThan(3.02 * 21_000);
});

test("a grid fills as n log n, not as its band", () => {
  expect(analyseSparse(patternOf(22_500, grid(150))).entries).toBeLessThan(45 * 22_500);
});

test("crossed effects leave at most the smaller one dense", () => {
  const random = uniforms(1);
  const analysis = analyseSparse(
    patternOf(
      3400,
      range(30_000).map((k) => [k % 3000, 3000 + Math.floor(400 * random())]),
    ),
  );
  expect(analysis.tail).toBeLessThanOrEqual(400);
});

test("a factor that is too large is refused before any numeric work", () => {
  const random = uniforms(1);
  const pattern = patternOf(
    40_000,
    range(300_000).map((k) => [k % 20_000, 20_000 + Math.floor(20_000 * random())]),
  );
  const analysis = analyseSparse(pattern);
  expect(analysis.fits).toBe(false);
  expect(() => analysis.factor(new Float64Array(pattern.rows.length))).toThrow(CapacityError);
});

test("an empty matrix is factored, and a bad pattern is refused", () => {
  expect(analyseSparse(patternOf(0, [])).factor(new Float64Array(0)).logDeterminant).toBe(0);
  expect(() => analyseSparse(patternOf(2, [[0, 2]]))).toThrow(ShapeError);
  expect(() => analyseSparse(patternOf(2, [])).factor(new Float64Array(3))).toThrow(ShapeError);
});
