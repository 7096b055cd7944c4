import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { agree } from "../../harness/agreement";
import { timeCommand, timeNode } from "../../harness/command";
import type { Job } from "../../harness/job";

const CHILD = "intercept: 0, variance: 1, parents: { x: 1 }";

/** Each has a hidden x and an observed y. In the continuous ones y is x plus noise of x's variance, so E[x] = y / 2. */
const MODELS = [
  {
    kind: "gaussian-network",
    body: `domains: { P: observed }\nvariables: { x: { variance: 1 }, y(P): { ${CHILD} } }`,
    table: "P,y\nann,1",
  },
  {
    kind: "parfactor-model",
    body: "domains: { P: 1000 }\nvariables: { x: [0, 1], y(P): [0, 1] }\nfactors: [{ over: 'x, y(X)', table: [1, 1, 1, 1] }]",
    table: "P,y\nann,1",
  },
  {
    kind: "dynamic-network",
    body: `variables: { x: { intercept: 0, variance: 1, previous: { x: 1 } }, y: { ${CHILD} } }`,
    table: "time,y\n0,1",
    term: "x(0)",
  },
  {
    kind: "gaussian-process",
    body: "variable: y\nnoise: 1\nkernel: { matern32: { variance: 1, lengthscale: 2 } }",
    table: "time,y\n0,1",
    term: "y(0)",
  },
  {
    kind: "gaussian-mixture",
    body: "variables: [x, y]\nweights: [1]\nmeans: [[0, 0]]\ncovariances: [[[1, 1], [1, 2]]]",
    table: "y\n1",
  },
  {
    kind: "hybrid-network",
    body: `variables: { x: { cases: [{ intercept: 0, variance: 1 }] }, y: { cases: [{ ${CHILD} }] } }`,
    table: "y\n1",
  },
];

export const startUp: Job = {
  name: "start-up",
  work: "command, a small query of each kind, from a YAML model and a CSV file",
  baseline: "3 × node -e 0",
  target: 1,
  run(context) {
    for (const { kind, body, table, term = "x" } of MODELS) {
      writeFileSync(join(context.scratch, "model.yaml"), `kind: ${kind}\nversion: 1\n${body}\n`);
      writeFileSync(join(context.scratch, "table.csv"), `${table}\n`);
      const ours = timeCommand(context, ["query", "model.yaml", "--evidence", "table.csv", "--query", term, "--json"]);
      const output = JSON.parse(ours.output());
      const [answer] = (output.rows?.[0] ?? output).answers;
      const agreement = agree(answer.mean ?? answer.probabilities[1], 0.5);
      context.record({ label: kind, ours, baseline: timeNode(context, ["-e", "0"]), allowance: 3, agreement });
    }
  },
};
