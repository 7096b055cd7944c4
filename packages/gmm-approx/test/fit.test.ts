import { componentsOf, conditionDirectly, emStepDirectly } from "@liftpgm/reference/mixture";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { EvidenceError, gaussianMixture } from "../src";
import { expectClose, header, pair, problem, shapes } from "./helpers";

const free = (value) => (Array.isArray(value) ? value.map(free) : { fit: value });
const freed = (model) => ({
  ...model,
  weights: free(model.weights),
  means: free(model.means),
  covariances: free(model.covariances),
});
const likelihoodOf = (model, table) =>
  gaussianMixture(model)
    .batch(table, [])
    .logLikelihoods.reduce((a, b) => a + b);

test("an iteration matches EM written out row by row, with missing cells", async () => {
  await fc.assert(
    fc.property(shapes, async (shape) => {
      const { model, table, rows } = problem({ ...shape, layout: "overlapping", components: 3, rows: 60 });
      const used = rows.filter((row) => row.some(Number.isFinite));
      const direct = emStepDirectly(componentsOf(model), used);
      const result = await gaussianMixture(freed(model)).fit(table, { maxIterations: 1 });
      const numbers = (components) => components.map(({ weight, mean, covariance }) => [weight, mean, covariance]);
      expectClose(numbers(componentsOf(result.model)), numbers(direct));
      expectClose(
        result.logLikelihood,
        used.reduce((sum, row) => sum + conditionDirectly(direct, row).logLikelihood, 0),
      );
    }),
    { numRuns: 20 },
  );
});

test("the likelihood never falls, and ends where no free number can raise it", async () => {
  const { model, table } = problem({ seed: 4, components: 2, size: 2, layout: "overlapping", missing: 0.2, rows: 900 });
  const start = {
    ...freed(model),
    means: [[{ fit: -1 }, 0.2], free([1, 0])],
    covariances: [free(pair(1, 0.5, 1)), pair(1, 0.2, 1)],
  };
  const trail = [];
  const result = await gaussianMixture(start).fit(table, {
    onProgress: ({ logLikelihood }) => trail.push(logLikelihood),
  });
  expect(trail).toEqual(trail.toSorted((a, b) => a - b));
  expect(result).toMatchObject({ converged: true, warnings: [], aic: 2 * 7 - 2 * result.logLikelihood });
  expect([result.model.means[0][1], result.model.covariances[1]]).toEqual([0.2, pair(1, 0.2, 1)]);
  expect(result.estimates[2]).toMatchObject({ name: "means[0][0]", value: result.model.means[0][0] });
  for (const step of [-0.01, 0.01]) {
    const moved = structuredClone(result.model);
    moved.means[0][0] += step;
    expect(likelihoodOf(moved, table)).toBeLessThan(result.logLikelihood);
  }
});

test("BIC finds the number of components, whatever the units and the order of the rows", async () => {
  const { model, table } = problem({ seed: 8, components: 3, size: 4, layout: "separated", missing: 0.1, rows: 500 });
  const template = gaussianMixture({ ...header, variables: model.variables, components: [1, 2, 3, 4], restarts: 3 });
  const result = await template.fit(table);
  expect(result.candidates.map(({ components }) => components)).toEqual([1, 2, 3, 4]);
  expectClose(
    result.model.means,
    model.means.toSorted((a, b) => a[0] - b[0]),
    0.3,
  );
  expectClose(likelihoodOf(result.model, table), result.logLikelihood);
  const columns = Object.entries(table.columns).map(([name, column]) => [
    name,
    column.toReversed().map((x) => x * 1e-6),
  ]);
  expectClose((await template.fit({ columns })).model.weights, result.model.weights, 1e-6);
});

const line = { ...header, variables: ["x"] };
const column = (...x) => ({ columns: { x } });

test("a start far from the rows loses no digits, and several tables are one", async () => {
  const start = gaussianMixture({ ...line, weights: [1], means: free([[0]]), covariances: free([[[1]]]) });
  const { model } = await start.fit([column(1e9 + 1, 1e9 + 2), column(null, 1e9 + 3)]);
  expectClose([model.means, model.covariances], [1e9 + 2, 2 / 3], 1e-12);
});

test("what has no maximum is reported", async () => {
  const two = (means) => gaussianMixture(freed({ ...line, weights: [0.5, 0.5], means, covariances: [[[1]], [[1]]] }));
  const spiky = column(0.1, 0.1, 0.1, 5, 6, 7, 9);
  await expect(two([[6], [0]]).fit(spiky)).rejects.toThrow(
    /component 2 collapsed onto about 3 of the rows, in which x .* near x = 0.1,/,
  );
  await expect(two([[6], [1000]]).fit(spiky)).rejects.toThrow("component 2 has no rows left");
  expect((await two([[6], [6]]).fit(spiky)).warnings[0]).toContain("start alike");
  const scratch = (components) => gaussianMixture({ ...line, components });
  await expect(scratch(2).fit(column(1, 1, 1, 1))).rejects.toThrow("x is 1 in every row");
  await expect(scratch(9).fit(spiky)).rejects.toThrow("need at least 18 rows");
  await expect(scratch(1).fit(column(null))).rejects.toThrow(EvidenceError);
  expect((await scratch([1, 2]).fit(spiky)).warnings[0]).toContain("No fit has 2 components");
});

test("partly free weights and covariances, reml and an aborted fit are refused", async () => {
  const { model, table } = problem({ seed: 1, components: 2, size: 2, layout: "separated", missing: 0, rows: 50 });
  const fit = (change, options) => gaussianMixture({ ...freed(model), ...change }).fit(table, options);
  await expect(fit({ weights: [{ fit: 0.5 }, 0.5] })).rejects.toThrow("the weights can be fitted only as a whole");
  await expect(fit({ covariances: [pair(1, 0, 1), pair({ fit: 1 }, 0, 1)] })).rejects.toThrow("component 2 can be");
  await expect(fit({}, { reml: true })).rejects.toThrow("reml");
  await expect(fit({}, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
});
