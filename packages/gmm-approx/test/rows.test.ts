import { componentsOf, conditionDirectly, momentsOf, selectBySorting } from "@liftpgm/reference/mixture";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { gaussianMixture, QueryError, TooCostlyError } from "../src";
import { evidenceOf, expectClose, header, pair, people, problem, shapes } from "./helpers";

const scatteredRows = (mixture, table) =>
  Number(mixture.explain(table).details[0].lines.at(-1).split(": ")[1].replace(",", ""));

function expectAsSingleQueries(mixture, table, rows, terms, options, every = 1) {
  const batch = mixture.batch(table, terms, options);
  const streamed = [...mixture.rows(table, terms, options)];
  expect(streamed.length).toBe(rows.length);
  expectClose(mixture.predict(table, terms, options)[1], [...batch.answers[1].means]);
  for (let row = 0; row < rows.length; row += every) {
    const single = mixture.condition(evidenceOf(mixture.model, rows[row]), options).query(terms);
    const summary = ({ answers, logLikelihood, components = 0, discardedMass = 0 }) => [
      answers.map((answer) => [answer.mean, answer.variance, answer.quantile(0.025), answer.cdf(answer.mean + 0.1)]),
      [logLikelihood, components, discardedMass],
    ];
    expectClose(summary(streamed[row]), summary(single), 1e-8);
    expectClose(
      [batch.logLikelihoods[row], batch.answers.map(({ means, variances }) => [means[row], variances[row]])],
      [single.logLikelihood, single.answers.map(({ mean, variance }) => [mean, variance])],
    );
  }
}

test("batches match the textbook formulas on both routes", async () => {
  const routes = new Set();
  await fc.assert(
    fc.property(shapes, fc.constantFrom(undefined, 0.05), (shape, epsilon) => {
      const { model, table, rows } = problem({ ...shape, rows: 14 });
      const mixture = gaussianMixture(model);
      const { answers, logLikelihoods, pruning } = mixture.batch(table, ["*"], { epsilon });
      expectClose(
        mixture.predict(table, ["*"], { epsilon }).map((column) => [...column]),
        answers.map(({ means }) => [...means]),
      );
      routes.add(scatteredRows(mixture, table) > 0);
      rows.forEach((values, row) => {
        const direct = conditionDirectly(componentsOf(model), values);
        const { kept } = selectBySorting(
          direct.components.map(({ weight }) => weight),
          epsilon ?? 0,
        );
        const { mean, covariance } = momentsOf(kept.map((k) => direct.components[k]));
        expectClose(logLikelihoods[row], direct.logLikelihood);
        expectClose(
          answers.map(({ means }) => means[row]),
          mean,
        );
        expectClose(
          answers.map(({ variances }) => variances[row]),
          covariance.map((line, j) => line[j]),
        );
        expect(pruning?.components[row]).toBe(epsilon && kept.length);
      });
    }),
    { numRuns: 60 },
  );
  expect(routes.size).toBe(2);
});

test.each([
  { size: 4, missing: 0.3, rows: 4500, layout: "overlapping", epsilon: undefined },
  { size: 30, missing: 0.1, rows: 700, layout: "separated", epsilon: undefined },
  { size: 30, missing: 0.02, rows: 1500, layout: "separated", epsilon: 0.01 },
])("long tables answer as single queries do: %o", ({ epsilon, ...shape }) => {
  const { model, table, rows } = problem({ ...shape, seed: 1, components: 9 });
  const mixture = gaussianMixture(model);
  expect(scatteredRows(mixture, table) > 0).toBe(shape.size > 4);
  expectAsSingleQueries(mixture, table, rows, ["x3", "x0", "x3", "x2"], { epsilon }, 23);
});

test.each(["separated", "overlapping"])(
  "many %s components of many variables answer as single queries do",
  (layout) => {
    const { model, table, rows } = problem({ seed: 4, components: 24, size: 27, layout, rows: 603 });
    for (const j of [0, 3]) {
      delete table.columns[`x${j}`];
      for (const row of rows) row[j] = Number.NaN;
    }
    expectAsSingleQueries(gaussianMixture(model), table, rows, ["x3", "x0"], {}, 7);
  },
);

