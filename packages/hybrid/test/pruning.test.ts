import { normalCdf } from "@liftpgm/core";
import { enumerateHybrid } from "@liftpgm/reference/hybrid";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hybridNetwork, isDiscrete, TooCostlyError } from "../src";
import { answerQuestion } from "../src/answers";
import { Inference } from "../src/inference";
import { planOf } from "../src/plan";
import { questionOf } from "../src/question";
import { readModel } from "../src/read-model";
import { rolesOf, Structure } from "../src/structure";
import { chanceOf, coin, expectClose, network, normal, problem, shapes } from "./helpers";

/** Random events about each term must be right within the discarded mass. */
function expectWithinBound({ answers, discardedMass, logLikelihood }, direct, epsilon, random) {
  expect(discardedMass).toBeLessThanOrEqual(epsilon);
  expect(logLikelihood).toBeLessThanOrEqual(direct.logLikelihood + 1e-9);
  expect(logLikelihood).toBeGreaterThanOrEqual(direct.logLikelihood + Math.log(1 - discardedMass) - 1e-9);
  for (const answer of answers.filter((own) => own.variance !== 0)) {
    const i = direct.continuous.indexOf(answer.variable);
    const [from, to] = [3 * random.normal(), 3 * random.normal()];
    const below = ({ mean, covariance }, x) => normalCdf((x - mean[i]) / Math.sqrt(covariance[i][i]));
    const error = isDiscrete(answer)
      ? answer.probabilities["1"] - chanceOf(direct.worlds, ({ values }) => values[answer.variable] === "1")
      : answer.cdf(to) - answer.cdf(from) - chanceOf(direct.worlds, (world) => below(world, to) - below(world, from));
    expect(Math.abs(error)).toBeLessThanOrEqual(discardedMass + 1e-9);
  }
}

test("selection among all configurations keeps its bound", async () => {
  let dropped = 0;
  await fc.assert(
    fc.property(shapes, fc.constantFrom(0.01, 0.3), (shape, epsilon) => {
      const { model, evidence, random } = problem(shape);
      const compiled = hybridNetwork(model);
      const answer = compiled.condition(evidence, { epsilon }).query(["*"]);
      expect(compiled.explain(evidence, ["*"], { epsilon }).method).toBe("hybrid-pruned");
      expectWithinBound(answer, enumerateHybrid(model, evidence), epsilon, random);
      dropped += Number(answer.discardedMass > 0);
    }),
    { numRuns: 150 },
  );
  expect(dropped).toBeGreaterThan(10);
});

test("the best-first search keeps its bound, and with epsilon 0 is exact", async () => {
  let [searched, dropped] = [0, 0];
  await fc.assert(
    fc.property(shapes, fc.constantFrom(0, 0.01, 0.3), (shape, epsilon) => {
      const { model, random, observe } = problem({ ...shape, discrete: 5, continuous: 5 });
      const evidence = { ...observe(0.5), D0: null, D1: null, D2: null };
      const { variables, network: compiled } = readModel(model);
      const values = variables.read(evidence);
      // With so low a limit, blocks of four configurations count as too large to enumerate.
      const structure = new Structure(
        compiled,
        rolesOf(values, () => false),
        16_000,
      );
      const query = variables.query(["X4", "X1", "D1"]);
      if (planOf(structure, query, epsilon).method !== "hybrid-best-first") return;
      const answer = answerQuestion(
        new Inference(structure, values, { epsilon, maxCost: 1e10 }),
        questionOf(structure, query, false),
      );
      const known = Object.fromEntries(Object.entries(evidence).filter(([, value]) => value !== null));
      expectWithinBound(answer, enumerateHybrid(model, known), epsilon, random);
      searched++;
      dropped += Number(answer.discardedMass > 0);
    }),
  );
  expect(Math.min(searched - 30, dropped - 20)).toBeGreaterThan(0);
});

/** A level that jumps now and then, and is measured at each step. */
function jumps(steps, chance, noise = 1) {
  const entries = Array.from({ length: steps }, (_, t) => {
    const parents = t > 0 ? { [`level${t - 1}`]: 1 } : {};
    return [
      [`Jump${t}`, coin(chance)],
      [`level${t}`, { given: [`Jump${t}`], cases: [normal(0, 0.01, parents), normal(0, 400, parents)] }],
      [`y${t}`, { cases: [normal(0, noise, { [`level${t}`]: 1 })] }],
    ];
  });
  return hybridNetwork(network(Object.fromEntries(entries.flat())));
}

const series = (steps) =>
  Object.fromEntries(Array.from({ length: steps }, (_, t) => [`y${t}`, 20 * Number(t >= 9) + 0.5 * Math.sin(t)]));

test("the search finds a jump among 2^30 configurations", () => {
  const posterior = jumps(30, 0.002).condition(series(30), { epsilon: 0.01 });
  const { answers, components, discardedMass } = posterior.query(["Jump9", "level29"]);
  expect(posterior.plan.method).toBe("hybrid-best-first");
  expect(Math.max(components / 1000, discardedMass / 0.01)).toBeLessThan(1);
  expectClose([answers[0].probabilities.yes, answers[1].mean], [1, 20], 0.02);
  expect(posterior.sample(["Jump9"], { count: 3 }).columns).toEqual([["yes", "yes", "yes"]]);
});

test("a search that can't succeed is refused", () => {
  expect(() => jumps(30, 0.5).condition(series(30), { epsilon: 1e-9, maxCost: 1e8 }).logLikelihood).toThrow(
    TooCostlyError,
  );
  expect(() => jumps(30, 0.5, 0).condition(series(30), { epsilon: 0.1 }).logLikelihood).toThrow(
    "y0, which has no noise",
  );
});
