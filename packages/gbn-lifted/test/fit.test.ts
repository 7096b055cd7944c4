import { freeParameters, Population, seededRandom, withValues } from "@liftpgm/core";
import {
  CROSSED_TEMPLATE,
  crossedData,
  GROUPED_TEMPLATE,
  groupedData,
  SLOPE_TEMPLATE,
  slopeData,
} from "@liftpgm/reference/gaussian-data";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { gaussianNetwork } from "../src";
import { summariseEvidence } from "../src/fit/evidence";
import { Profile } from "../src/fit/profile";
import { search } from "../src/fit/search";
import { compile } from "../src/model/compile";
import { CompiledNetwork } from "../src/network";
import { expectClose, model, ROUTES, scenarios } from "./support";

const free = (start: number) => ({ fit: start });

/** Frees about half of the numbers other than 0 and `times`. */
function freed<T>(value: T, chance: () => boolean): T {
  if (typeof value === "number") return (value !== 0 && chance() ? free(value) : value) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, own]) => [key, freed(own, chance)])) as T;
}

test("on every route the profile is the posterior's likelihood, and its gradient that of differences", async () => {
  await fc.assert(
    fc.property(scenarios({ zeros: 0, allForms: true }), fc.nat(), fc.boolean(), ({ model, given }, seed, reml) => {
      const random = seededRandom(seed);
      const template = { ...model, variables: freed(model.variables, () => random.uniform() < 0.5) };
      const network = compile(template);
      for (const route of ROUTES) {
        const { hidden, samples } = summariseEvidence(network, Population.read(network.vocabulary, given), {
          ...route,
          maxCost: Infinity,
        });
        const profile = new Profile(network, hidden, samples, reml);
        const start = profile.searched.map((parameter) => parameter.start);
        const point = profile.at(start);
        if (!point) throw new Error("no density");
        const { gradient } = point.score();
        const slopes = start.map((value, k) => {
          const [above, below] = [1e-5, -1e-5].map((step) => profile.at(start.with(k, value + step))?.value as number);
          return (above - below) / 2e-5;
        });
        expectClose(gradient, slopes, 1e-4);
        const { free: all } = network.parameters;
        const fitted = withValues(
          template,
          all,
          all.map(({ slot }) => point.values[slot]),
        );
        if (!reml) expectClose(point.value, gaussianNetwork(fitted).condition(given).logLikelihood, 1e-8);
      }
    }),
    { numRuns: 60 },
  );
});

test.each(ROUTES)("the data say nothing about the weight of inputs that sum to 0, on the route %j", async (route) => {
  const template = model({
    domains: { Plot: "observed", Month: "observed" },
    inputs: ["rain(Plot,Month)"],
    variables: { "crop(Plot)": { intercept: free(0), variance: free(1), parents: { rain: { average: free(0) } } } },
  });
  const rain = {
    Plot: [..."aaabbbccc"],
    Month: [..."123123123"],
    rain: [0.1, 0.2, -0.3, 0.7, -0.4, -0.3, 1.1, 2.2, -3.3],
  };
  const { estimates, warnings } = await new CompiledNetwork(template, route).fit([
    { columns: rain },
    { columns: { Plot: [..."abc"], crop: [1, 2, 6] } },
  ]);
  expect(warnings).toEqual([expect.stringMatching(/say nothing about .*rain/)]);
  expectClose(
    estimates.map(({ value }) => value),
    [3, 14 / 3, 0],
    1e-6,
  );
});

test("data without noise have no maximum, and the fit says why", async () => {
  const columns = slopeData(1, 12, 6, "own");
  const y = Float64Array.from(columns.x, (x) => 3 + 2 * x);
  const { converged, warnings } = await gaussianNetwork(SLOPE_TEMPLATE).fit({ columns: { ...columns, y } });
  expect(converged).toBe(false);
  expect(warnings).toEqual([expect.stringMatching(/fits the data exactly.*y\(Group,Row\)\.variance/)]);
});

test("a variance ends at exactly 0, without a standard error", async () => {
  const columns = { Group: ["a", "a", "b", "b", "c", "c"], y: [1, 5, 4, 2.2, 0, 6.1] };
  const fit = await gaussianNetwork(GROUPED_TEMPLATE).fit({ columns });
  expect(fit).toMatchObject({ converged: true, warnings: [] });
  expect(fit.estimates[0]).toEqual({ name: "variables.level(Group).variance", value: 0, standardError: null });
  expectClose(fit.estimates[2].value, columns.y.reduce((sum, y) => sum + (y - 3.05) ** 2, 0) / 6, 1e-6);
});