test("singular and nearly singular components take the route that can handle them", () => {
  for (const variance of [0, 1e-9]) {
    const { model, table, rows } = problem({
      seed: 2,
      components: 3,
      size: 5,
      layout: "overlapping",
      missing: 0.3,
      rows: 40,
    });
    // In the first component x4 repeats x3, and so it does in every other row.
    const twin = (j) => Math.min(j, 3);
    model.means[0] = model.means[0].map((_, j, mean) => mean[twin(j)]);
    model.covariances[0] = model.covariances[0].map((line, i, all) => line.map((_, j) => all[twin(i)][twin(j)]));
    model.covariances[0][4][4] += variance;
    for (let row = 0; row < 40; row += 2) table.columns.x4[row] = rows[row][4] = rows[row][3];
    expectAsSingleQueries(gaussianMixture(model), table, rows, ["x0", "x1"], {});
  }
});

test("a light component far away still counts in the variance", () => {
  const means = [
    [0, 0],
    [10, 1e15],
  ];
  const mixture = gaussianMixture({
    ...people,
    weights: [0.5, 0.5],
    means,
    covariances: [pair(1, 0, 1), pair(1, 0, 1)],
  });
  const [weight] = mixture.batch({ columns: { height: [0] } }, ["weight"]).answers;
  expectClose(weight.variances[0], 1 + Math.exp(-50) * 1e30);
});

test("so does one whose regression leads far away, where the evidence is far out", () => {
  const covariances = [pair(1, 0.5, 1), pair(1, -0.5, 1)];
  const mixture = gaussianMixture({
    ...people,
    weights: [1, 1e-15],
    means: [
      [0, 0],
      [0, 0],
    ],
    covariances,
  });
  const [{ variances }] = mixture.batch({ columns: { height: [0, 2 ** 20] } }, ["weight"]).answers;
  const single = mixture.condition({ height: 2 ** 20 }).marginal("weight");
  expectClose([variances[0], variances[1], single.variance], [0.75, 0.7511, 0.7511], 1e-6);
});

test("joint rows, shared evidence and overrides", () => {
  const mixture = gaussianMixture(people);
  const table = { columns: { height: [170, null] } };
  const single = (evidence) => mixture.condition(evidence).query(["*"], { joint: true });
  expect([...mixture.rows(table, ["*"], { joint: true })]).toEqual([single({ height: 170 }), single({})]);
  expect([...mixture.rows(table, ["*"], { joint: true, shared: { weight: 70 }, set: { height: null } })]).toEqual([
    single({ weight: 70 }),
    single({ weight: 70 }),
  ]);
  expect(mixture.batch(table, []).logLikelihoods[1]).toBe(0);
  expect([...mixture.rows({ columns: { height: [] } }, ["weight"])]).toEqual([]);
  expect(() => mixture.rows(table, ["*"], { shared: { height: 1 } })).toThrow("row 1: height is 170 here, but 1");
  expect(() => mixture.condition(table)).toThrow("use rows()");
  expect(() => mixture.batch(table, ["*"], { joint: true })).toThrow(QueryError);
  expect(() => mixture.rows(table, ["*"], { maxCost: 1 })).toThrow(TooCostlyError);
});

test("a bad row is named by its line", () => {
  const fixed = gaussianMixture({ ...header, variables: ["x"], weights: [1], means: [[2]], covariances: [[[0]]] });
  const place = { source: "a.csv", lines: [2, 5] };
  expect(() => fixed.batch({ columns: { x: [2, 3] }, ...place }, ["x"])).toThrow(/a.csv, line 5: .*x = 3/);
  const far = { columns: { height: [170, 1e300] }, ...place };
  expect(() => [...gaussianMixture(people).rows(far, ["weight"])]).toThrow(/line 5: .*too far out/);
});
