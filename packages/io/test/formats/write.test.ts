import { ModelError } from "@liftpgm/core";
import { expect, test } from "vitest";
import { readFormat, writeFormat } from "../../src/formats";
import { SAMPLES } from "./samples";

const parfactor = (variables, factors, more = {}) => ({
  kind: "parfactor-model",
  version: 1,
  variables,
  factors,
  ...more,
});
const sample = (format) => readFormat(format, SAMPLES[format]).model;

test.each(["bif", "uai"])("a network from %s is read back as it was written", (format) => {
  expect(readFormat(format, writeFormat(format, sample(format))).model).toEqual(sample(format));
});

test("a child is found on any axis, and a variable without a factor is uniform", () => {
  const model = parfactor({ "wet grass": [false, true], rain: ["a, b", "c"] }, [
    { over: "wet grass, rain", table: [0.1, 0.7, 0.9, 0.3] },
  ]);
  expect(writeFormat("bif", model)).toBe(`network unknown {
}
variable "wet grass" {
  type discrete [ 2 ] { false, true };
}
variable rain {
  type discrete [ 2 ] { "a, b", c };
}
probability ( "wet grass" | rain ) {
  ("a, b") 0.1, 0.9;
  (c) 0.7, 0.3;
}
probability ( rain ) {
  table 0.5, 0.5;
}
`);
  expect(writeFormat("uai", model)).toBe("BAYES\n2\n2 2\n2\n2 1 0\n1 1\n\n4\n0.1 0.9\n0.7 0.3\n\n2\n0.5 0.5\n");
});

test("a hybrid network of discrete variables is written too", () => {
  const variables = {
    A: { values: ["n", "y"], table: [0.7, 0.3] },
    B: { values: ["n", "y"], given: ["A"], table: [0.4, 0.6, 0.6, 0.4] },
  };
  expect(readFormat("bif", writeFormat("bif", { kind: "hybrid-network", variables })).model.factors).toEqual([
    { over: "A", child: "A", table: [0.7, 0.3] },
    { over: "A, B", child: "B", table: [0.4, 0.6, 0.6, 0.4] },
  ]);
});

const loop = ["A, B", "B, A"].map((over) => ({ over, table: [0.1, 0.9, 0.3, 0.7] }));

test.each([
  ["a Markov network", sample("uai"), /factors\[1\]: BIF holds only Bayesian networks.*write UAI/],
  ["conditionals in a loop", parfactor({ A: [0, 1], B: [0, 1] }, loop), /only Bayesian networks/],
  ["arguments", sample("mln"), /variables.smokes\(person\): .* a variable with arguments/],
  ["selectors", parfactor({ A: [0, 1] }, [], { selectors: { S: { values: [0, 1] } } }), /not selectors/],
  ["a quote in a name", parfactor({ A: ['5"', "b"] }, []), /double quote/],
  ["a continuous variable", { kind: "hybrid-network", variables: { x: { cases: [] } } }, /not a continuous/],
  ["a free table", { kind: "hybrid-network", variables: { A: { values: [0], table: "fit" } } }, /to be fitted/],
  ["another kind", { kind: "gaussian-mixture" }, /not a gaussian-mixture/],
])("BIF refuses %s", (_, model, message) => {
  expect(() => writeFormat("bif", model)).toThrow(ModelError);
  expect(() => writeFormat("bif", model)).toThrow(message);
});
