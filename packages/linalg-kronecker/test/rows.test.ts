import { expect, test } from "vitest";
import {
  addLines,
  addMoments,
  asList,
  centreRows,
  dense,
  exponentiate,
  LinalgError,
  listPositive,
  scaleRows,
  scoreRows,
  workspace,
} from "../src";

test("rows are gathered, centred and scaled", () => {
  const { rows, list, centre, centred, scaled, sums } = workspace({
    rows: [3, 4],
    list: [1, 2],
    centre: [1, 4],
    centred: [2, 4],
    scaled: [2, 4],
    sums: [1, 4],
  });
  rows.data.set([1, 2, 3, 4, 0, 0, 0, 0, 5, Number.NaN, 7, 8]);
  asList(list).set([2, 0]);
  centre.fill(1);
  centreRows(centred, rows, asList(list), centre);
  expect([...centred.data]).toEqual([4, 0, 6, 7, 0, 1, 2, 3]);
  list.data.set([2, 3]);
  scaleRows(scaled, centred, list, sums);
  expect([...scaled.data]).toEqual([8, 0, 12, 14, 0, 3, 6, 9]);
  expect([...sums.data]).toEqual([8, 3, 18, 23]);
  expect(() => centreRows(dense(2, 4), rows, asList(list), centre)).toThrow(LinalgError);
});

test("weighted lines are added to the listed rows only", () => {
  const memory = workspace({ rows: [7, 4], lines: [5, 8], out: [7, 8], list: [1, 8], weights: [1, 5] });
  const { rows, lines, out, list, weights } = memory;
  for (const { data } of [rows, lines, out, weights]) data.set(data.map((_, i) => Math.sin(i * i + data.length)));
  const listed = [0, 2, 3, 4, 6];
  asList(list).set(listed);
  const expected = out.toRows().map((row, r) =>
    row.map((old, j) => {
      const line = [...rows.toRows()[r], 1].reduce((sum, x, i) => sum + x * lines.get(i, j), 0);
      return old + (weights.data[listed.indexOf(r)] ?? 0) * line;
    }),
  );
  addLines(out, asList(list), weights, rows, lines);
  expect(out.toRows()).toEqual(expected.map((row) => row.map((entry) => expect.closeTo(entry, 12))));
});

test("scores are Mahalanobis distances, unless they fall past the cut", () => {
  const vector = [1, 8] as const;
  const memory = workspace({
    rows: [8, 12],
    centre: [1, 12],
    upper: [12, 12],
    scores: vector,
    offsets: vector,
    best: vector,
    scratch: [4, 12],
  });
  const { rows, centre, upper, scores, offsets, best } = memory;
  for (const { data } of [rows, centre, offsets]) data.set(data.map((_, i) => Math.sin(i * i + data.length)));
  for (let i = 0; i < 12; i++) for (let j = i; j < 12; j++) upper.set(i, j, Math.cos(i + 3 * j));
  const exact = rows.toRows().map((row, r) => {
    const whitened = row.map((_, j) => row.reduce((sum, x, i) => sum + (x - centre.data[i]) * upper.get(i, j), 0));
    return 2 + offsets.data[r] - Math.hypot(...whitened) ** 2 / 2;
  });
  best.fill(-Infinity).data.fill(100, 4);
  scoreRows(scores, rows, centre, upper, 2, { ...memory, cut: 50 });
  for (let r = 0; r < 4; r++) {
    expect(scores.data[r]).toBeCloseTo(exact[r], 12);
    expect(best.data[r]).toBe(scores.data[r]);
    expect(scores.data[r + 4]).toBeGreaterThan(exact[r + 4]);
    expect(scores.data[r + 4]).toBeLessThan(50);
  }
});

test("the exponential is right to 1e-14, and 0 past the cut", () => {
  const { scores, best, totals } = workspace({ scores: [1, 4000], best: [1, 4000], totals: [1, 4000] });
  const given = scores.data.map((_, i) => [-Infinity, Number.NaN][i] ?? -((i - 2) ** 2) / 20_000);
  scores.data.set(given);
  exponentiate(scores, best, Infinity, totals);
  const errors = given.map((x, i) => (x >= -700 ? scores.data[i] / Math.exp(x) - 1 : scores.data[i]));
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-14);
  expect(scores.data[2]).toBe(1);
  expect(totals.data).toEqual(scores.data);
});

test("running moments keep their digits at a large offset", () => {
  const [one, row] = [[1, 1] as const, [1, 4] as const];
  const memory = workspace({
    totals: one,
    means: row,
    squares: row,
    list: one,
    weights: one,
    centre: row,
    deviations: row,
    variances: row,
  });
  const { list, weights, centre, deviations, variances } = memory;
  for (const [weight, deviation] of [
    [0.25, 0],
    [0.75, 4],
  ]) {
    addMoments(
      memory,
      asList(list),
      weights.fill(weight),
      centre.fill(1e9),
      deviations.fill(deviation),
      variances.fill(2),
    );
  }
  expect([memory.means.data[3], memory.squares.data[3]]).toEqual([1e9 + 3, 5]);
});

test("positive products are listed", () => {
  const { list, out, values, scales } = workspace({ list: [1, 3], out: [1, 3], values: [1, 3], scales: [1, 3] });
  values.data.set([2, 0, 3]);
  expect(listPositive(asList(list), out, values, scales.fill(0.5))).toBe(2);
  expect([...asList(list).subarray(0, 2), ...out.data.subarray(0, 2)]).toEqual([0, 2, 1, 1.5]);
});
