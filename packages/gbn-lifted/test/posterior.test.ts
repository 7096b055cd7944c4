import { groundJoint, groundPosterior } from "@liftpgm/reference/gaussian-ground";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { gaussianNetwork } from "../src";
import { CompiledNetwork } from "../src/network";
import { expectClose, model, ROUTES, scenarios } from "./support";

const SEASONS = model({
  domains: { P: 9 },
  variables: {
    Season: { mean: 1, variance: 4 },
    "S(P)": { variance: 2, parents: { Season: 0.5 } },
    "H(P)": { mean: 10, variance: 1, parents: { S: -3 } },
  },
  derived: { gap: { "S(ann)": 1, "S(bob)": -1 } },
});

test("a * query answers for each named member, then once for all others", () => {
  const posterior = gaussianNetwork(SEASONS).condition({ "H(ann)": 7, "H(bob)": 14.5 });
  const answers = posterior.marginals(["S(*)"]);
  const stranger = posterior.marginal("S(cem)");
  expect(answers).toMatchObject([{ variable: "S(ann)" }, { variable: "S(bob)" }, { variable: "S(*)", members: 7 }]);
  expect(stranger).toMatchObject({ mean: answers[2].mean, variance: answers[2].variance, withoutEvidence: ["cem"] });
  expect(() => posterior.marginal("S(*)")).toThrow(/several terms/);
});

test("without evidence the answer is the prior, and variance is not standard deviation", () => {
  const posterior = gaussianNetwork(SEASONS).condition();
  const answer = posterior.marginal("Season");
  expect(posterior.logLikelihood).toBe(0);
  expect([answer.mean, answer.variance, answer.standardDeviation]).toEqual([1, 4, 2]);
  expectClose(answer.quantile(0.975), 1 + 2 * 1.959963984540054);
});

test("an observed term answers with exactly its value", () => {
  const answers = gaussianNetwork(SEASONS).condition({ "H(*)": 0.1, "H(ann)": 0.7 }).marginals(["H(ann)", "H(bob)"]);
  expect(answers).toMatchObject([
    { mean: 0.7, variance: 0 },
    { mean: 0.1, variance: 0 },
  ]);
});

test("a derived term is the combination of its parts, in every kind of query", () => {
  const posterior = gaussianNetwork(SEASONS).condition({ "H(ann)": 7, "H(cem)": 9 });
  const { answers, covariance = [] } = posterior.joint(["S(ann)", "gap", "S(bob)"]);
  const [ann, gap, bob] = answers;
  expectClose([gap.mean, gap.variance], [ann.mean - bob.mean, ann.variance + bob.variance - 2 * covariance[0][2]]);
  expectClose(covariance[0][1], ann.variance - covariance[0][2]);
  const { means, variances } = posterior.moments(["S(ann)", "gap", "S(bob)"]);
  expectClose([means, variances], [answers.map(({ mean }) => mean), answers.map(({ variance }) => variance)]);
  const { columns } = posterior.sample(["S(ann)", "gap", "S(bob)"], { count: 3 }) as {
    columns: readonly Float64Array[];
  };
  expectClose(
    columns[1],
    columns[0].map((value, i) => value - columns[2][i]),
  );
});

test("values given with * are those given term by term", () => {
  const variables = {
    "A(P)": { variance: 1 },
    "B(Q)": { variance: 2 },
    "Y(Q,P)": { variance: 3, parents: { A: 1, B: -1 } },
  };
  const network = gaussianNetwork(model({ domains: { P: 4, Q: 3 }, variables }));
  const terms = ["A(a)", "A(b)", "B(x)", "B(y)", "A(c)"];
  const spelt = [..."xyz"].flatMap((q) =>
    [..."abcd"].map((p) => [`Y(${q},${p})`, q === "x" ? (p === "a" ? 5 : 2) : 1] as const),
  );
  const [short, long] = [{ "Y(x,a)": 5, "Y(*,*)": 1, "Y(x,*)": 2 }, new Map(spelt)].map((evidence) => {
    const posterior = network.condition(evidence);
    return [posterior.logLikelihood, posterior.moments(terms).means, posterior.joint(terms).covariance];
  });
  expectClose(short, long);
});

