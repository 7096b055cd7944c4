import { afterAll, beforeAll, expect, test } from "vitest";
import { bundle } from "../src/build/bundle";
import { launchChromium } from "./chromium";

let browser: Awaited<ReturnType<typeof launchChromium>>;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

/** Bundles one package by itself, and returns what `expression` gives in a page, with the package as `lib`. */
async function evaluate(name, expression) {
  const page = await browser.newPage();
  await page.addScriptTag({ content: await bundle(`import * as lib from "@liftpgm/${name}"; globalThis.lib = lib;`) });
  const value = await page.evaluate(expression);
  await page.close();
  return value;
}

const query = (compile, model, evidence, term) =>
  `lib.${compile}(${JSON.stringify({ version: 1, ...model })}).condition(${JSON.stringify(evidence)}).marginal("${term}")`;

// In each Gaussian model, x ~ N(0, 1) is seen as y = x + N(0, 1) = 3, so x given y is N(1.5, 0.5).
const mixture = {
  kind: "gaussian-mixture",
  variables: ["x", "y"],
  weights: [1],
  means: [[0, 0]],
  covariances: [
    [
      [1, 1],
      [1, 2],
    ],
  ],
};
const x = { intercept: 0, variance: 1 };
const y = { ...x, parents: { x: 1 } };

test.each([
  [
    "gbn-lifted",
    query(
      "gaussianNetwork",
      { kind: "gaussian-network", domains: { P: 1e9 }, variables: { x, "y(P)": y } },
      { "y(ann)": 3 },
      "x",
    ),
  ],
  ["dgbn-gp", query("dynamicNetwork", { kind: "dynamic-network", variables: { x, y } }, { "y(5)": 3 }, "x(5)")],
  ["gmm-approx", query("gaussianMixture", mixture, { y: 3 }, "x")],
  [
    "hybrid",
    query(
      "hybridNetwork",
      { kind: "hybrid-network", variables: { x: { cases: [x] }, y: { cases: [y] } } },
      { y: 3 },
      "x",
    ),
  ],
  [
    "io",
    `lib.openJob({ model: { name: "m.json", text: '${JSON.stringify({ version: 1, ...mixture })}' }, evidence: [{ name: "e.csv", text: "y\\n3" }] })
      .then((job) => [...lib.answerQuery(job, { terms: ["x"] }).tables[0].rows][0].answers[0])`,
  ],
])("%s conditions a Gaussian in Chromium", async (name, expression) => {
  const [mean, variance] = await evaluate(name, `Promise.resolve(${expression}).then((a) => [a.mean, a.variance])`);
  expect(mean).toBeCloseTo(1.5, 12);
  expect(variance).toBeCloseTo(0.5, 12);
});

test("switched-ljt answers for a billion people in Chromium", async () => {
  const model = {
    kind: "parfactor-model",
    domains: { P: 1e9 },
    variables: { Epid: [false, true], "Sick(P)": [false, true] },
    factors: [{ over: "Epid, Sick(X)", table: [0.75, 0.25, 0.5, 0.5] }],
  };
  const { probabilities } = await evaluate(
    "switched-ljt",
    query("parfactorModel", model, { "Sick(ann)": true }, "Epid"),
  );
  expect(probabilities.true).toBeCloseTo(2 / 3, 6);
});

test("plot's SVG is well formed in Chromium, with a name as text", async () => {
  const names = await evaluate(
    "plot",
    `const svg = lib.plotSvg({ answers: [{ variable: "<b>&\\u0001", values: ["a"], probabilities: { a: 1 } }] });
     [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("parsererror, rect title")].map((e) => e.textContent)`,
  );
  expect(names).toEqual(["<b>&\ufffd = a"]);
});

test("linalg-kronecker multiplies with its WebAssembly kernel in Chromium", async () => {
  const corner = await evaluate(
    "linalg-kronecker",
    `const a = lib.fromRows(Array.from({ length: 64 }, () => Array.from({ length: 64 }, (_, j) => j)));
     lib.product(a, a).data[64 * 64 - 1]`,
  );
  expect(corner).toBe(63 * ((63 * 64) / 2));
});
