import { enumerateHybrid } from "@liftpgm/reference/hybrid";
import { componentsOf, momentsOf } from "@liftpgm/reference/mixture";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hybridNetwork, ImpossibleEvidenceError, isDiscrete, QueryError, TooCostlyError } from "../src";
import { chanceOf, clinic, coin, expectClose, network, normal, problem, shapes, tableOf } from "./helpers";

function expectAsEnumerated(answers, { worlds, continuous }) {
  const { mean, covariance } = momentsOf(worlds);
  for (const answer of answers) {
    const { variable } = answer;
    const i = continuous.indexOf(variable);
    if (!isDiscrete(answer)) expectClose([answer.mean, answer.variance], [mean[i], covariance[i][i]], 1e-8);
    else
      for (const value of answer.values)
        expectClose(
          answer.probabilities[value],
          chanceOf(worlds, ({ values }) => values[variable] === value),
        );
  }
}

test("marginals, joints and mixtures match enumeration, with interventions", async () => {
  await fc.assert(
    fc.property(shapes, fc.constantFrom(0, 0.25), (shape, intervened) => {
      const { model, evidence, observe } = problem(shape);
      const interventions = observe(intervened);
      const direct = enumerateHybrid(model, evidence, interventions);
      fc.pre(direct.logLikelihood > -Infinity);
      const posterior = hybridNetwork(model).condition(evidence, { do: interventions });
      expect(posterior.plan.method).toBe("hybrid-elimination");
      expectClose(posterior.logLikelihood, direct.logLikelihood);
      expectAsEnumerated(
        Object.keys(model.variables).map((name) => posterior.marginal(name)),
        direct,
      );
      expectAsEnumerated(hybridNetwork(model).condition(evidence, { do: interventions }).marginals(["*"]), direct);
      const { answers, covariance, joint = [] } = posterior.joint(["*"]);
      const names = answers.filter(isDiscrete).map(({ variable }) => variable);
      expectClose(covariance, momentsOf(direct.worlds).covariance, 1e-8);
      expectClose(momentsOf(componentsOf(posterior.mixture(["*"]))).covariance, covariance, 1e-8);
      expectClose(
        joint.map(({ probability }) => probability),
        joint.map((row) =>
          chanceOf(direct.worlds, ({ values }) => names.every((name, i) => values[name] === row.values[i])),
        ),
      );
    }),
  );
});

test("too many configurations to write out are eliminated, with the same answers", async () => {
  await fc.assert(
    fc.property(fc.nat(), (seed) => {
      const { model, random, observe } = problem({ seed, discrete: 0, continuous: 1 });
      const names = range(10).map((i) => `D${i}`);
      for (const [i, name] of names.entries()) {
        const given = i > 0 ? [names[Math.floor(i * random.uniform())]] : [];
        const table = range(2 ** given.length).flatMap(() => coin(0.1 + 0.8 * random.uniform()).table);
        model.variables[name] = { values: ["no", "yes"], given, table };
        if (i % 2 === 0) continue;
        const cases = range(4).map(() => normal(random.normal(), 1 + random.uniform(), i > 5 ? { X0: 1 } : {}));
        model.variables[`Y${i}`] = { given: [names[i - 1], name], cases };
      }
      const evidence = Object.fromEntries(Object.entries(observe(1)).filter(([name]) => name.startsWith("Y")));
      const posterior = hybridNetwork(model).condition(evidence);
      const direct = enumerateHybrid(model, evidence);
      expectClose(posterior.logLikelihood, direct.logLikelihood);
      expectAsEnumerated([posterior.marginal("D3"), ...posterior.marginals(["*"])], direct);
    }),
    { numRuns: 3 },
  );
});

test("each row of a table is a query of its own, as objects and in columns", () => {
  const { model, observe } = problem({ seed: 7, discrete: 3, continuous: 3 });
  const rows = Array.from({ length: 60 }, () => observe(0.6));
  const compiled = hybridNetwork(model);
  const answers = [...compiled.rows(tableOf(model, rows), ["*"])];
  const batch = compiled.batch(tableOf(model, rows), ["X2", "D0"]);
  rows.forEach((row, i) => {
    expectAsEnumerated(answers[i].answers, enumerateHybrid(model, row));
    expectClose(
      [batch.logLikelihoods[i], batch.answers[0].means[i], batch.answers[1].probabilities[1][i]],
      [answers[i].logLikelihood, answers[i].answers[0].mean, answers[i].answers[5].probabilities["0"]],
    );
  });
  expect(compiled.explain(tableOf(model, rows), ["X2"]).details[0].lines[0]).toBe("rows: 60");
});