test("the estimates don't depend on the starting values or the units", async () => {
  const columns = slopeData(2, 15, 6, "shared");
  const expected = await gaussianNetwork(SLOPE_TEMPLATE).fit({ columns });
  for (const [unit, start] of [
    [1e-4, 1],
    [1e5, 1],
    [1, 1e7],
    [1, 0],
  ]) {
    const parameters = freeParameters(SLOPE_TEMPLATE).filter(({ name }) => name.endsWith("variance"));
    const template = withValues(SLOPE_TEMPLATE, parameters, parameters.map(() => free(start)) as never);
    const fit = await gaussianNetwork(template).fit({ columns: { ...columns, y: columns.y.map((y) => y * unit) } });
    expect(fit.converged).toBe(true);
    expectClose(fit.logLikelihood + 90 * Math.log(unit), expected.logLikelihood, 1e-10);
  }
});

test("a regression on an observed parent has the estimates and standard errors of least squares", async () => {
  const [x, y] = [
    [11, 12, 13, 14, 15, 16],
    [2.1, 3.9, 6.2, 7.8, 10.3, 11.7],
  ];
  const variables = {
    "x(Row)": { mean: free(0), variance: free(1) },
    "y(Row)": { intercept: free(0), variance: free(1), parents: { x: free(0) } },
  };
  const { estimates } = await gaussianNetwork(model({ domains: { Row: "rows" }, variables })).fit({
    columns: { x, y },
  });
  const slope = x.reduce((sum, value, i) => sum + (value - 13.5) * y[i], 0) / 17.5;
  const noise = y.reduce((sum, value, i) => sum + (value - 7 - slope * (x[i] - 13.5)) ** 2, 0) / 6;
  expectClose(
    estimates.map(({ value }) => value),
    [13.5, 17.5 / 6, 7 - 13.5 * slope, noise, slope],
    1e-6,
    0,
  );
  const errors = [17.5 / 36, (17.5 / 6) ** 2 / 3, noise * (1 / 6 + 13.5 ** 2 / 17.5), noise ** 2 / 3, noise / 17.5];
  expectClose(
    estimates.map(({ standardError }) => standardError),
    errors.map(Math.sqrt),
    1e-4,
    0,
  );
});

function confounded(instrument: number) {
  const { normal } = seededRandom(8);
  const rows = Array.from({ length: 400 }, () => {
    const [z, u] = [normal(), normal()];
    const x = instrument * z + u + normal();
    return { z, x, y: 2 * x + u + normal() };
  });
  const variables = {
    "u(Row)": { variance: 1 },
    "x(Row)": { intercept: 0, variance: free(1), parents: { u: 1, ...(instrument > 0 && { z: free(0) }) } },
    "y(Row)": { intercept: 0, variance: free(1), parents: { x: free(0), u: free(0.5) } },
  };
  const columns = Object.fromEntries((["z", "x", "y"] as const).map((name) => [name, rows.map((row) => row[name])]));
  return {
    rows,
    fit: gaussianNetwork(model({ domains: { Row: "rows" }, inputs: ["z(Row)"], variables })).fit({ columns }),
  };
}

test("with a hidden confounder, an instrument gives the estimate and standard error of two-stage least squares", async () => {
  const { rows, fit } = confounded(1);
  const sum = (term: (row: (typeof rows)[0]) => number) => rows.reduce((total, row) => total + term(row), 0);
  const effect = sum(({ z, y }) => z * y) / sum(({ z, x }) => z * x);
  const error =
    Math.sqrt((sum(({ x, y }) => (y - effect * x) ** 2) / 400) * sum(({ z }) => z * z)) / sum(({ z, x }) => z * x);
  const { estimates, warnings } = await fit;
  expect(warnings).toEqual([]);
  const { value, standardError } = estimates.find(({ name }) => name.endsWith("parents.x")) ?? {};
  expectClose([value, standardError], [effect, error], 1e-3, 0);
});

