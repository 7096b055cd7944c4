import { codedColumn } from "@liftpgm/core";
import { wholeTimes } from "@liftpgm/reference/series-generators";
import { expect, test } from "vitest";
import { type DynamicNetworkModel, ImpossibleEvidenceError, type Kernel, ModelError, TooCostlyError } from "../src";
import { expectClose, localLevel, network, process } from "./support";

const walk = network({ variables: localLevel });
const kernel = { matern32: { variance: 1, lengthscale: 2 } };
const table = { columns: { time: [2, 0, 1, 2], y: [21, 19, null, 21] }, source: "walk.csv" };

test("an equal repeat counts once, an empty row keeps its time, and a conflict names both rows", () => {
  const posterior = walk.condition(table);
  expect(posterior.logLikelihood).toBe(walk.condition({ "y(0)": 19, "y(1)": null, "y(2)": "21" }).logLikelihood);
  expect(posterior.marginals(["y(*)"]).map(({ variance }) => variance > 0)).toEqual([false, true, false]);
  expect(() => walk.condition([table, { "y(0)": 18 }])).toThrow(/y\(0\) is 18 here, but 19 at walk.csv, row 2/);
});

test("set and update replace values or take them back, and leave the first posterior as it was", () => {
  const first = walk.condition(table);
  const before = first.marginal("level(1)");
  const expected = walk.condition({ "y(0)": 25, "y(3)": 20 }).logLikelihood;
  expectClose(first.update({ "y(0)": 25, "y(2)": null }).update({ "y(3)": 20 }).logLikelihood, expected);
  expectClose(walk.condition(table, { set: { "y(0)": 25, "y(2)": null, "y(3)": 20 } }).logLikelihood, expected);
  expect(first.update({ "y(*)": null }).logLikelihood).toBe(0);
  expect([...first.update({ "y(*)": 7 }).observations("y").values]).toEqual([19, 7, 21]);
  expect(first.marginal("level(1)")).toEqual(before);
});

test("repeated single questions get the answers of one joint question", () => {
  const posterior = walk.condition(table);
  const terms = ["level(2)", "level(0)", "level(1.0)", "level(7)", "level(2)", "y(1)", "y(0)", "y(1)", "y(2)"];
  posterior.marginals(terms).forEach(({ variable, mean, variance }, i) => {
    expect(posterior.marginal(terms[i])).toMatchObject({
      variable,
      mean: expect.closeTo(mean, 10),
      variance: expect.closeTo(variance, 10),
    });
  });
});

test("with noise every measurement counts, and without it a time has one value", () => {
  const twice = process({ kernel, noise: 0.5 }).condition({ "y(1)": 2 }, { set: { "y(1)": 2 } });
  expectClose(twice.marginal("y(1)").variance, 1 / (1 + 2 / 0.5));
  expect(process({ kernel }).condition({ "y(1)": 2 }).marginal("y(1)")).toMatchObject({ mean: 2, variance: 0 });
  expect(process({ kernel }).condition({ "y(1)": 2, "y(1.000000001)": 2 }).marginal("y(1.5)").variance).toBeGreaterThan(
    0,
  );
});

test("a contradicted relation without noise is impossible evidence, in any series", () => {
  const variables = { x: { variance: 0, previous: { x: 1 }, initial: { variance: 1 } } };
  const constant = network({ variables, by: ["site"] });
  expectClose(constant.condition({ "x(p,0)": 0, "x(p,5)": 0 }).logLikelihood, -Math.log(2 * Math.PI) / 2);
  expect(() => constant.condition({ "x(p,0)": 1, "x(p,5)": 2, "x(q,0)": 1 }).marginal("x(q,1)")).toThrow(
    ImpossibleEvidenceError,
  );
});

test("a missing input is never taken as 0", () => {
  const variables = { ...localLevel, y: { variance: 1, parents: { level: 1, wind: 2 } } };
  const columns = { time: [0, 1], y: [20, 22], wind: [1, null] };
  expect(() => network({ variables, inputs: ["wind"] }).condition({ columns })).toThrow(
    /row 2: y\(1\).*wind.*incomplete: drop/,
  );
  const dropped = network({ variables, inputs: ["wind"], data: { incomplete: "drop" } }).condition({ columns });
  expectClose(dropped.logLikelihood, walk.condition({ "y(0)": 18 }).logLikelihood);
  expect(() => dropped.marginal("y(3)")).toThrow(/y\(3\) needs the input wind/);
  expectClose(dropped.update({ "wind(2..4)": 5 }).marginal("y(3)").mean, dropped.marginal("level(3)").mean + 10);
  const regression = process({ kernel, noise: 1, inputs: ["wind"], mean: { intercept: 1, parents: { wind: 0.5 } } });
  expectClose(regression.condition({ "wind(3)": 4 }).marginal("y(3)").mean, 3);
});

test("a table of several series isn't pooled unless the model says so", () => {
  const ignored = [{ name: "tree", read: () => codedColumn(["a", "a", "b", "b"]) }];
  const trees = { columns: { time: [1, 2, 1, 2], y: [1, 2, 3, 4] }, ignored };
  expect(() => process({ kernel, noise: 1 }).condition(trees)).toThrow(/by: \[tree\].*ignore: \[tree\]/);
  expect(() => walk.condition(trees)).toThrow(/by: \[tree\]/);
  expect(
    process({ kernel, noise: 1, data: { ignore: ["tree"] } })
      .condition(trees)
      .observations("y").values,
  ).toHaveLength(4);
  const replicated = { columns: { time: [1, 1, 2, 2], y: [1, 2, 3, 4] }, ignored };
  expect(process({ kernel, noise: 1 }).condition(replicated).observations("y").values).toHaveLength(4);
});

