import { selectBySorting } from "@liftpgm/reference/mixture";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { QueryError, selectComponents } from "../src";

test("selection keeps what a full sort keeps, with ties and zeros", async () => {
  const weight = fc.oneof(fc.integer({ min: 0, max: 4 }), fc.integer({ min: 0, max: 1e6 }));
  const weights = fc.array(weight, { minLength: 1, maxLength: 60, size: "max" }).filter((list) => list.some(Boolean));
  await fc.assert(
    fc.property(weights, fc.integer({ min: 0, max: 1023 }), (list, share) => {
      expect(selectComponents(list, share / 1024)).toEqual(selectBySorting(list, share / 1024));
    }),
    { numRuns: 1000 },
  );
});

test("a pivot that is the least weight doesn't keep the whole list", () => {
  for (const weights of [
    [0.97, 0.02, 0.01],
    [0.01, 0.97, 0.02],
    [0.02, 0.01, 0.97],
  ]) {
    expect(selectComponents(weights, 0.05).kept).toEqual([weights.indexOf(0.97)]);
  }
});

test("an epsilon below the rounding of 1 − ε still counts", () => {
  expect(selectComponents([1, 1e-19, 1e-21], 1e-20)).toEqual({ kept: [0, 1], discardedMass: 1e-21 });
});

test("of equal weights the earlier stay, and one always does", () => {
  expect(selectComponents(new Array(10).fill(0.1), 0.3).kept).toEqual([0, 1, 2, 3, 4, 5, 6]);
  expect(selectComponents([0.5, 0.5], 1 - 1e-16).kept).toEqual([0]);
});

test.each([-0.1, 1, Number.NaN])("epsilon %d is refused", (epsilon) => {
  expect(() => selectComponents([1], epsilon)).toThrow(QueryError);
});
