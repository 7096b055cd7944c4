import { expect, test } from "vitest";
import {
  answerQuery,
  explainQuery,
  formatNumber,
  graphText,
  openJob,
  planText,
  resultJson,
  resultTable,
  resultText,
  sampleQuery,
  tableCsv,
  tableText,
} from "../src";
import { inputOf, SAMPLES } from "./models";

const joined = (pieces) => [...pieces].join("");
const linesOf = (pieces) => joined(pieces).trimEnd().split("\n");

async function resultOf(kind, question = {}) {
  return answerQuery(await openJob(inputOf(SAMPLES[kind])), { terms: [SAMPLES[kind].term], ...question });
}

test("JSON has variances, and tables have standard deviations and intervals", async () => {
  const result = await resultOf("gaussian-network", { terms: ["Effect(007)"] });
  // One observation 2 above the mean, with equal variances of 4.
  expect(JSON.parse(joined(resultJson(result))).answers).toEqual([
    { variable: "Effect(007)", mean: expect.closeTo(1, 12), variance: expect.closeTo(2, 12) },
  ]);
  expect(linesOf(resultText(result)).slice(0, 2)).toEqual([
    "variable      mean     sd  95% from     to",
    "Effect(007)  1.000  1.414    -1.772  3.772",
  ]);
  const { header, rows } = resultTable(result, { level: 0.5 });
  const half = 0.6744897501960817 * Math.SQRT2;
  expect(header).toEqual(["variable", "Batch", "mean", "sd", "lower", "upper"]);
  expect([...rows]).toEqual([
    ["Effect(007)", "007", ...[1, Math.SQRT2, 1 - half, 1 + half].map((x) => expect.closeTo(x, 9))],
  ]);
});

test("discrete answers have a row for each value, and the rest of a counted domain has its number", async () => {
  const { header, rows } = resultTable(await resultOf("parfactor-model", { terms: ["Sick(*)"] }));
  expect(header).toEqual(["variable", "Person", "members", "value", "probability"]);
  expect([...rows].filter((row) => row[3] === "true")).toEqual([
    ["Sick(ann)", "ann", undefined, "true", 1],
    ["Sick(bob)", "bob", undefined, "true", 0],
    ["Sick(*)", "*", 98, "true", expect.closeTo((0.09 * 0.1 + 0.24 * 0.4) / 0.33, 12)],
  ]);
});

test("a series has a column of times", async () => {
  const { header, rows } = resultTable(await resultOf("dynamic-network"));
  expect([header, ...rows].map((row) => row[1])).toEqual(["time", "2024-03-01", "2024-03-04"]);
});

test("row-wise answers follow their input rows", async () => {
  const result = await resultOf("gaussian-mixture");
  expect(JSON.parse(joined(resultJson(result))).rows.map(({ line }) => line)).toEqual([2, 3, 4]);
  const [header, first, empty] = linesOf(tableCsv(resultTable(result)));
  expect(header).toBe("name,height,weight_mean,weight_sd,weight_lower,weight_upper,logLikelihood");
  expect(first).toMatch(/^"'=cmd\(\)",170.5,68.77/);
  expect(Number(empty.split(",")[2])).toBeCloseTo(0.4 * 60 + 0.6 * 82, 10);
});

test("names stay text in CSV, on a terminal and in graphs", () => {
  const names = ["=1+1", " +x", "@a", "-x", "\tx", "a;=1", 'a"b', "-1.5"];
  expect(linesOf(tableCsv({ header: names, rows: [] }))).toEqual([
    `"'=1+1","' +x","'@a","'-x","'\tx","a;=1","a""b",-1.5`,
  ]);
  expect(joined(tableText({ header: ["name"], rows: [["\x1b[2Ja\nb"]] }))).toContain("\\x1b[2Ja\\x0ab");
  const graph = { nodes: [{ name: '<b>"x"\\', role: "continuous" }], edges: [] };
  expect(graphText(graph, "mermaid")).toContain('n0(["#60;b#62;#34;x#34;#92;"])');
  expect(graphText(graph, "dot")).toContain('label="<b>\\"x\\"\\\\"');
});

test("a long table loses no row", () => {
  const rows = Array.from({ length: 5000 }, (_, i) => [i]);
  expect(
    linesOf(tableText({ header: ["n"], rows }))
      .slice(1)
      .map(Number),
  ).toEqual(rows.flat());
});

test.each(Object.entries(SAMPLES))("a %s is explained, drawn and sampled by seed", async (kind, sample) => {
  const job = await openJob(inputOf(sample));
  expect(joined(planText(explainQuery(job, [sample.term])))).toMatch(/^method: .+\nwhy: .+\nground size: \d/);
  expect(graphText(job.compiled.graph(), "dot")).toContain("n0 [label=");
  const single = /mixture|hybrid/.test(kind) ? await openJob(inputOf({ model: sample.model })) : job;
  const draw = (seed) => [...sampleQuery(single, [sample.term], { count: 40, seed }).rows];
  expect(draw(1)).toHaveLength(40);
  expect(draw(1)).toEqual(draw(1));
  expect(draw(1)).not.toEqual(draw(2));
  expect(() => sampleQuery(single, [sample.term], { count: 1e9 })).toThrow(/limit/);
});

test.each([undefined, 0.9])("a long series, written from its columns, has the same JSON at level %s", async (level) => {
  const model = `
kind: dynamic-network
version: 1
by: [site]
time: { start: -5, step: 0.5 }
variables: { level: { variance: 1, previous: { level: 1 } }, y: { variance: 2, parents: { level: 1 } } }
derived: { rise: { "level(b,1)": 1, "level(b,0)": -1 } }`;
  const rows = Array.from({ length: 1500 }, (_, i) => `"Zürich, ""a""",${i / 2 - 5},${Math.sin(i)}`);
  const evidence = [{ name: "y.csv", text: `site,time,y\n${rows.join("\n")}\nb,0,1\nb,1,2` }];
  const job = await openJob({ model: { name: "model.yaml", text: model }, evidence });
  const result = answerQuery(job, { terms: ["level(b,1.0)", "level(*,*)", "rise", "y(b,0..20)", "rise"] });
  const oneByOne = { ...result, answers: [...result.answers] };
  expect(joined(resultJson(result, { level }))).toBe(joined(resultJson(oneByOne, { level })));
});

test("probabilities line up, and a count has no columns for an interval", async () => {
  const lines = linesOf(resultText(await resultOf("parfactor-model", { terms: ["count(Sick=true)", "Sick(cy)"] })));
  expect(lines[0]).toMatch(/^variable +mean +sd$/);
  expect(lines[5]).toMatch(/ true +0\.318182$/);
});

test("without terms, the table holds the log-likelihood", async () => {
  const result = await resultOf("gaussian-network", { terms: [] });
  expect(linesOf(tableCsv(resultTable(result)))).toEqual(["logLikelihood", String(result.logLikelihood)]);
});

test("the joint distribution of one term repeats no row", async () => {
  const { rows } = resultTable(await resultOf("parfactor-model", { terms: ["Sick(cy)"], joint: true }));
  expect([...rows]).toHaveLength(2);
});

test("a number for people has six digits, or all of its whole part", () => {
  const numbers = [0, 1 / 3, -200 / 3, 0.001, 99_999.97, 1_234_567.8, 1e-5 / 3, 2e20];
  expect(numbers.map(formatNumber).join(" ")).toBe("0 0.333333 -66.6667 0.001 100000 1234568 3.33333e-6 2e+20");
});