test("names are text, and a misspelt one gets a suggestion", () => {
  const sites = network({ variables: localLevel, by: ["site", "depth"] });
  const posterior = sites.condition({
    columns: { site: ["007", "7", "a,b"], depth: [1, 1, 2], time: [0, 0, 0], y: [1, 2, null] },
  });
  expect(posterior.marginals(["y(*,*,*)"]).map(({ variable }) => variable)).toEqual([
    "y(007,1,0)",
    "y(7,1,0)",
    'y("a,b",2,0)',
  ]);
  expect(posterior.marginal('level("a,b",2,0)')).toMatchObject({ mean: 20, variance: 4 });
  expect(() => posterior.marginal("level(008,1,0)")).toThrow(/did you mean "007,1"/);
  expect(() => posterior.marginal("level(0)")).toThrow(/level\(site,depth,time\)/);
  expect(() => walk.condition({ "levle(1)": 1 })).toThrow(/did you mean "level"/);
  expect(() => walk.condition({ columns: { time: [0, Number.NaN], y: [1, 2] } })).toThrow(/row 2: the row has no time/);
  expect(() => walk.condition({ columns: { y: [1] } })).toThrow(/no column time/);
});

test.each<[Partial<DynamicNetworkModel>, RegExp]>([
  [{ variables: { a: { variance: 1, parents: { b: 1 } }, b: { variance: 1, parents: { a: 1 } } } }, /cycle/],
  [{ variables: { a: { variance: 1, mean: 0 }, b: { variance: 1, intercept: 0 } } }, /either mean or intercept/],
  [
    { variables: { a: { variance: 1, previous: { a: 1 }, parents: { u: 1 } } }, inputs: ["u"] },
    /can't have the input u/,
  ],
  [{ variables: { a: { variance: -1 } } }, /variables\.a\.variance/],
  [{ variables: { time: { variance: 1 } } }, /column of times/],
  [{ derived: { gap: { "levle(1)": 1 } } }, /derived\.gap.*did you mean "level"/],
])("a malformed network is refused: %j", (body, message) => {
  expect(() => network({ variables: localLevel, ...body })).toThrow(message);
});

test("a malformed kernel, and options that don't apply, are refused", async () => {
  expect(() => process({ kernel: { sum: [{ matern12: { variance: 1, lengthscale: 0 } }] } })).toThrow(
    /sum\[0\]\.matern12\.lengthscale/,
  );
  expect(() => process({ kernel: { ...kernel, matern12: kernel.matern32 } })).toThrow(/under sum or product/);
  expect(() => process({ kernel: { matern23: kernel.matern32 } as unknown as Kernel })).toThrow(/did you mean/);
  expect(() => process({ kernel, noise: { fit: 1 } }).condition()).toThrow(ModelError);
  expect(() => walk.condition(table, { do: { "y(1)": 1 } })).toThrow(/interventions/);
  expect(() => walk.condition(table, { epsilon: 0.1 })).toThrow(/epsilon/);
  await expect(walk.fit(table, { reml: true })).rejects.toThrow(/reml/);
});

test("the dense route refuses a singular matrix and a job that is too large, which explain still plans", () => {
  const smooth = process({ kernel: { squaredExponential: { variance: 1, lengthscale: 50 } } });
  const rows = (count: number) => ({ columns: { time: wholeTimes(count), y: new Float64Array(count) } });
  expect(() => smooth.condition(rows(40)).logLikelihood).toThrow(/more noise/);
  expect(() => smooth.condition(rows(1e5)).logLikelihood).toThrow(TooCostlyError);
  expect(smooth.explain(rows(1e5), ["y(3)"])).toMatchObject({ method: "dense", liftedSize: 1e5 });
});

test("a kernel with many states goes dense on few observations, and reports the variance cut", () => {
  const periodic = { periodic: { variance: 1, lengthscale: 0.7, period: 12, harmonics: 3 } };
  const wide = process({ kernel: { product: [periodic, periodic, periodic, kernel] }, noise: 1 });
  const posterior = wide.condition({ columns: { time: wholeTimes(100), y: new Float64Array(100) } });
  expect(posterior.plan.method).toBe("dense");
  expectClose(posterior.varianceCut as number, 1 - process({ kernel: periodic }).condition().marginal("y(0)").variance);
});

test("the graph has an edge for each weight", () => {
  expect(walk.graph().edges).toEqual([
    { from: 0, to: 0, directed: true, label: "previous: 1" },
    { from: 0, to: 1, directed: true, label: "1" },
  ]);
});

test("the online filter is unchanged by a reading that it refuses", () => {
  const filter = walk.filter();
  filter.observe(3, { y: 21 });
  const before = filter.estimate("level");
  expect(() => filter.observe(2, { y: 1 })).toThrow(/before the last one observed, 3/);
  expect(() => filter.observe(3, { y: 22 })).toThrow(/y\(3\) is 22 here, but 21/);
  expect(() => filter.observe(4, { y: 22, levle: 1 })).toThrow(/did you mean "level"/);
  expect(filter.estimate("level")).toEqual(before);
});

test("a season of thousands of states under a vague prior is refused, not started", () => {
  const season = { seasonal: { period: 2000 }, variance: 1e-3, initial: { variance: 1e7 } };
  const model = network({ variables: { season, y: { variance: 1, parents: { season: 1 } } } });
  const columns = { time: wholeTimes(4000), y: new Float64Array(4000) };
  expect(() => model.condition({ columns }).logLikelihood).toThrow(/vague a prior.*fewer harmonics/);
});
