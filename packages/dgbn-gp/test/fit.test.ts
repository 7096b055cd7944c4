import { readFileSync } from "node:fs";
import { wholeTimes } from "@liftpgm/reference/series-generators";
import { expect, test } from "vitest";
import { dynamicNetwork, gaussianProcess } from "../src";
import { expectClose, network, process } from "./support";

const lines = readFileSync(new URL("../../../examples/nile/nile.csv", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .slice(1);
const nile = {
  columns: { time: lines.map((line) => line.split(",")[0]), flow: lines.map((line) => line.split(",")[1]) },
};

const nileModel = (start: number) =>
  network({
    time: { start: 1871 },
    variables: {
      level: { variance: { fit: start }, previous: { level: 1 }, initial: { variance: 1e12 } },
      flow: { variance: { fit: start }, parents: { level: 1 } },
    },
  });

test.each([0, 1e-12, 0.01, 1, 5000, 1e8])(
  "the Nile's variances are Durbin and Koopman's, from a start of %d",
  async (start) => {
    const { model, estimates, converged, logLikelihood } = await nileModel(start).fit(nile);
    expect(converged).toBe(true);
    expectClose(estimates[0].value, 1469.1, 1e-3);
    expectClose(estimates[1].value, 15099, 1e-3);
    expectClose(dynamicNetwork(model).condition(nile).logLikelihood, logLikelihood);
  },
);

test.each([1e-9, 1e5, 1e9])("a fit from the same start gives the same answer in units of %d", async (unit) => {
  const fitted = (factor: number) =>
    process({
      mean: { fit: 0 },
      noise: { fit: 1 },
      kernel: { matern12: { variance: { fit: 1 }, lengthscale: { fit: 1 } } },
    }).fit({ columns: { time: nile.columns.time, y: nile.columns.flow.map((flow) => factor * Number(flow)) } });
  const [plain, scaled] = [await fitted(1), await fitted(unit)];
  expect(scaled).toMatchObject({ converged: true, warnings: [] });
  expectClose(scaled.logLikelihood + 100 * Math.log(unit), plain.logLikelihood);
  expectClose(scaled.estimates[3].value, plain.estimates[3].value, 1e-4);
});

test.each([1e-3, 5, 7e9])("a constant series of %d has no maximum, and the fit says why", async (value) => {
  const { converged, warnings } = await nileModel(1).fit({
    columns: { ...nile.columns, flow: nile.columns.flow.map(() => value) },
  });
  expect(converged).toBe(false);
  expect(warnings).toEqual([expect.stringMatching(/fits the data exactly/)]);
});

test("independent values give the sample's mean and variance, with their standard errors", async () => {
  const { estimates } = await network({ variables: { flow: { mean: { fit: 0 }, variance: { fit: 1 } } } }).fit(nile);
  const flows = nile.columns.flow.map(Number);
  const mean = flows.reduce((sum, x) => sum + x) / 100;
  const variance = flows.reduce((sum, x) => sum + (x - mean) ** 2, 0) / 100;
  expectClose(estimates[0].value, mean, 1e-6);
  expectClose(estimates[1].value, variance, 1e-5);
  expectClose(estimates[0].standardError as number, Math.sqrt(variance / 100), 1e-3);
  expectClose(estimates[1].standardError as number, variance * Math.sqrt(2 / 100), 1e-3);
});

test("a variance may end at 0, and the weight of a variable called noise may be negative", async () => {
  const time = wholeTimes(40);
  const { estimates } = await network({
    inputs: ["noise"],
    variables: {
      level: { variance: { fit: 1 }, previous: { level: 1 }, initial: { variance: 100 } },
      y: { variance: { fit: 1 }, parents: { level: 1, noise: { fit: 1 } } },
    },
  }).fit({ columns: { time, noise: time.map((t) => t % 5), y: time.map((t) => (-1) ** t - 2 * (t % 5)) } });
  expect(estimates[0]).toMatchObject({ value: 0, standardError: null });
  expectClose(estimates[2].value, -2, 1e-4);
});

test.each(["matern32", "squaredExponential"])("a fitted %s kernel is a maximum", async (kind) => {
  const time = wholeTimes(60).map((t) => t + Math.sin(t) / 3);
  const kernelOf = <T>(variance: T, lengthscale: T) => ({ [kind]: { variance, lengthscale } }) as never;
  const y = time.map((t) => Math.sin(t / 4) + Math.sin(t * t) / 4);
  const table = { columns: { time, y } };
  const { model, logLikelihood, estimates } = await process({
    noise: { fit: 1 },
    kernel: kernelOf({ fit: 1 }, { fit: 2 }),
  }).fit(table);
  const [, variance, lengthscale] = estimates.map(({ value }) => value);
  for (const factor of [0.99, 1.01]) {
    for (const kernel of [kernelOf(variance * factor, lengthscale), kernelOf(variance, lengthscale * factor)]) {
      expect(gaussianProcess({ ...model, kernel }).condition(table).logLikelihood).toBeLessThan(logLikelihood);
    }
  }
});

test("a fit reports parameters that the data can't tell apart, and can be aborted", async () => {
  const variables = { a: { variance: { fit: 1e4 } }, flow: { mean: 900, variance: { fit: 2e4 }, parents: { a: 1 } } };
  expect((await network({ variables }).fit(nile)).warnings.join()).toMatch(
    /can't tell apart variables\.a\.variance, variables\.flow\.variance/,
  );
  const controller = new AbortController();
  await expect(
    nileModel(1).fit(nile, { signal: controller.signal, onProgress: () => controller.abort() }),
  ).rejects.toThrow(/abort/i);
});