test("parameters that the data can't tell apart are named", async () => {
  expect((await confounded(0).fit).warnings.join()).toMatch(/can't tell apart.*parents\.x.*parents\.u/);
  const single = await gaussianNetwork(GROUPED_TEMPLATE).fit({ columns: groupedData(1, 30, 1) });
  expect(single.warnings.join()).toMatch(/can't tell apart.*level\(Group\)\.variance.*y\(Group,Row\)\.variance/);
  const variables = { ...GROUPED_TEMPLATE.variables, "level(Group)": { fixed: { "*": free(0) } } };
  const aliased = await gaussianNetwork({ ...GROUPED_TEMPLATE, variables }).fit({ columns: groupedData(1, 3, 4) });
  expect(aliased.warnings.join()).toMatch(/can't tell apart.*fixed\.0.*intercept/);
  expect(aliased.estimates.filter(({ standardError }) => standardError === null)).toHaveLength(4);
});

test("a fixed variable gets a constant per member that has data", async () => {
  const variables = {
    "cell(A,B)": { fixed: { "*": free(0) } },
    "y(A,B,Row)": { variance: free(1), parents: { cell: 1 } },
  };
  const columns = { A: ["p", "p", "p", "q, r", "q, r"], B: ["1", "1", "2", "1", "1"], y: [1, 3, 7, 10, 14] };
  const fit = await gaussianNetwork(model({ domains: { A: "observed", B: "observed", Row: "rows" }, variables })).fit({
    columns,
  });
  const near = (value: number) => expect.closeTo(value, 9);
  expect(fit.model.variables["cell(A,B)"]).toEqual({ fixed: { "p,1": near(2), "p,2": near(7), '"q, r",1': near(12) } });
  expect(fit.warnings).toEqual([]);
  const posterior = gaussianNetwork(fit.model).condition({ columns });
  expectClose(posterior.logLikelihood, fit.logLikelihood);
  expect(() => posterior.marginal('cell("q, r",2)')).toThrow(/needs a constant/);
});

test("a fit reports progress, can be aborted, and says when it ran out of iterations", async () => {
  const network = gaussianNetwork(SLOPE_TEMPLATE);
  const columns = slopeData(2, 15, 6, "own");
  const seen: number[] = [];
  const fit = await network.fit({ columns }, { onProgress: ({ iteration }) => seen.push(iteration) });
  expect(seen).toEqual(Array.from({ length: fit.iterations }, (_, i) => i + 1));
  const controller = new AbortController();
  await expect(
    network.fit({ columns }, { signal: controller.signal, onProgress: () => controller.abort() }),
  ).rejects.toThrow(/abort/);
  const cut = await network.fit({ columns }, { maxIterations: 1 });
  expect(cut).toMatchObject({ converged: false, iterations: 1 });
  expect(cut.warnings[0]).toMatch(/did not converge: variables\./);
});

test("data without any spread end in a warning, and no data in a refusal", async () => {
  const network = gaussianNetwork(GROUPED_TEMPLATE);
  const fit = await network.fit({ columns: { Group: ["a", "a", "b", "b"], y: [3, 3, 3, 3] } });
  expect(fit.converged).toBe(false);
  expect(fit.estimates.every(({ value }) => Number.isFinite(value))).toBe(true);
  await expect(network.fit({})).rejects.toThrow(/nothing to fit/);
});

function withCovariates(columns: Record<string, Int32Array | Float64Array>, reml = false) {
  const inputs = Object.keys(columns).filter((name) => name !== "Group" && name !== "y");
  const response = GROUPED_TEMPLATE.variables["y(Group,Row)"];
  const parents = { level: 1, ...Object.fromEntries(inputs.map((name) => [name, free(0)])) };
  return gaussianNetwork({
    ...GROUPED_TEMPLATE,
    inputs: inputs.map((name) => `${name}(Group,Row)`),
    variables: { ...GROUPED_TEMPLATE.variables, "y(Group,Row)": { ...response, parents } },
  }).fit({ columns }, { reml });
}

test("a covariate far from 0, such as a date, has the same weight as a centred one", async () => {
  const columns = slopeData(3, 12, 8, "shared");
  for (const reml of [false, true]) {
    const [near, ...far] = await Promise.all(
      [0, 20_240_101, 1.7e9].map(async (offset) => {
        const fit = await withCovariates({ ...columns, x: columns.x.map((x) => x + offset) }, reml);
        expect(fit).toMatchObject({ converged: true, warnings: [] });
        const { value, standardError } = fit.estimates[3];
        return [fit.logLikelihood, value, standardError];
      }),
    );
    for (const own of far) expectClose(own, near, 1e-6);
  }
});

test("powers of a year are told apart, and a difference of two dates from those dates is not", async () => {
  const { Group, x, y } = slopeData(3, 12, 8, "shared");
  const [near, far] = await Promise.all(
    [0, 2000].map((offset) => {
      const [first, second, third] = [1, 2, 3].map((power) => x.map((time) => (time + offset) ** power));
      return withCovariates({ Group, first, second, third, y });
    }),
  );
  expectClose(far.logLikelihood, near.logLikelihood, 1e-7);
  const [from, to] = [x.map((time) => 2e7 + time), x.map((time) => 2e7 + time * time)];
  const { warnings } = await withCovariates({ Group, from, to, span: to.map((end, row) => end - from[row]), y });
  expect(warnings.join()).toMatch(/can't tell apart.*parents\.from.*parents\.to.*parents\.span/);
});

test("backfitting starts a large crossed fit next to the maximum that the model's own start leads to", async () => {
  const network = compile(CROSSED_TEMPLATE);
  const population = Population.read(network.vocabulary, { columns: crossedData(4, 8000, 600, 350) });
  const { hidden, samples, start } = summariseEvidence(network, population, { maxCost: Infinity, denseBudget: 0 });
  const profile = new Profile(network, hidden, samples, false);
  const [quick, plain] = [
    await search(profile, start, [], {}),
    await search(profile, network.parameters.values(), [], {}),
  ];
  expect(quick.iterations).toBeLessThan(plain.iterations);
  expectClose(quick.point.values, plain.point.values, 1e-5, 0);
  for (const { slot } of profile.searched) expectClose(start[slot], plain.point.values[slot], 0.01, 0);
});
