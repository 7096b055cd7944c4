import { epidemic } from "@liftpgm/reference/discrete-models";
import { expect, test } from "vitest";
import { parfactorModel } from "../src";
import { BOOLEAN, chance, modelOf, section } from "./helpers";

const outbreak = (Person) =>
  modelOf({
    domains: { Person },
    variables: { Epid: BOOLEAN, "Sick(Person)": BOOLEAN, "Meets(Person,Person)": BOOLEAN },
    factors: [
      { over: "Epid", child: "Epid", table: [0.99, 0.01] },
      { over: "Epid, Sick(X)", child: "Sick(X)", table: [0.98, 0.02, 0.7, 0.3] },
      { over: "Epid, Meets(X,Y)", child: "Meets(X,Y)", table: [0.87, 0.13, 0.93, 0.07] },
    ],
  });

test.each([10, 1e6, 1e9])("answers keep their digits among %d persons", (size) => {
  const posterior = parfactorModel(outbreak(size)).condition({ "Sick(ann)": true, "Meets(ann,bob)": true });
  const [calm, epid] = [0.99 * 0.02 * 0.13, 0.01 * 0.3 * 0.07];
  const p = epid / (calm + epid);
  expect(chance(posterior, "Epid")).toBeCloseTo(p, 12);
  expect(posterior.logLikelihood).toBeCloseTo(Math.log(calm + epid), 10);
  const { mean, variance } = posterior.marginal("count(Sick=true)");
  const others = size - 1;
  expect(mean / (1 + others * (0.02 + 0.28 * p))).toBeCloseTo(1, 12);
  expect(variance / (others * (0.0196 * (1 - p) + 0.21 * p) + p * (1 - p) * (0.28 * others) ** 2)).toBeCloseTo(1, 12);
});

test("a small variance survives beside a huge mean", () => {
  const { variance } = parfactorModel(outbreak(1e12)).condition({ Epid: true }).marginal("count(Sick=true)");
  expect(variance / 0.21e12).toBeCloseTo(1, 12);
});

test("the work doesn't grow with the population", () => {
  const evidence = { DoE: false, Ban: false, Treating: true, "Sick(x2)": true };
  const costAt = (size) => parfactorModel(epidemic(size)).explain(evidence, ["Sick(*)", "count(Sick=true)"]).cost;
  expect(costAt(1e9)).toBe(costAt(10));
});

test("* gives each named member and one answer for the rest", () => {
  const answers = parfactorModel(outbreak(100))
    .condition({ "Sick(ann)": true, "Sick(bob)": null })
    .marginals(["Sick(*)"]);
  expect(answers.map(({ variable, members }) => [variable, members])).toEqual([
    ["Sick(ann)", undefined],
    ["Sick(bob)", undefined],
    ["Sick(*)", 98],
  ]);
  expect(answers[1].probabilities).toEqual(answers[2].probabilities);
});

test("a listed member without data is answered, and a new name is flagged", () => {
  expect(chance(parfactorModel(outbreak(["ann", "bob"])).condition(), "Sick(bob)")).toBeCloseTo(0.0228, 14);
  expect(parfactorModel(outbreak(5)).condition().marginal("Sick(zed)").withoutEvidence).toEqual(["zed"]);
});

test("an observed domain grows with an update, and may be empty", () => {
  const empty = parfactorModel(outbreak("observed")).condition();
  expect([chance(empty, "Epid"), empty.marginal("count(Sick=true)").mean]).toEqual([expect.closeTo(0.01, 14), 0]);
  const two = empty.update({ "Sick(ann)": true }).update({ "Sick(bob)": null });
  const p = 0.003 / 0.0228;
  expect(two.marginal("count(Sick=true)").mean).toBeCloseTo(1.02 + 0.28 * p, 12);
});

test("125,000 groups are a few cells", () => {
  const names = Array.from({ length: 125_000 }, (_, i) => `g${i}`);
  const compiled = parfactorModel(outbreak({ groups: Object.fromEntries(names.map((name) => [name, 8])) }));
  const posterior = compiled.condition({ columns: { Person: names.slice(0, 2), Sick: [true, false] } });
  expect(section(posterior.plan, "Cells")).toEqual(["Person: 3 cells, of size 999984, 8, 8"]);
  const [calm, epid] = [0.99 * (0.02 * 0.98) ** 8, 0.01 * (0.3 * 0.7) ** 8];
  expect(chance(posterior, "Sick(g124999)")).toBeCloseTo(0.02 + (0.28 * epid) / (calm + epid), 12);
});