test("joint draws follow the posterior, across both sorts of variable", () => {
  const posterior = hybridNetwork(clinic).condition({ Pressure: 135 });
  const { columns } = posterior.sample(["Fit", "Age", "Pressure"], { count: 20_000, seed: 3 });
  const fit = columns[1].filter((_, i) => columns[0][i] === "yes");
  expectClose(fit.length / 20_000, posterior.marginal("Fit").probabilities.yes, 0.015);
  expectClose(fit.reduce((a, b) => a + b) / fit.length, posterior.update({ Fit: "yes" }).marginal("Age").mean, 0.006);
  expect(new Set(columns[2])).toEqual(new Set([135]));
  expect(posterior.sample(["*"], { count: 5 })).toEqual(posterior.sample(["*"], { count: 5, seed: 1 }));
});

test("an update leaves no stale result behind", () => {
  const compiled = hybridNetwork(clinic);
  const first = compiled.condition({ Pressure: 135 }, { do: { Fit: "no" } });
  const before = first.query(["*"]);
  expect(first.update({ Pressure: 110, Fit: "yes" }).query(["*"])).toEqual(
    compiled.condition({ Pressure: 110 }, { do: { Fit: "yes" } }).query(["*"]),
  );
  expect(first.update({ Pressure: null, Fit: null }).query(["*"])).toEqual(compiled.condition().query(["*"]));
  expect(first.query(["*"])).toEqual(before);
});

const range = (length) => [...new Array(length).keys()];

test("forty discrete variables cost only the configurations that each term depends on", () => {
  const sensors = hybridNetwork(
    network({
      Truth: { cases: [normal(0, 1)] },
      ...Object.fromEntries(range(40).map((i) => [`Broken${i}`, coin(0.1)])),
      ...Object.fromEntries(
        range(40).map((i) => [`Y${i}`, { given: [`Broken${i}`], cases: [normal(0, 1, { Truth: 1 }), normal(0, 100)] }]),
      ),
    }),
  );
  expectClose(sensors.condition().marginals(["*"]).at(-1).variance, 0.9 * 2 + 0.1 * 100);
  expect(sensors.condition().sample(["*"], { count: 10 }).columns).toHaveLength(81);
  expect(sensors.explain({ Y0: 1 }, ["Y1"])).toMatchObject({ groundSize: 81, liftedSize: 5 });
  const all = Object.fromEntries(range(40).map((i) => [`Y${i}`, 1]));
  expect(() => sensors.condition(all)).toThrow(TooCostlyError);
  expect(() => sensors.condition(all)).toThrow(/configurations of Broken0, .*epsilon/);
  expect(sensors.explain(all, ["Truth"]).method).toBe("refused");
  expect(() => sensors.condition({ Truth: 0 }, { maxCost: 1e6 }).joint(Object.keys(all))).toThrow(
    "covariance of 40 terms",
  );
});

test("cases that only shift a mean share a covariance, and others don't", () => {
  const steps = range(8).flatMap((t) => {
    const parents = t > 0 ? { [`X${t - 1}`]: 0.8 } : {};
    return [
      [`D${t}`, coin(0.3)],
      [
        `X${t}`,
        { given: [`D${t}`], cases: [normal(0, 1, parents), normal(3, t === 2 ? 4 : 1, t === 5 ? {} : parents)] },
      ],
    ];
  });
  const model = network(Object.fromEntries(steps));
  expectAsEnumerated(hybridNetwork(model).condition({ X7: 4 }).marginals(["*"]), enumerateHybrid(model, { X7: 4 }));
});

