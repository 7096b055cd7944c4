import { expect, test } from "vitest";
import { hybridNetwork, ModelError } from "../src";
import { clinic, coin, expectClose, network, normal } from "./helpers";

test.each([
  [{ Fit: { ...coin(), given: ["Age"] } }, "Fit.given[0]: Age is continuous"],
  [{ Age: { cases: [normal(0, 1, { Smoker: 1 })] } }, "Age.cases[0].parents.Smoker: Smoker is discrete"],
  [{ Age: { cases: [normal(0, 1, { Presure: 1 })] } }, 'did you mean "Pressure"'],
  [{ Age: { cases: [normal(0, 1, { Pressure: 1 })] } }, "the parents form a cycle"],
  [{ Age: { given: ["Fit"], cases: [normal(0, 1)] } }, "Age.cases: needs 2 entries"],
  [{ Age: { cases: [normal(0, -1)] } }, "Age.cases[0].variance: must be 0 or more"],
  [{ Age: { cases: [{ mean: 0, variance: 1 }] } }, 'unknown key "mean"'],
  [{ Fit: { ...coin(), given: ["Smoker"] } }, "Fit.table: needs 4 entries"],
  [{ Fit: { ...coin(), given: ["Smoker"], table: [0.5, 0.5, 0.7, 0.2] } }, "Fit given Smoker = yes must sum to 1"],
  [{ Fit: { ...coin(), given: ["Smoker", "Smoker"] } }, "Smoker is listed twice"],
  [{ Fit: { ...coin(), values: [1, "1"] } }, "1 is listed twice"],
])("a faulty network is refused with its place: %j", (change, message) => {
  const compile = () => hybridNetwork(network({ ...clinic.variables, ...change }));
  expect(compile).toThrow(ModelError);
  expect(compile).toThrow(message);
});

test("names are looked up whole, and values that look like numbers are text", () => {
  const compiled = hybridNetwork(
    network({
      "Mass (g)": { given: ["__proto__"], cases: { each: normal(5, 1) } },
      ["__proto__"]: { values: ["10", "7", "007"], table: [0.2, 0.3, 0.4999999] },
    }),
  );
  expect(compiled.condition({ ["__proto__"]: 7 }).marginal("__proto__").probabilities).toEqual({
    10: 0,
    7: 1,
    "007": 0,
  });
  expectClose(compiled.toMixture().weights, [0.2, 0.3, 0.5], 1e-6);
  expect(() => compiled.condition({ ["__proto__"]: "0" })).toThrow("unknown value");
  expect(compiled.graph().edges).toEqual([{ from: 1, to: 0, directed: true }]);
});

test("a template has a plan but no answers", () => {
  const template = hybridNetwork(network({ Coin: { values: ["h", "t"], table: "fit" } }));
  expect(template.explain({}, ["Coin"]).liftedSize).toBe(1);
  expect(() => template.condition()).toThrow("variables.Coin: is still to be estimated");
});
