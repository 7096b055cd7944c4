import { seededRandom } from "@liftpgm/core";
import { modelOfNetwork, randomNetwork } from "@liftpgm/reference/discrete-models";
import { enumeratePosterior } from "@liftpgm/reference/discrete-worlds";
import { expect, test } from "vitest";
import { parfactorModel } from "../src";
import { BOOLEAN, chance, entries, modelOf } from "./helpers";

test("a Bayesian network's answers are those of enumeration, under gates and interventions too", () => {
  const random = seededRandom(8);
  const someOf = (share) => entries(7, (v) => [`v${v}`, random.uniform() < share ? "s1" : null]);
  for (let trial = 0; trial < 40; trial++) {
    const model = modelOfNetwork(randomNetwork(random, 7));
    if (trial % 2) {
      model.selectors = { S: { values: BOOLEAN, prior: [0.4, 0.6] } };
      model.factors[trial % 7].when = "S = true";
    }
    const [evidence, interventions] = [someOf(0.3), someOf(0.1)];
    const posterior = parfactorModel(model).condition(evidence, { do: interventions });
    const { terms, worlds, logLikelihood } = enumeratePosterior(model, evidence, interventions);
    posterior.marginals(terms).forEach(({ values: [first], probabilities }, t) => {
      const expected = worlds.reduce(
        (sum, { values, probability }) => sum + (values[t] === first ? probability : 0),
        0,
      );
      expect(probabilities[first]).toBeCloseTo(expected, 12);
    });
    expect(posterior.logLikelihood).toBeCloseTo(logLikelihood, 12);
    expect(posterior.mostProbable().logProbability).toBeCloseTo(
      Math.log(Math.max(...worlds.map(({ probability }) => probability))),
      12,
    );
    expect(posterior.plan.method).toBe("ground junction tree");
  }
});

test("a chain of 3,000 variables neither underflows nor overflows the stack", () => {
  const length = 3000;
  const model = modelOf({
    variables: entries(length, (i) => [`v${i}`, BOOLEAN]),
    factors: Array.from({ length: length - 1 }, (_, i) => ({ over: `v${i}, v${i + 1}`, table: [0.9, 0.1, 0.1, 0.9] })),
  });
  const posterior = parfactorModel(model).condition(entries(length - 2, (i) => [`v${i}`, i % 2 === 1]));
  expect(posterior.logLikelihood).toBeCloseTo(Math.log(0.5) + (length - 3) * Math.log(0.1), 8);
  expect(chance(posterior, `v${length - 1}`)).toBeCloseTo(0.82, 12);
  expect(posterior.joint([`v${length - 2}`, `v${length - 1}`]).joint[3].probability).toBeCloseTo(0.81, 12);
});

test("where the whole network is too wide, a question gets only the factors that it depends on", () => {
  const network = randomNetwork(seededRandom(3), 1000);
  const model = modelOfNetwork(network);
  const evidence = { v5: "s1", v30: "s0" };
  const posterior = parfactorModel({ ...model, variables: { ...model.variables, Idle: BOOLEAN } }).condition(evidence);
  const start = { sizes: network.sizes.slice(0, 40), parents: network.parents, tables: network.tables.slice(0, 40) };
  const expected = parfactorModel(modelOfNetwork(start)).condition(evidence);
  expect(chance(posterior, "Idle")).toBe(0.5);
  expect(posterior.logLikelihood).toBeCloseTo(expected.logLikelihood, 10);
  for (const term of ["v0", "v17", "v39"]) {
    expect(posterior.marginal(term).probabilities.s0).toBeCloseTo(expected.marginal(term).probabilities.s0, 12);
  }
  expect(posterior.joint(["v17", "v39"]).joint[0].probability).toBeCloseTo(
    expected.joint(["v17", "v39"]).joint[0].probability,
    12,
  );
  const withoutChildren = { ...model, factors: model.factors.map(({ over, table }) => ({ over, table })) };
  expect(parfactorModel(withoutChildren).explain(evidence).method).toBe("refused");
});

test("a rounded table is used as it stands, and an intervention cuts it whole", () => {
  const factors = [
    { over: "A", child: "A", table: [0.5, 0.5] },
    { over: "A, B", child: "B", rounded: true, table: [0.33, 0.66, 0.5, 0.5] },
  ];
  for (const method of ["tree", "elimination"]) {
    const compiled = parfactorModel(modelOf({ variables: { A: BOOLEAN, B: BOOLEAN }, factors }));
    expect(chance(compiled.condition({}, { method }), "A")).toBeCloseTo(1 / 1.99, 14);
    expect(chance(compiled.condition({}, { method, do: { B: true } }), "A")).toBe(0.5);
  }
});

test("a bare * asks for every variable without arguments", () => {
  const posteriorOf = (variables) =>
    parfactorModel(
      modelOf({ domains: { P: 3 }, variables, selectors: { S: { values: BOOLEAN, prior: [0.5, 0.5] } }, factors: [] }),
    ).condition();
  const posterior = posteriorOf({ B: BOOLEAN, "U(P)": BOOLEAN, A: BOOLEAN });
  expect(posterior.marginals(["*", "U(x)"]).map(({ variable }) => variable)).toEqual(["B", "A", "U(x)"]);
  expect(() => posterior.marginal("*")).toThrow("stands for several terms");
  expect(() => posteriorOf({ "R(P,P)": BOOLEAN }).marginals(["*"])).toThrow("such as R(*,*)");
});
