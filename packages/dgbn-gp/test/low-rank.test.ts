import { oneOf } from "@liftpgm/reference/series-generators";
import { kernelValue } from "@liftpgm/reference/series-kernels";
import { expect, test } from "vitest";
import { lowRankFactor } from "../src/dense/low-rank";
import { compileKernel } from "../src/kernels/compile";
import { expectAgreement, expectClose, forSeeds, process } from "./support";

const COUNT = 480;
const hasLowRank = (kernel, time, noise) =>
  lowRankFactor(compileKernel(kernel, []).row, Float64Array.from(time).sort(), noise) !== undefined;

/** Eliminates the observations one by one from the joint of observed and asked times. */
function conditionByElimination(kernel, time, y, asked, noise) {
  const all = [...time, ...asked];
  const matrix = all.map((s, i) =>
    Float64Array.from(all, (t, j) => kernelValue(kernel, s, t) + (i === j && i < time.length ? noise : 0)),
  );
  const means = all.map(() => 0);
  let logLikelihood = 0;
  time.forEach((_, k) => {
    const [pivotRow, surprise] = [matrix[k], y[k] - means[k]];
    logLikelihood -= (Math.log(2 * Math.PI * pivotRow[k]) + surprise ** 2 / pivotRow[k]) / 2;
    for (let i = k + 1; i < all.length; i++) {
      const [row, gain] = [matrix[i], pivotRow[i] / pivotRow[k]];
      means[i] += gain * surprise;
      for (let j = k + 1; j < all.length; j++) row[j] -= gain * pivotRow[j];
    }
  });
  const covariance = matrix.slice(time.length).map((row) => [...row.subarray(time.length)]);
  return { logLikelihood, means: means.slice(time.length), covariance };
}

test("smooth kernels are factored at a low rank, and agree with plain elimination inside and beyond the data", async () => {
  await forSeeds(8, (random) => {
    const smooth = { squaredExponential: { variance: 2, lengthscale: 25 + 100 * random.uniform() } };
    const kernel = oneOf(random, [
      smooth,
      { periodic: { variance: 1, lengthscale: 2, period: 5 + 20 * random.uniform() } },
      { sum: [smooth, { linear: { variance: 1e-3, offset: 50, offsetVariance: 1 } }] },
    ]);
    const noise = oneOf(random, [0.05, 1]);
    const time = Array.from({ length: COUNT }, () => Math.round(1000 * random.uniform()) / 10);
    const y = time.map((t) => Math.sin(t / 20) + Math.sqrt(noise) * random.normal());
    const asked = [time[0], -30, 50.05, 110, 400];
    expect(hasLowRank(kernel, time, noise)).toBe(true);
    const posterior = process({ kernel, noise }).condition({ columns: { time, y } });
    const terms = asked.map((t) => `y(${t})`);
    expectAgreement(posterior, terms, conditionByElimination(kernel, time, y, asked, noise));

    const early = (_, row) => time[row] <= 50.05;
    const earlier = conditionByElimination(kernel, time.filter(early), y.filter(early), [50.05], noise);
    expectClose(posterior.filtered(["y(50.05)"]).means[0], earlier.means[0]);
  });
});

test("a rough part, however small, or noise near the kernel's rounding error, leaves the matrix whole", () => {
  const time = Array.from({ length: COUNT }, (_, i) => i);
  const smooth = { squaredExponential: { variance: 1, lengthscale: 200 } };
  expect(hasLowRank(smooth, time, 1)).toBe(true);
  expect(hasLowRank({ sum: [smooth, { matern12: { variance: 1e-9, lengthscale: 5 } }] }, time, 1)).toBe(false);
  expect(hasLowRank(smooth, time, 1e-8)).toBe(false);
});