test("a point mass outweighs a density, but only where it is possible", () => {
  const weather = hybridNetwork(
    network({
      Wet: coin(0.4),
      Clouds: { values: ["no", "yes"], given: ["Wet"], table: [1, 0, 0.2, 0.8] },
      Rain: { given: ["Wet"], cases: [normal(0, 0), normal(0, 1e-8)] },
    }),
  );
  const dry = weather.condition({ Rain: 0 });
  expectClose([dry.marginal("Wet").probabilities.yes, dry.logLikelihood], [0, Math.log(0.6)]);
  expect(weather.condition({ Rain: 1 }).marginal("Wet").probabilities.yes).toBe(1);
  expectClose(weather.condition({ Rain: 0, Clouds: "yes" }).logLikelihood, Math.log(0.32 / Math.sqrt(2e-8 * Math.PI)));
  expect(() => weather.condition({ Wet: "no", Clouds: "yes" })).toThrow("Clouds = yes has probability 0");
  expect(() => [...weather.rows({ columns: { Wet: ["no", "no"], Rain: [0, 1] } }, [])]).toThrow(/row 2: .*on Rain/);
});

test("a relation without noise is checked up to rounding", () => {
  const one = { cases: [normal(0, 1)] };
  const sums = hybridNetwork(
    network({ a: one, b: one, c: one, total: { cases: [normal(0, 0, { a: 1, b: 1, c: -1 })] } }),
  );
  const parts = { a: 0.1, b: 0.2, c: 0.3 };
  expect(sums.condition({ ...parts, total: 0 }).logLikelihood).toBe(sums.condition(parts).logLikelihood);
  expect(() => sums.condition({ ...parts, total: 1e-6 })).toThrow(ImpossibleEvidenceError);
  expect(sums.condition({ a: 1, b: 2, total: 0 }).marginal("c")).toMatchObject({ mean: 3, variance: 0 });
});

test("far evidence gives weights, not NaN", () => {
  expect(hybridNetwork(clinic).condition({ Pressure: 1e9 }).marginal("Smoker").probabilities).toEqual({
    no: 0,
    yes: 1,
  });
  expect(() => hybridNetwork(clinic).condition({ Pressure: 1e200 })).toThrow(ImpossibleEvidenceError);
  expect(() => hybridNetwork(clinic).condition().mixture(["Fit"])).toThrow(QueryError);
});

test.each([1e10, 1e30])("a prior of variance %d costs no digits", (wide) => {
  const reading = { cases: [normal(0, 1e-4, { level: 1 })] };
  const model = network({ level: { cases: [normal(0, wide)] }, a: reading, b: reading });
  const { answers, logLikelihood } = hybridNetwork(model).condition({ a: 1, b: 1.02 }).query(["level"]);
  const expected = -Math.log(2 * Math.PI * Math.sqrt(2e-4 * wide)) - 1 - 1.01 ** 2 / wide / 2;
  expectClose([answers[0].mean, answers[0].variance / 5e-5, logLikelihood], [1.01, 1, expected], 1e-12);
});

test("a step with hardly any noise costs no digits either", () => {
  const model = network({
    x: { cases: [normal(0, 1)] },
    copy: { cases: [normal(0, 1e-24, { x: 1 })] },
    y: { cases: [normal(0, 1, { copy: 1 })] },
  });
  const { answers, covariance } = hybridNetwork(model).condition({ y: 3 }).joint(["x", "copy"]);
  expectClose([answers[0].mean, answers[1].mean, covariance], [1.5, 1.5, 0.5, 0.5, 0.5, 0.5], 1e-12);
});

test("a variable without noise matches enumeration too, observed or not", async () => {
  await fc.assert(
    fc.property(shapes, fc.constantFrom({}, { Total: 2 }, { Reading: 2 }), (shape, more) => {
      const { model, evidence } = problem(shape);
      const parents = Object.fromEntries(range(shape.continuous).map((i) => [`X${i}`, 1]));
      Object.assign(model.variables, {
        Rest: { cases: [normal(0, 1)] },
        Total: { cases: [normal(1, 0, { ...parents, Rest: -1 })] },
        Twice: { cases: [normal(0, 0, { Total: 2, X0: 1 })] },
        Reading: { cases: [normal(0, 1, { Twice: 0.5, Rest: 1 })] },
      });
      const direct = enumerateHybrid(model, { ...evidence, ...more });
      const { answers, covariance, logLikelihood } = hybridNetwork(model)
        .condition({ ...evidence, ...more })
        .query(["*"], { joint: true });
      expectAsEnumerated(answers, direct);
      expectClose([logLikelihood, covariance], [direct.logLikelihood, momentsOf(direct.worlds).covariance], 1e-8);
    }),
    { numRuns: 40 },
  );
});
