import { normalCdf } from "@liftpgm/core";
import { componentsOf, conditionDirectly, momentsOf, selectBySorting } from "@liftpgm/reference/mixture";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { gaussianMixture, ImpossibleEvidenceError, MixtureAnswer } from "../src";
import { Pattern } from "../src/pattern";
import { readModel } from "../src/read-model";
import { Screen } from "../src/screen";
import { evidenceOf, expectClose, header, pair, people, problem, shapes } from "./helpers";

test("exact and pruned answers match the textbook formulas", async () => {
  await fc.assert(
    fc.property(shapes, fc.constantFrom(undefined, 0.001, 0.2), (shape, epsilon) => {
      const { model, rows } = problem({ ...shape, rows: 1 });
      const direct = conditionDirectly(componentsOf(model), rows[0]);
      const { kept, discardedMass } = selectBySorting(
        direct.components.map(({ weight }) => weight),
        epsilon ?? 0,
      );
      const { mean, covariance } = momentsOf(kept.map((k) => direct.components[k]));
      const posterior = gaussianMixture(model).condition(evidenceOf(model, rows[0]), { epsilon });
      const joint = posterior.joint(model.variables.toReversed());
      expect(posterior.plan.method).toBe(epsilon ? "pruned-mixture" : "exact-mixture");
      expectClose(posterior.logLikelihood, direct.logLikelihood);
      expectClose(
        joint.answers.map((answer) => answer.mean),
        mean.toReversed(),
      );
      expectClose(
        joint.answers.map((answer) => answer.variance),
        covariance.map((row, i) => row[i]).toReversed(),
      );
      expectClose(joint.covariance, covariance.map((row) => row.toReversed()).toReversed());
      if (epsilon)
        expectClose([posterior.pruning.components, posterior.pruning.discardedMass], [kept.length, discardedMass]);
      expectClose(momentsOf(componentsOf(posterior.mixture(["*"]))).covariance, covariance);
    }),
  );
});

test("pruning changes no event's probability by more than the discarded mass", async () => {
  await fc.assert(
    fc.property(shapes, fc.constantFrom(0.01, 0.3), (shape, epsilon) => {
      const { model, rows, random } = problem({ ...shape, components: 20, layout: "overlapping", rows: 1 });
      const evidence = { ...evidenceOf(model, rows[0]), x0: null };
      const mixture = gaussianMixture(model);
      const [exact, pruned] = [mixture.condition(evidence), mixture.condition(evidence, { epsilon })];
      const ends = [0, 1, 2, 3].map(() => 2 * random.normal()).sort((a, b) => a - b);
      const chance = (answer) => ends.reduce((sum, x, i) => sum + (i % 2 ? 1 : -1) * answer.cdf(x), 0);
      const error = Math.abs(chance(exact.marginal("x0")) - chance(pruned.marginal("x0")));
      expect(error).toBeLessThanOrEqual(pruned.pruning.discardedMass + 1e-12);
      expect(pruned.pruning.discardedMass).toBeLessThanOrEqual(epsilon);
    }),
    { numRuns: 30 },
  );
});

test("a dropped spike moves the moments, which epsilon doesn't bound", () => {
  const spike = {
    ...header,
    variables: ["q"],
    weights: [0.995, 0.005],
    means: [[0], [1000]],
    covariances: [[[1]], [[1e-6]]],
  };
  expectClose(gaussianMixture(spike).condition().marginal("q").mean, 5);
  expect(gaussianMixture(spike).condition({}, { epsilon: 0.01 }).query(["q"])).toMatchObject({
    answers: [{ mean: 0, variance: 1 }],
    components: 1,
    logLikelihood: 0,
  });
});