test("a table's rows may come in any order, and a row with an empty cell still counts", () => {
  const compiled = parfactorModel(epidemic(50));
  const set = { DoE: false, Ban: false, Treating: true };
  const columns = { Person: ["ann", "bob", "cy"], Sick: [true, null, false], Travel: [null, true, true] };
  const reversed = Object.fromEntries(
    Object.entries(columns)
      .map(([name, cells]) => [name, cells.toReversed()])
      .reverse(),
  );
  const map = { "Sick(ann)": true, "Travel(bob)": true, "Sick(cy)": false, "Travel(cy)": true };
  const [expected, ...others] = [map, { columns }, { columns: reversed }].map((evidence) =>
    compiled.condition(evidence, { set }),
  );
  for (const posterior of others) {
    expect(chance(posterior, "Sick(bob)")).toBeCloseTo(chance(expected, "Sick(bob)"), 13);
    expect(posterior.logLikelihood).toBeCloseTo(expected.logLikelihood, 12);
  }
});

test("evidence on a relation between many persons and a few drugs leaves the persons in cells", () => {
  const rows = Array.from({ length: 4000 }, (_, row) => row);
  const columns = {
    Person: rows.map((row) => `p${row >> 1}`),
    Drug: rows.map((row) => `d${row % 2}`),
    Treat: rows.map((row) => row % 3 === 0),
  };
  const plan = parfactorModel(epidemic(2000)).explain({ columns }, [], {
    set: { DoE: false, Ban: false, Treating: true },
  });
  expect(section(plan, "Cells")[0]).toBe("Person: 3 cells, of size 667, 667, 666");
});

test("values and members that look like numbers are names", () => {
  const model = modelOf({
    domains: { P: ["007", 7, "a, b"] },
    variables: { "U(P)": [2, 0, 1] },
    factors: [{ over: "U(X)", where: 'X in [007, "a, b"]', table: [1, 2, 7] }],
  });
  const posterior = parfactorModel(model).condition({ "U(007)": 0 });
  expect(posterior.logLikelihood).toBeCloseTo(Math.log(0.2), 14);
  expect(posterior.marginal("U(7)").probabilities[1]).toBeCloseTo(1 / 3, 14);
  expect(posterior.marginal('U("a, b")')).toMatchObject({
    values: ["2", "0", "1"],
    probabilities: { 1: expect.closeTo(0.7, 14) },
  });
});

test("entries of 1e-300 and 1e300 give no NaN", () => {
  const model = outbreak(1000);
  model.factors[1] = { over: "Epid, Sick(X)", table: [1e300, 1e-300, 1e300, 3e-300] };
  const posterior = parfactorModel(model).condition({ "Sick(ann)": true });
  expect(chance(posterior, "Epid")).toBeCloseTo(0.03 / 1.02, 10);
  expect(posterior.logLikelihood).toBeCloseTo(Math.log(1.02) - 600 * Math.LN10, 9);
});

test("the explanation says whom each count is about", () => {
  const model = outbreak(1000);
  const { explanation } = parfactorModel(model)
    .condition({ "Sick(ann)": true, "Sick(bob)": null, "Meets(*,*)": false })
    .mostProbable();
  expect(explanation).toEqual([
    { variable: "Epid", value: "true", count: 1 },
    { variable: "Sick(*)", value: "false", count: 999, cell: "bob and 998 more" },
  ]);
});

test("a seed fixes the draws", () => {
  const posterior = parfactorModel(outbreak(10)).condition({ Epid: true });
  const draw = (seed) => posterior.sample(["Sick(ann)", "Epid"], { count: 50, seed });
  expect(draw(4)).toEqual(draw(4));
  expect(draw(4)).not.toEqual(draw(5));
  expect(new Set(draw(4).columns[1])).toEqual(new Set(["true"]));
});

test("members that one factor excludes one by one stay in one cell", () => {
  const where = Array.from({ length: 500 }, (_, i) => `X != p${i}`).join(", ");
  const compiled = parfactorModel(
    modelOf({ domains: { P: 800 }, variables: { "U(P)": BOOLEAN }, factors: [{ over: "U(X)", where, table: [1, 3] }] }),
  );
  expect(section(compiled.explain(), "Cells")).toEqual(["P: 2 cells, of size 500, 300"]);
  expect(compiled.condition().marginal("count(U=true)").mean).toBeCloseTo(250 + 225, 10);
});

test("each member may have a factor of its own", () => {
  const own = Array.from({ length: 1000 }, (_, i) => ({ over: "U(X)", where: `X = p${i}`, table: [1, i] }));
  const factors = [...own, { over: "U(X)", table: [2, 1] }];
  const posterior = parfactorModel(
    modelOf({ domains: { P: 1e6 }, variables: { "U(P)": BOOLEAN }, factors }),
  ).condition();
  const chances = posterior.marginals(["U(*)"]).map(({ probabilities }) => probabilities.true);
  expect(chances).toEqual([...own.map((_, i) => i / (2 + i)), 1 / 3].map((p) => expect.closeTo(p, 12)));
});
