import { seededRandom } from "@liftpgm/core";
import { drawHybrid, enumerateHybrid } from "@liftpgm/reference/hybrid";
import { expect, test } from "vitest";
import { hybridNetwork } from "../src";
import { clinic, coin, expectClose, network, normal, tableOf } from "./helpers";

const free = (parents = {}) => normal({ fit: 0 }, { fit: 1 }, parents);
const line = (declared) => hybridNetwork(network({ x: { cases: [free()] }, y: { cases: [declared] } }));
const points = { columns: { x: [1, 2, 3, 4], y: [2, 3, 5, 6] } };

test("complete rows give least squares, with standard errors", async () => {
  const { model, estimates, iterations } = await line(free({ x: { fit: 0 } })).fit(points);
  const [{ intercept, variance, parents }] = model.variables.y.cases;
  expectClose([intercept, parents.x, variance, iterations], [0.5, 1.4, 0.05, 0]);
  expect(estimates[4].name).toBe("variables.y.cases[0].parents.x");
  expectClose([estimates[2].standardError, estimates[4].standardError], [Math.sqrt(0.05 * 1.5), 0.1]);
});

test("numbers that are given stay, and the others adapt to them", async () => {
  const caseOf = async (declared) => (await line(declared).fit(points)).model.variables.y.cases[0];
  const throughOne = await caseOf(normal(1, 2, { x: { fit: 7 } }));
  expectClose([throughOne.intercept, throughOne.variance, throughOne.parents.x], [1, 2, 37 / 30]);
  const unitSlope = await caseOf(free({ x: 1 }));
  expectClose([unitSlope.intercept, unitSlope.variance], [1.5, 0.25]);
  const die = hybridNetwork(network({ Die: { values: [1, 2, 3], table: [0.2, { fit: 0.4 }, { fit: 0.4 }] } }));
  expectClose((await die.fit({ columns: { Die: [1, 2, 3, 3, 3] } })).model.variables.Die.table, [0.2, 0.2, 0.6]);
});

test("with missing cells, EM ends at a maximum of the enumerated likelihood", async () => {
  const random = seededRandom(2);
  const rows = Array.from({ length: 120 }, () =>
    Object.fromEntries(Object.entries(drawHybrid(clinic, random)).filter(() => random.uniform() > 0.25)),
  );
  const template = network({
    Smoker: { values: ["no", "yes"], table: "fit" },
    Fit: { values: ["no", "yes"], given: ["Smoker"], table: "fit" },
    Age: { cases: [free()] },
    Pressure: { given: ["Smoker"], cases: { each: free({ Age: { fit: 0 } }) } },
  });
  const result = await hybridNetwork(template).fit(tableOf(clinic, rows));
  const likelihoodOf = (model) => rows.reduce((sum, row) => sum + enumerateHybrid(model, row).logLikelihood, 0);
  expect(result).toMatchObject({ converged: true, warnings: [], aic: 2 * 11 - 2 * result.logLikelihood });
  expectClose(result.logLikelihood, likelihoodOf(result.model));
  const moves = [
    ({ Fit }, step) => Fit.table.splice(2, 2, Fit.table[2] + step, Fit.table[3] - step),
    ({ Age }, step) => (Age.cases[0].variance += 20 * step),
    ({ Pressure }, step) => (Pressure.cases[1].parents.Age += step / 10),
    ({ Pressure }, step) => (Pressure.cases[0].variance += 20 * step),
  ];
  for (const move of moves) {
    for (const step of [-0.005, 0.005]) {
      const moved = structuredClone(result.model);
      move(moved.variables, step);
      expect(likelihoodOf(moved)).toBeLessThan(result.logLikelihood);
    }
  }
});

test("a class that is never observed is found although its cases start alike", async () => {
  const truth = network({
    Class: coin(0.3),
    x: { given: ["Class"], cases: [normal(0, 1), normal(8, 2)] },
  });
  const random = seededRandom(1);
  const x = Array.from({ length: 300 }, () => drawHybrid(truth, random).x);
  const template = network({ Class: { ...coin(), table: "fit" }, x: { given: ["Class"], cases: { each: free() } } });
  const { model, warnings } = await hybridNetwork(template).fit({ columns: { x } });
  expectClose(
    model.variables.x.cases.map(({ intercept }) => intercept),
    [0, 8],
    0.2,
  );
  expect(warnings).toEqual([expect.stringContaining("No row has a value of Class")]);
});

test("what the rows don't determine, or rule out, is reported", async () => {
  const groups = (table) =>
    hybridNetwork(network({ G: { values: ["a", "b"], table }, y: { given: ["G"], cases: { each: free() } } }));
  const rows = (...G) => ({ columns: { G, y: [1, 2, 4] } });
  expect((await groups("fit").fit(rows("a", "a", "a"))).warnings).toEqual([expect.stringContaining("y given G = b")]);
  await expect(groups("fit").fit(rows("a", "a", "b"))).rejects.toThrow("y given G = b fits its rows exactly");
  await expect(groups([0, 1]).fit(rows("a", "a", "a"))).rejects.toThrow("G is a in some, which has probability 0");
  const constant = hybridNetwork(network({ x: { cases: [normal(0, 1)] }, y: { cases: [free({ x: { fit: 0 } })] } }));
  expect((await constant.fit({ columns: { x: [0.1, 0.1, 0.1], y: [1, 2, 4] } })).warnings[0]).toContain(
    "weight of x in y",
  );
  await expect(line(normal(0, { fit: 0 })).fit(points)).rejects.toThrow("must start above 0");
  await expect(line(free()).fit(points, { reml: true })).rejects.toThrow("reml");
});

