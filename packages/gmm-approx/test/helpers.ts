import { seededRandom } from "@liftpgm/core";
import { drawColumns, randomMixture } from "@liftpgm/reference/mixture";
import * as fc from "fast-check";
import { expect } from "vitest";

export const header = { kind: "gaussian-mixture", version: 1 } as const;

export const people = {
  ...header,
  variables: ["height", "weight"],
  weights: [0.4, 0.6],
  means: [
    [165, 60],
    [180, 82],
  ],
  covariances: [pair(40, 20, 60), pair(45, 25, 90)],
};

/** A 2 × 2 covariance. */
export function pair(first, between, second) {
  return [
    [first, between],
    [between, second],
  ];
}

/** Compares numbers, or nested lists of them, relative to their size or to 1. */
export function expectClose(actual, expected, tolerance = 1e-9) {
  const [ours, theirs] = [actual, expected].map((list) => [ArrayBuffer.isView(list) ? [...list] : list].flat(4));
  expect(ours.length).toBe(theirs.length);
  const off = theirs.findIndex((value, i) => !(Math.abs(ours[i] - value) <= tolerance * Math.max(1, Math.abs(value))));
  if (off >= 0) expect(ours[off], `entry ${off}`).toBe(theirs[off]);
}

/** A mixture with uneven weights, and a table drawn from it. */
export function problem({ seed, components, size, layout, missing, rows }) {
  const random = seededRandom(seed);
  const model = randomMixture({ components, size, layout }, random);
  const raw = model.weights.map(() => 0.1 + random.uniform());
  model.weights = raw.map((weight) => weight / raw.reduce((a, b) => a + b));
  const columns = drawColumns(model, { rows, missing }, random);
  return {
    model,
    random,
    table: { columns: Object.fromEntries(model.variables.map((name, j) => [name, columns[j]])) },
    rows: Array.from({ length: rows }, (_, row) => columns.map((column) => column[row])),
  };
}

export const shapes = fc.record({
  seed: fc.nat(),
  components: fc.integer({ min: 1, max: 7 }),
  size: fc.integer({ min: 1, max: 10 }),
  layout: fc.constantFrom("separated", "overlapping"),
  missing: fc.constantFrom(0.1, 0.5, 0.8),
});

export const evidenceOf = (model, row) => Object.fromEntries(model.variables.map((name, j) => [name, row[j]]));
