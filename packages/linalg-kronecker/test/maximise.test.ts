import * as fc from "fast-check";
import { inverse, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { fromRows, maximise, uncertainty } from "../src";
import { expectClose, randomCovariance, uniforms } from "./support";

/** The log-likelihood of n values with this mean and mean squared deviation. */
const normalSample = (n, centre, spread) => (mean, variance) =>
  (-n / 2) * (Math.log(2 * Math.PI * variance) + (spread + (centre - mean) ** 2) / variance);

/** Six groups of five, from their sums of squares. The maximum is at within/24 and (between/6 − within/24)/5. */
const oneWay = (between, within) => (group, noise) =>
  -0.5 * (24 * Math.log(noise) + within / noise + 6 * Math.log(noise + 5 * group) + between / (noise + 5 * group));

test("Rosenbrock's valley, with and without a gradient", async () => {
  const value = ([x, y]) => -100 * (y - x * x) ** 2 - (1 - x) ** 2;
  const gradient = ([x, y]) => [400 * x * (y - x * x) + 2 * (1 - x), -200 * (y - x * x)];
  for (const evaluate of [value, (x) => ({ value: value(x), derivatives: () => ({ gradient: gradient(x) }) })]) {
    const found = await maximise({ start: [-1.2, 1], evaluate });
    expect(found.converged).toBe(true);
    expectClose(found.x, [1, 1], 1e-5);
  }
});

test("concave quadratics in a box meet the optimality conditions, and give their standard errors", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 8 }), fc.nat(), async (n, seed) => {
      const random = uniforms(seed);
      const a = randomCovariance(n, random);
      const centre = Array.from({ length: n }, () => 4 * random() - 2);
      const slopes = (x) => a.mmul(Matrix.columnVector(centre.map((c, i) => c - x[i]))).to1DArray();
      const found = await maximise({
        start: centre.map(() => 0.3),
        lower: centre.map(() => 0),
        upper: centre.map(() => 1),
        evaluate: (x) => {
          if (x.some((value) => value < 0 || value > 1)) throw new Error("out of bounds");
          return slopes(x).reduce((sum, slope, i) => sum + (slope * (x[i] - centre[i])) / 2, 0);
        },
      });
      expect(found.converged).toBe(true);
      slopes(found.x).forEach((slope, i) => {
        if (found.atBound.includes(i)) expect(found.x[i]).toBe(slope > 0 ? 1 : 0);
        else expect(slope).toBeCloseTo(0, 7);
      });
      const free = [...centre.keys()].filter((i) => !found.atBound.includes(i));
      const errors = uncertainty(found).standardErrors.filter((error) => error !== null);
      expectClose(errors, free.length ? inverse(a.selection(free, free)).diag().map(Math.sqrt) : [], 1e-5);
    }),
  );
});

test.each([
  ["variance", (x) => x, 1, { lower: [-Infinity, 0] }],
  ["standard deviation", (x) => x * x, 1, { lower: [-Infinity, 0] }],
  ["log variance", Math.exp, 0, { maxStep: [Infinity, 2] }],
])(
  "a mean and a %s are found from 0 and 1, whatever the units and the sample size",
  async (_, variance, start, limits) => {
    for (const n of [5, 1e3, 1e7]) {
      for (const unit of [1e-8, 1e-3, 1, 1e4, 1e9]) {
        for (const offset of [0, 3, 1e4]) {
          const likelihood = normalSample(n, offset * unit, unit * unit);
          const found = await maximise({
            start: [0, start],
            ...limits,
            evaluate: ([m, v]) => likelihood(m, variance(v)),
          });
          expect(found.converged, `${n} ${unit} ${offset}`).toBe(true);
          expectClose([found.x[0] / unit - offset, variance(found.x[1]) / unit ** 2], [0, 1], 1e-5);
          expect((uncertainty(found).standardErrors[0] / unit) * Math.sqrt(n)).toBeCloseTo(1, 3);
        }
      }
    }
  },
);