test("quantiles invert the distribution function, in the tails and between far modes", async () => {
  const component = fc.record({
    weight: fc.integer({ min: 1, max: 1000 }),
    mean: fc.integer({ min: -50, max: 50 }),
    variance: fc.constantFrom(1e-6, 0.1, 1, 100),
  });
  const levels = fc.constantFrom(1e-12, 0.025, 0.3, 0.5, 0.975, 1 - 1e-9);
  await fc.assert(
    fc.property(fc.array(component, { minLength: 1, maxLength: 6 }), levels, (raw, p) => {
      const total = raw.reduce((sum, { weight }) => sum + weight, 0);
      const components = raw.map((own) => ({ ...own, weight: own.weight / total }));
      const x = new MixtureAnswer("x", 0, 1, () => components).quantile(p);
      const side = p > 0.5 ? -1 : 1;
      const tail = components.reduce(
        (sum, c) => sum + c.weight * normalCdf((side * (x - c.mean)) / Math.sqrt(c.variance)),
        0,
      );
      expectClose(tail / Math.min(p, 1 - p), 1, 1e-8);
    }),
    { numRuns: 500 },
  );
});

const weather = {
  ...header,
  variables: ["rain", "sun"],
  weights: [0.6, 0.4],
  means: [
    [0, 9],
    [8, 3],
  ],
  covariances: [pair(0, 0, 4), pair(25, -4, 2)],
};

test("a point mass is a jump of the distribution function", () => {
  const rain = gaussianMixture(weather).condition().marginal("rain");
  expect([0.03, 0.5, 0.6].map((p) => rain.quantile(p))).toEqual([0, 0, 0]);
  expect([rain.quantile(0), rain.quantile(1), rain.density(0)]).toEqual([-Infinity, Infinity, Infinity]);
  expectClose(rain.quantile(0.8), 8);
  expectClose(rain.density(8), 0.4 / Math.sqrt(2 * Math.PI * 25));
});

test("a component that fixes a value takes all weight or none", () => {
  const mixture = gaussianMixture(weather);
  expect([...mixture.condition({ rain: 0 }).weights]).toEqual([1, 0]);
  expect([...mixture.condition({ rain: 0.5 }).weights]).toEqual([0, 1]);
  const dry = gaussianMixture({ ...weather, weights: [1, 0] });
  expect(() => dry.condition({ rain: 2 })).toThrow(ImpossibleEvidenceError);
  expect(() => dry.condition({ rain: 2 })).toThrow("rain = 2");
});

test("evidence that other evidence determines is skipped if it agrees", () => {
  const line = gaussianMixture({
    ...header,
    variables: ["x", "y"],
    weights: [1],
    means: [[0.1, 0.3]],
    covariances: [pair(0.1, 0.3, 0.9)],
  });
  expectClose(line.condition({ x: 0.7, y: 2.1 }).logLikelihood, line.condition({ x: 0.7 }).logLikelihood);
  expect(line.condition({ x: 0.7 }).marginal("y").variance).toBe(0);
  expect(() => line.condition({ x: 0.7, y: 2.11 })).toThrow(ImpossibleEvidenceError);
});

test("far evidence, small units and large offsets keep their digits", () => {
  const usual = gaussianMixture(people).condition({ height: 172 }).marginal("weight");
  expectClose([usual.mean, usual.variance], [71.39465324176969, 113.30414403890124]);
  const moved = (scale, offset) => {
    const means = people.means.map((mean) => mean.map((x) => x * scale + offset));
    const covariances = people.covariances.map((rows) => rows.map((row) => row.map((x) => x * scale ** 2)));
    return gaussianMixture({ ...people, means, covariances })
      .condition({ height: 172 * scale + offset })
      .marginal("weight");
  };
  expectClose(moved(1e-30, 0).variance / 1e-60, usual.variance);
  expectClose(moved(1, 1e9).variance, usual.variance, 1e-7);
  expect([...gaussianMixture(people).condition({ height: 1e12 }).weights]).toEqual([0, 1]);
  expect(() => gaussianMixture(people).condition({ height: 1e200 })).toThrow(/too far out.*height/);
});