test("classes that overlap are found in few iterations, from rows that repeat", async () => {
  const random = seededRandom(3);
  const names = ["A", "B", "C", "D"];
  const withItems = (table, Class) =>
    network({
      Class,
      ...Object.fromEntries(names.map((name) => [name, { values: ["no", "yes"], given: ["Class"], table }])),
    });
  const truth = withItems([0.65, 0.35, 0.35, 0.65], coin(0.3));
  const rows = Array.from({ length: 3000 }, () => ({ ...drawHybrid(truth, random), Class: undefined }));
  const template = hybridNetwork(withItems("fit", { ...coin(), table: "fit" }));
  const { model, converged, iterations, logLikelihood } = await template.fit(tableOf(truth, rows));
  const likelihoodOf = (own) =>
    hybridNetwork(own)
      .batch(tableOf(truth, rows), [])
      .logLikelihoods.reduce((a, b) => a + b);
  expect(converged).toBe(true);
  expect(iterations).toBeLessThan(400);
  expectClose(logLikelihood, likelihoodOf(model));
  expect(logLikelihood).toBeGreaterThan(likelihoodOf(truth));
});

test("a hidden factor is found although its weights start at 0, and a class although its cases are written alike", async () => {
  const random = seededRandom(5);
  const factor = Array.from({ length: 400 }, () => random.normal());
  const names = ["a", "b", "c"];
  const columns = Object.fromEntries(names.map((name) => [name, factor.map((z) => 50 + 2 * z + random.normal())]));
  const items = Object.fromEntries(names.map((name) => [name, { cases: [free({ z: { fit: 0 } })] }]));
  const { model } = await hybridNetwork(network({ z: { cases: [normal(0, 1)] }, ...items })).fit({ columns });
  expectClose(
    names.map((name) => model.variables[name].cases[0].parents.z),
    [2, 2, 2],
    0.15,
  );
  const classes = network({ Class: { ...coin(), table: "fit" }, x: { given: ["Class"], cases: [free(), free()] } });
  const fitted = await hybridNetwork(classes).fit({ columns: { x: factor.map((z, i) => z + 8 * (i % 2)) } });
  expectClose(
    fitted.model.variables.x.cases.map(({ intercept }) => intercept),
    [0, 8],
    0.2,
  );
});

const threeGroups = hybridNetwork(
  network({ G: { values: ["a", "b", "c"], table: "fit" }, y: { given: ["G"], cases: { each: free() } } }),
);

test.each([1, 1e6])(
  "a configuration that no row shows doesn't shrink onto a row without a group (unit %d)",
  async (unit) => {
    const G = ["a", "a", "a", "b", "b", "b", null, null];
    const y = [1, 2, 3, 6, 7, 9, 0.5, 7.5].map((value) => value * unit);
    const { model, converged, warnings } = await threeGroups.fit({ columns: { G, y } });
    expect(converged).toBe(true);
    expect(warnings).toEqual([expect.stringContaining("Too few rows bear on y given G = c")]);
    expectClose(model.variables.G.table, [0.5, 0.5, 0], 1e-4);
    expectClose(
      model.variables.y.cases.map(({ intercept }) => intercept / unit),
      [1.625, 7.375, 4.5],
      1e-4,
    );
  },
);

test("a group that only rows without a label have is found, in any units", async () => {
  const random = seededRandom(6);
  const G = Array.from({ length: 90 }, (_, i) => ["a", "b", null][i % 3]);
  const y = G.map((_, i) => 5000 + 1000 * (i % 3) + 50 * random.normal());
  const { model, warnings } = await threeGroups.fit({ columns: { G, y } });
  expect(warnings).toEqual([]);
  expectClose(model.variables.y.cases[2].intercept, 7000, 0.01);
});

test.each([
  ["starts that tell only the classes apart", [5100, 5100, 5900, 5900].map((fit) => normal({ fit }, { fit: 1e5 }))],
  ["starts that differ only by a weight of 0", [free({ x: { fit: 0 } }), free(), free(), free()]],
])("hidden classes are found from %s", async (_, cases) => {
  const random = seededRandom(7);
  const Sex = Array.from({ length: 200 }, (_, i) => ["no", "yes"][i % 2]);
  const columns = {
    Sex,
    x: Sex.map(() => random.normal()),
    y: Sex.map((_, i) => (i % 4 < 2 ? 5000 : 6000) + 50 * random.normal()),
  };
  const variables = { Class: coin(), Sex: coin(), x: { cases: [normal(0, 1)] }, y: { given: ["Class", "Sex"], cases } };
  const { model } = await hybridNetwork(network(variables)).fit({ columns });
  expectClose(
    model.variables.y.cases.map(({ intercept }) => intercept),
    [5000, 5000, 6000, 6000],
    0.01,
  );
});