test("a standard deviation ends exactly at 0 when that is best, and leaves 0 when it is not", async () => {
  for (const start of [0, 1e-3, 1, 300]) {
    const fit = (likelihood) =>
      maximise({ start: [start, 1], lower: [0, 0], evaluate: ([g, e]) => likelihood(g * g, e * e) });
    const none = await fit(oneWay(40, 360));
    expect(none).toMatchObject({ converged: true, atBound: [0] });
    expectClose(none.x, [0, Math.sqrt(400 / 30)], 1e-6);
    expect(uncertainty(none).standardErrors[0]).toBe(null);
    expectClose((await fit(oneWay(600, 360))).x, [Math.sqrt(17), Math.sqrt(15)], 1e-6);
  }
});

test("with the expected information, a handful of evaluations suffice", async () => {
  const found = await maximise({
    start: [1, 1],
    lower: [0, 0],
    evaluate: ([group, noise]) => {
      const total = noise + 5 * group;
      const [slope, bend] = [300 / total ** 2 - 3 / total, 3 / total ** 2];
      const gradient = [5 * slope, slope + 180 / noise ** 2 - 12 / noise];
      const information = fromRows([
        [25 * bend, 5 * bend],
        [5 * bend, bend + 12 / noise ** 2],
      ]);
      return { value: oneWay(600, 360)(group, noise), derivatives: () => ({ gradient, information }) };
    },
  });
  expectClose(found.x, [17, 15], 1e-8);
  expect(found.evaluations).toBeLessThan(6);
});

test("a start on a saddle is left", async () => {
  const found = await maximise({ start: [0, 0], evaluate: ([a, b]) => -((a * b - 2) ** 2) - (a - b) ** 2 / 10 });
  expectClose(found.x.map(Math.abs), [Math.SQRT2, Math.SQRT2], 1e-5);
});

test("coordinates that only act together, or not at all, are named", async () => {
  for (const n of [10, 1e3, 1e6]) {
    for (const [variance, start] of [
      [(x) => x * x, 1],
      [Math.exp, 0],
    ]) {
      const likelihood = normalSample(n, 3, 7);
      const found = await maximise({
        start: [0, start, 5, start + 0.5],
        evaluate: ([mean, a, _, b]) => likelihood(mean, variance(a) + variance(b)),
      });
      const { standardErrors, unidentified } = uncertainty(found);
      expect(found.converged).toBe(true);
      expect(found.x[2]).toBe(5);
      expect(unidentified.toSorted()).toEqual([[1, 3], [2]]);
      expect(standardErrors).toEqual([expect.closeTo(Math.sqrt(7 / n), 4), null, null, null]);
    }
  }
});

test("refused points are stepped around, and a refused start is reported", async () => {
  const evaluate = ([x]) => Math.log(x) - 100 * x;
  expectClose((await maximise({ start: [5], evaluate })).x, [0.01], 1e-7);
  expect(await maximise({ start: [-1], evaluate })).toMatchObject({ converged: false, value: -Infinity });
});

test("a search that is cut short or unbounded names what was still moving", async () => {
  const short = await maximise({
    start: [1, 9],
    maxIterations: 1,
    evaluate: ([a, b]) => -((a - 1) ** 2) - Math.cosh(b) * b ** 4,
  });
  expect(short).toMatchObject({ converged: false, iterations: 1, unsettled: [1] });
  const unbounded = await maximise({
    start: [1, 1],
    lower: [-9, 0],
    evaluate: ([a, v]) => -((a - 1) ** 2) - Math.log(v),
  });
  expect(unbounded).toMatchObject({ converged: false, unsettled: [1] });
});

test("the hook sees rising values and can end the search", async () => {
  const values = [];
  const onIteration = async ({ iteration, value }) => {
    values.push(value);
    if (iteration === 2) throw new Error("stopped");
  };
  await expect(maximise({ start: [9], evaluate: ([x]) => -Math.cosh(x), onIteration })).rejects.toThrow("stopped");
  expect(values[1]).toBeGreaterThan(values[0]);
});

test("nothing to search", async () => {
  expect(await maximise({ start: [], evaluate: () => -3 })).toMatchObject({ converged: true, value: -3 });
});