test("the answer doesn't depend on the order of variables or of evidence", async () => {
  await fc.assert(
    fc.property(scenarios({ zeros: 0, allForms: true }), ({ model, given, query }) => {
      const reversed = <T extends object>(record: T) => Object.fromEntries(Object.entries(record).reverse()) as T;
      const first = gaussianNetwork(model).condition(given);
      const second = gaussianNetwork({ ...model, variables: reversed(model.variables) }).condition(
        given.map(reversed).reverse(),
      );
      expectClose(
        [second.logLikelihood, second.moments(query).means],
        [first.logLikelihood, first.moments(query).means],
      );
    }),
    { numRuns: 30 },
  );
});

test("an update is the posterior of the changed evidence, and leaves the first one as it was", async () => {
  await fc.assert(
    fc.property(
      scenarios({ zeros: 0, allForms: true }),
      fc.nat(),
      fc.option(fc.integer({ min: -3, max: 3 })),
      (scenario, pick, value) => {
        const { model, world, given, evidence, query } = scenario;
        const known = Object.keys({ ...evidence, ...(value !== null && world.inputValues) });
        fc.pre(known.length > 0);
        const changes = { [known[pick % known.length]]: value };
        const network = gaussianNetwork(model);
        const first = network.condition(given);
        const summary = (posterior: typeof first) => [
          posterior.logLikelihood,
          posterior.moments(query).means,
          posterior.moments(query).variances,
        ];
        const before = summary(first);
        expectClose(summary(first.update(changes)), summary(network.condition(given, { set: changes })));
        expect(summary(first)).toEqual(before);
      },
    ),
    { numRuns: 60 },
  );
});

test("joint draws have the posterior's means and covariances on every route", async () => {
  const count = 1500;
  await fc.assert(
    fc.property(
      scenarios({ zeros: 0.1, allForms: true }),
      fc.constantFrom(...ROUTES),
      ({ model, given, imposed, evidence, equations, query }, route) => {
        const { mean, covariance } = groundPosterior(groundJoint(equations), evidence, query);
        const draws = new CompiledNetwork(model, route).condition(given, { do: imposed }).sample(query, { count });
        const centred = (draws.columns as Float64Array[]).map((column, i) => column.map((value) => value - mean[i]));
        const average = (values: Float64Array) => values.reduce((a, b) => a + b) / count;
        const deviation = (i: number) => Math.sqrt(Math.abs(covariance[i][i])) + 1e-6;
        centred.forEach((first, i) => {
          expect(Math.abs(average(first))).toBeLessThan((5 * deviation(i)) / Math.sqrt(count));
          for (const [j, second] of centred.entries()) {
            const error = average(first.map((value, k) => value * second[k])) - covariance[i][j];
            expect(Math.abs(error)).toBeLessThan((7 * deviation(i) * deviation(j)) / Math.sqrt(count));
          }
        });
      },
    ),
    { numRuns: 20 },
  );
});

test("draws follow their seed", () => {
  const draw = (seed: number) =>
    gaussianNetwork(SEASONS).condition({ "H(ann)": 7 }).sample(["S(*)"], { count: 2, seed });
  expect(draw(4)).toEqual(draw(4));
  expect(draw(4).columns).not.toEqual(draw(5).columns);
  expect(draw(4).variables).toEqual(["S(ann)", "S(*)"]);
});

test("the graph has a node per variable and a labelled edge per parent", () => {
  const { nodes, edges } = gaussianNetwork(SEASONS).graph();
  expect(edges.map(({ from, to, label }) => `${nodes[from].name} ${label} ${nodes[to].name}`)).toEqual([
    "Season 0.5 S(P)",
    "S(P) -3 H(P)",
  ]);
});
