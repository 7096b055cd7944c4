import * as fc from "fast-check";
import { expect, test } from "vitest";
import { logSumExp, NormalAnswer, normalCdf, normalQuantile, seededRandom } from "../src";

// From scipy.stats.norm.cdf.
test.each([
  [-30, 4.906713927147908e-198],
  [-8, 6.22096057427174e-16],
  [-4, 3.167124183311986e-5],
  [-2.5, 0.006209665325776132],
  [-2.49, 0.006387154764943171],
  [-1, 0.15865525393145707],
  [0.3, 0.6179114221889526],
  [3, 0.9986501019683699],
])("the normal distribution function at %d, and its inverse", (z, p) => {
  expect(normalCdf(z) / p).toBeCloseTo(1, 12);
  expect(normalQuantile(p)).toBeCloseTo(z, 11);
});

test("log-sum-exp matches the plain sum at any shift", async () => {
  const weights = fc.array(fc.double({ min: -20, max: 20, noNaN: true }), { minLength: 1 });
  await fc.assert(
    fc.property(weights, fc.integer({ min: -2000, max: 2000 }), (w, shift) => {
      const plain = Math.log(w.reduce((sum, x) => sum + Math.exp(x), 0));
      expect(logSumExp(w.map((x) => x + shift))).toBeCloseTo(plain + shift, 10);
    }),
  );
  expect(logSumExp([-Infinity, -Infinity])).toBe(-Infinity);
});

test("samples repeat by seed and have the answer's moments", () => {
  const answer = new NormalAnswer({ variable: "x" }, 3, 4);
  const draws = answer.sample(20_000, 5);
  expect(answer.sample(3, 5)).toEqual(draws.slice(0, 3));
  expect(draws.reduce((sum, x) => sum + x, 0) / draws.length).toBeCloseTo(3, 1);
  expect(draws.reduce((sum, x) => sum + (x - 3) ** 2, 0) / draws.length / 4).toBeCloseTo(1, 1);
});

test("the first numbers of neighbouring seeds are spread evenly", () => {
  const firsts = Array.from({ length: 2000 }, (_, seed) => seededRandom(seed).choose([1, 0, 3]));
  expect(firsts).not.toContain(1);
  expect(firsts.filter((index) => index === 2).length / firsts.length).toBeCloseTo(0.75, 1);
});
