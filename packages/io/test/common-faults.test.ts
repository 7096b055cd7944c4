import { ImpossibleEvidenceError } from "@liftpgm/core";
import { describe, expect, test } from "vitest";
import { answerQuery, loadModel, openJob, resultJson } from "../src";
import { inputOf } from "./models";

// The faults that any engine could have, tried on each kind through the same files.
const KINDS = {
  "gaussian-network": {
    model: `domains: { P: observed }
variables:
  x: { variance: 4 }
  alpha(P): { variance: 1, parents: { x: 1 } }
  beta(P): { variance: 2, parents: { alpha: 2 } }
  copy(P): { variance: 0, parents: { alpha: 1 } }`,
    rows: ["P,alpha,beta", "a,1,3", "b,,-2", "c,0.5,"],
    term: "x",
    given: { "alpha(b)": 1, "beta(c)": 2 },
    impossible: ["alpha(a)=1", "copy(a)=2"],
  },
  "parfactor-model": {
    model: `domains: { P: 10 }
variables: { x: [0, 1], alpha(P): [1, 0], beta(P): [0, 1] }
factors: [{ over: "x, alpha(X), beta(X)", table: [1, 2, 0, 4, 5, 6, 0, 9] }]`,
    rows: ["P,alpha,beta", "a,1,0", "b,,1", "c,1,"],
    term: "x",
    given: { "alpha(b)": 0, "beta(c)": 1 },
    impossible: ["alpha(z)=0", "beta(z)=0"],
  },
  "dynamic-network": {
    model: `variables:
  x: { variance: 1, previous: { x: 0.9 } }
  alpha: { variance: 1, parents: { x: 1 } }
  beta: { variance: 2, parents: { alpha: 2 } }
  copy: { variance: 0, parents: { alpha: 1 } }`,
    rows: ["time,alpha,beta", "0,1,3", "1,,-2", "4,0.5,"],
    term: "x(2)",
    given: { "alpha(1)": 1, "beta(4)": 2 },
    impossible: ["alpha(0)=1", "copy(0)=2"],
  },
  "gaussian-process": {
    model: "variable: alpha\nkernel: { linear: { variance: 1, offset: 0, offsetVariance: 1 } }",
    rows: ["time,alpha", "0,1", "1,", "4,9"],
    term: "alpha(2)",
    given: { "alpha(1)": 3, "alpha(3)": 7 },
    impossible: ["alpha(0)=0", "alpha(1)=1", "alpha(2)=5"],
  },
  "gaussian-mixture": {
    model: `variables: [x, alpha, beta, copy]
weights: [0.4, 0.6]
means: [[0, 1, 2, 1], [3, -1, 0, -1]]
covariances:
  - [[2, 1, 0, 1], [1, 2, 1, 2], [0, 1, 3, 1], [1, 2, 1, 2]]
  - [[1, 0, 0.5, 0], [0, 1, 0, 1], [0.5, 0, 1, 0], [0, 1, 0, 1]]`,
    reversed: ({ variables, means, covariances }) => ({
      variables: variables.toReversed(),
      means: means.map((mean) => mean.toReversed()),
      covariances: covariances.map((rows) => rows.map((row) => row.toReversed()).reverse()),
    }),
    rows: ["alpha,beta", "1,3", ",-2", "0.5,"],
    term: "x",
    given: { alpha: 1, beta: 2 },
    impossible: ["alpha=1", "copy=2"],
  },
  "hybrid-network": {
    model: `variables:
  x: { values: [1, 0], table: [0.3, 0.7] }
  alpha: { given: [x], cases: [{ intercept: 0, variance: 1 }, { intercept: 2, variance: 3 }] }
  beta: { given: [x], cases: [{ intercept: 0, variance: 2, parents: { alpha: 2 } }, { intercept: 1, variance: 1 }] }
  copy: { cases: [{ intercept: 0, variance: 0, parents: { alpha: 1 } }] }`,
    rows: ["alpha,beta", "1,3", ",-2", "0.5,"],
    term: "x",
    given: { alpha: 1, beta: 2 },
    impossible: ["alpha=1", "copy=2"],
  },
};

const reversedKeys = ({ variables }) =>
  variables && { variables: Object.fromEntries(Object.entries(variables).reverse()) };
const assignments = (values) => Object.entries(values).map(([term, value]) => `${term}=${value}`);

describe.each(Object.entries(KINDS))("a %s", (kind, { rows, term, given, impossible, ...sample }) => {
  const model = `kind: ${kind}\nversion: 1\n${sample.model}`;

  /** The answer and the log-likelihood, to ten digits; where each row is a query, those of all rows in any order. */
  async function answerTo(files, set = []) {
    const job = await openJob({ ...inputOf({ model, ...files }), set });
    const text = [...resultJson(answerQuery(job, { terms: [term] }))].join("");
    const json = JSON.parse(text, (key, value) => {
      if (key === "line") return undefined;
      return typeof value === "number" ? Math.round(value * 1e10) : value;
    });
    return (json.rows ?? [json]).map((row) => JSON.stringify(row)).sort();
  }

  test("answers alike in any order of variables, rows, columns and evidence", async () => {
    const table = rows.join("\n");
    const { compiled } = await loadModel(inputOf({ model }).model);
    const reordered = JSON.stringify({ ...compiled.model, ...(sample.reversed ?? reversedKeys)(compiled.model) });
    const mirrored = [rows[0], ...rows.slice(1).reverse()].map((row) => row.split(",").reverse()).join("\n");
    expect(await answerTo({ model: reordered, table: mirrored })).toEqual(await answerTo({ table }));
    expect(await answerTo({}, assignments(given).reverse())).toEqual(await answerTo({}, assignments(given)));
  });

  test("reads an empty cell as unobserved, and keeps the rest of its row", async () => {
    const header = rows[0].split(",");
    const hasArgument = header[0] !== "alpha";
    for (const row of rows.slice(1)) {
      const cells = row.split(",");
      const set = header.flatMap((name, i) => {
        if (cells[i] === "" || (hasArgument && i === 0)) return [];
        return `${name}${hasArgument ? `(${cells[0]})` : ""}=${cells[i]}`;
      });
      expect(await answerTo({ table: `${rows[0]}\n${row}` })).toEqual(await answerTo({}, set));
    }
  });

  test("refuses impossible and misspelt evidence", async () => {
    await expect(answerTo({}, impossible)).rejects.toThrow(ImpossibleEvidenceError);
    await expect(answerTo({}, [impossible[0].replace("alpha", "alhpa")])).rejects.toThrow('did you mean "alpha"');
  });
});
