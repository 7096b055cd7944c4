import { ModelError, TooCostlyError } from "@liftpgm/core";
import { describe, expect, test } from "vitest";
import { buildJsonSchema } from "../scripts/json-schema";
import {
  answerQuery,
  convertModel,
  decodeFile,
  LIMITS,
  loadModel,
  modelJsonSchema,
  openJob,
  readEvidence,
} from "../src";
import { inputOf, SAMPLES } from "./models";

const load = (text, name = "m.yaml") => loadModel({ name, text });
const modelOf = async (text, name = "m.yaml") => (await load(text, name)).compiled.model;
const mixture = SAMPLES["gaussian-mixture"].model;

test("names stay as typed, and numbers are numbers however they are spelt", async () => {
  const model = await modelOf(`kind: parfactor-model
version: 1.0
domains: { P: [007, 7, 1.10, no, null, True, 0x1F, 12345678901234567890, __proto__], Q: 010 }
variables: { 01: [1.0, 1.00], __proto__: [false, true] }
factors: [{ over: 01, table: [1.0e+1, "2"] }]`);
  expect(model.domains).toEqual({
    P: ["007", 7, "1.10", "no", "null", "True", "0x1F", "12345678901234567890", "__proto__"],
    Q: 10,
  });
  expect(Object.entries(model.variables)).toEqual([
    ["01", ["1.0", "1.00"]],
    ["__proto__", [false, true]],
  ]);
  expect(model.factors).toEqual([{ over: "01", table: [10, 2] }]);
  const json =
    '{"kind":"parfactor-model","version":1,"variables":{"A":[1.10,1.1]},"factors":[{"over":"A","table":[1.50,2e0]}]}';
  expect(await modelOf(json, "m.json")).toMatchObject({
    variables: { A: ["1.10", 1.1] },
    factors: [{ table: [1.5, 2] }],
  });
});

test("a map of evidence keeps its values as typed, and null is unobserved", () => {
  const [map] = readEvidence([{ name: "e.yaml", text: "A: 1.10\nB(007): no\nC: ~\nD:\nE: 2" }], {
    model: {},
    columns: [],
  });
  expect(Object.fromEntries(map.values)).toEqual({ A: "1.10", "B(007)": "no", C: null, D: null, E: 2 });
});

test("anchors, merges, tabs in JSON and no-break spaces are read", async () => {
  const expected = await modelOf(mixture);
  expect(await modelOf(mixture.replaceAll(": ", ":\u00A0"))).toEqual(expected);
  expect(await modelOf(`\uFEFF${JSON.stringify(expected, null, "\t").replaceAll("\n", "\r\n")}`)).toEqual(expected);
  expect(await modelOf(`// fitted\n${JSON.stringify(expected)}`)).toEqual(expected);
  const merged = await modelOf(
    "kind: gaussian-network\nversion: 1\nvariables: { a: &a { variance: 2 }, b: { <<: *a, mean: 1 } }",
  );
  expect(merged.variables.b).toEqual({ variance: 2, mean: 1 });
});

test.each([
  [mixture.replace("0.6]", "-0.6]"), /^m.yaml, line 4, column 16, weights\[1\]: must be 0 or more/],
  [mixture.replace("means", "maens"), /line 5, column 1, maens: unknown key "maens"; did you mean "means"/],
  [mixture.replace("mixture", "mixtrue"), /line 1, column 1, kind: .*did you mean "gaussian-mixture"/],
  [`${mixture}weights: [1]`, /line 7, column 1: duplicated mapping key, at "weights/],
  ['{"kind": "a",\n "kind": "b"}', /line 2, column \d+: duplicated/],
  ['{"kind": "gaussian-mixture",\n "version": 1\n "variables": []}', /line 3/],
  [`${mixture}data: { columns: { hieght: h } }`, /line 7, column 20, data.columns.hieght: .*did you mean "height"/],
  ["# nothing\n", /the file is empty/],
  ["height,weight\n1,2", /a model is a map with the key "kind"/],
])("a fault names its place: %#", async (text, message) => {
  await expect(load(text)).rejects.toThrow(ModelError);
  await expect(load(text)).rejects.toThrow(message);
});

test.each(["gaussian-network", "dynamic-network"])("a %s that misses a column names the ignored ones", async (kind) => {
  const job = await openJob(inputOf({ ...SAMPLES[kind], table: SAMPLES[kind].table.replace(/^\w+/, "Key") }));
  expect(() => answerQuery(job, {})).toThrow(/ignored column: "Key"; .*data: { columns/);
});

test("--set takes a term with = in its member, and refuses two values", async () => {
  const model = { name: "m.yaml", text: mixture };
  const { options } = await openJob({ model, set: ["H(a=b) = >=7.5"] });
  expect([...options.set.values]).toEqual([["H(a=b)", ">=7.5"]]);
  await expect(openJob({ model, set: ["height"] })).rejects.toThrow(/--set: write TERM=VALUE/);
  await expect(openJob({ model, set: ["height=1", "height=2"] })).rejects.toThrow(/both 1 and 2/);
});

test.each(Object.entries(SAMPLES))("a %s is written as it was read", async (_, { model }) => {
  const loaded = await load(model);
  for (const format of ["yaml", "json"]) {
    expect(await modelOf(await convertModel(loaded, format), `m.${format}`)).toEqual(loaded.compiled.model);
  }
});

describe("limits", () => {
  const aliases = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`);
  test.each([
    ["aliases", ["a0: &a0 [1]", ...aliases].join("\n")],
    ["nesting", "[".repeat(1e6)],
    ["nesting", "a: &a [*a]"],
    ["entries", `a: [${"0,".repeat(LIMITS.yamlEntries + 1)}]`],
  ])("%s", async (unit, text) => {
    await expect(load(text)).rejects.toThrow(TooCostlyError);
    await expect(load(text)).rejects.toThrow(unit);
  });

  test("merged keys count as aliased values, far past the parser's own limit", async () => {
    const variables = Array.from({ length: 6000 }, (_, i) => `  x${i + 1}: { <<: *first }`);
    const text = `kind: gaussian-network\nversion: 1\nvariables:\n  x0: &first { mean: 1, variance: 2 }\n${variables.join("\n")}`;
    expect((await modelOf(text)).variables.x6000).toEqual({ mean: 1, variance: 2 });
  });

  test("a header is looked for only at the start of a file", () => {
    const long = { name: "t.csv", text: "x".repeat(LIMITS.headerCharacters + 1) };
    expect(() => readEvidence([long], { model: {}, columns: [] })).toThrow(/4,000,000 characters/);
  });

  test("bytes and columns", () => {
    expect(() => decodeFile("t", { length: LIMITS.fileBytes + 1 })).toThrow(/500,000,000 bytes/);
    const wide = { name: "t.csv", text: "x,".repeat(LIMITS.columns + 1) };
    expect(() => readEvidence([wide], { model: {}, columns: [] })).toThrow(/columns in a table/);
  });
});

test("model.schema.json is current; `pnpm --filter @liftpgm/io run schema` renews it", async () => {
  expect(await modelJsonSchema()).toEqual(JSON.parse(JSON.stringify(await buildJsonSchema())));
});