test("draws are seeded, and have the posterior's moments", () => {
  const { model } = problem({ seed: 3, components: 3, size: 3, layout: "separated", missing: 0, rows: 0 });
  const posterior = gaussianMixture(model).condition({ x1: 0.5 });
  const { variables, columns } = posterior.sample(["*"], { count: 40_000, seed: 2 });
  const { answers, covariance } = posterior.joint(["*"]);
  const average = (of) => columns[0].reduce((sum, _, i) => sum + of(i), 0) / 40_000;
  expect(variables).toEqual(model.variables);
  expect(new Set(columns[1])).toEqual(new Set([0.5]));
  expectClose(
    average((i) => columns[2][i]),
    answers[2].mean,
    0.05,
  );
  expectClose(
    average((i) => (columns[0][i] - answers[0].mean) * (columns[2][i] - answers[2].mean)),
    covariance[0][2],
    0.1,
  );
  expect(posterior.sample(["x0"], { count: 3, seed: 2 })).toEqual(posterior.sample(["x0"], { count: 3, seed: 2 }));
  const below = answers[0].sample(10_000).filter((x) => x < answers[0].quantile(0.2));
  expectClose(below.length / 10_000, 0.2, 0.02);
});

test("updates and prepared queries answer as fresh ones do, and leave the old posterior alone", () => {
  const { model } = problem({ seed: 5, components: 4, size: 4, layout: "overlapping", missing: 0, rows: 0 });
  const mixture = gaussianMixture(model);
  const fresh = (evidence) => mixture.condition(evidence).query(["*"], { joint: true });
  const first = mixture.condition({ x0: 1, x2: 2 });
  expect(first.update({ x2: 3 }).query(["*"], { joint: true })).toEqual(fresh({ x0: 1, x2: 3 }));
  expect(first.update({ x2: null, x3: 1 }).query(["*"], { joint: true })).toEqual(fresh({ x0: 1, x3: 1 }));
  expect(first.query(["*"], { joint: true })).toEqual(fresh({ x2: 2, x0: 1 }));
  const prepared = mixture.prepare(["x2", "x0"]);
  for (const x0 of [1, 7])
    expect(prepared.condition([2, x0]).query(["*"], { joint: true })).toEqual(fresh({ x0, x2: 2 }));
  expect(() => prepared.condition([1])).toThrow("prepared for 2 values");
  expect(() => prepared.condition([1, Number.NaN])).toThrow("x0 must be a finite number");
});

test("components that are ruled out without a factorisation change no answer", async () => {
  await fc.assert(
    fc.property(shapes, fc.constantFrom(1, 2, 5), (shape, stretch) => {
      const { model, random } = problem({ ...shape, components: 30, size: shape.size + 4, rows: 1 });
      model.means = model.means.map((mean) => mean.map((x) => stretch * x));
      const row = model.means[7].map((x) => (random.uniform() < shape.missing ? Number.NaN : x + 2 * random.normal()));
      const direct = conditionDirectly(componentsOf(model), row);
      const posterior = gaussianMixture(model).condition(evidenceOf(model, row));
      expectClose(posterior.logLikelihood, direct.logLikelihood, 1e-12);
      expectClose(posterior.joint(["*"]).covariance, momentsOf(direct.components).covariance);
      direct.components.forEach(({ weight }, k) => {
        if (weight > 1e-13) expectClose(posterior.weights[k] / weight, 1);
      });
    }),
    { numRuns: 30 },
  );
});

test("the screen rules out distant components, and never one that reaches the score", () => {
  const { model, rows } = problem({ seed: 1, components: 40, size: 12, layout: "separated", rows: 1 });
  const { mixture } = readModel(model);
  const [values, observed] = [Float64Array.from(rows[0]), [0, 2, 3, 5, 7, 8, 9, 11]];
  const scores = [...new Pattern(mixture, observed).score(values, false, Infinity)];
  const screen = new Screen(mixture, observed, values);
  expect(screen.leader).toBe(scores.indexOf(Math.max(...scores)));
  expect(scores.filter((score, k) => screen.trails(k, score))).toEqual([]);
  expect(scores.filter((_, k) => screen.trails(k, scores[screen.leader] - 10)).length).toBeGreaterThan(30);
});
