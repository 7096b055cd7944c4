import {
  configurationsOf,
  epidemic,
  modelOfConfiguration,
  modelWithSelectorArguments,
} from "@liftpgm/reference/discrete-models";
import { expect, test } from "vitest";
import { parfactorModel } from "../src";
import { BOOLEAN, chance, entries, modelOf, section } from "./helpers";

const link = (i, extra = {}) => ({ over: `U${i}(X), U${i + 1}(X)`, table: [3, 1, 1, 2 + i], ...extra });

/** Five clusters in a row, and a gated sixth at one end. */
const chain = modelOf({
  domains: { P: 1000 },
  variables: entries(7, (i) => [`U${i}(P)`, BOOLEAN]),
  selectors: { S: { values: BOOLEAN } },
  factors: [0, 1, 2, 3, 4].map((i) => link(i)).concat(link(5, { when: "S = true" })),
});

test("the paper's example has the tree of its figure 4", () => {
  const model = epidemic(3);
  model.selectors = { DoE: model.selectors.DoE };
  model.factors.forEach((factor, f) => {
    factor.when = [undefined, "DoE = false", "DoE = true", "DoE = false", "DoE = true"][f];
  });
  const clusters = parfactorModel(model).tree();
  expect(clusters.map(({ variables, gate }) => `${variables} | ${gate}`).sort()).toEqual([
    "Epid,Nat,Man | DoE = false",
    "Epid,Sick | DoE = true",
    "Epid,Sick,Travel | DoE = false",
    "Epid,Sick,Treat | undefined",
  ]);
  const causes = clusters.find(({ variables }) => variables.includes("Nat"));
  expect(causes.separator).toEqual(["Epid"]);
  expect(clusters[causes.parent].variables).toContain("Travel");
});

test("a variable is copied along a path only if both of its ends can be open together", () => {
  const treeWith = (when) =>
    parfactorModel(
      modelOf({
        variables: { A: BOOLEAN, B: BOOLEAN, C: BOOLEAN, D: BOOLEAN },
        selectors: { S: { values: BOOLEAN }, T: { values: BOOLEAN } },
        factors: [
          { over: "A, B, C", table: [1, 2, 3, 4, 5, 6, 7, 8] },
          { over: "A, D", when: "S = true", table: [1, 2, 3, 4] },
          { over: "B, C, D", when, table: [1, 2, 3, 4, 5, 6, 7, 8] },
        ],
      }),
    ).tree();
  expect(treeWith("T = true")[0].variables).toEqual(["A", "B", "C", "D"]);
  expect(treeWith("S = false")[0].variables).toEqual(["A", "B", "C"]);
});

test("flipping a selector recomputes only the messages that lead away from it", () => {
  const closed = parfactorModel(chain).condition({ S: false });
  // The closed cluster has nothing to send.
  expect(closed.passMessages()).toEqual({ computed: 9, reused: 0 });
  const open = closed.update({ S: true });
  // Five lead away from the gate, and the one into it now keeps its variable.
  expect(open.passMessages()).toEqual({ computed: 6, reused: 4 });
  expect(open.update({ S: false }).passMessages()).toEqual({ computed: 0, reused: 9 });
});

test("new evidence recomputes only the messages that lead away from it, though it splits the cells", () => {
  const before = parfactorModel(chain).condition({ S: true, "U6(bob)": true });
  expect(before.passMessages()).toEqual({ computed: 10, reused: 0 });
  const after = before.update({ "U0(ann)": true, "U0(bob)": false });
  expect(after.passMessages()).toEqual({ computed: 5, reused: 5 });
  const fresh = parfactorModel(chain).condition({ S: true, "U6(bob)": true, "U0(ann)": true, "U0(bob)": false });
  for (const term of ["U3(ann)", "U3(bob)", "U3(cy)"]) expect(chance(after, term)).toBeCloseTo(chance(fresh, term), 14);
});

test("both of the paper's baselines agree with the switched tree in every configuration", () => {
  const model = epidemic(1000);
  const [switched, implicit] = [model, modelWithSelectorArguments(model)].map(parfactorModel);
  for (const configuration of configurationsOf(model)) {
    const separate = parfactorModel(modelOfConfiguration(model, configuration)).condition({ "Sick(x2)": true });
    for (const compiled of [switched, implicit]) {
      const posterior = compiled.condition({ ...configuration, "Sick(x2)": true });
      for (const term of ["Epid", "Sick(x1)"]) expect(chance(posterior, term)).toBeCloseTo(chance(separate, term), 11);
    }
  }
});

test("a long loop and an unconnected part, for each of a million members", () => {
  const length = 30;
  const model = modelOf({
    domains: { P: 1e6 },
    variables: { ...entries(length, (i) => [`U${i}(P)`, BOOLEAN]), Apart: BOOLEAN },
    factors: [
      ...Array.from({ length }, (_, i) => ({ over: `U${i}(X), U${(i + 1) % length}(X)`, table: [19, 1, 1, 19] })),
      { over: "Apart", table: [3, 1] },
    ],
  });
  const posterior = parfactorModel(model).condition({ "U0(ann)": true, Apart: true });
  // The correlation of two spins on an Ising ring.
  const correlation = (0.9 ** 10 + 0.9 ** 20) / (1 + 0.9 ** 30);
  expect(chance(posterior, "U10(ann)")).toBeCloseTo((1 + correlation) / 2, 12);
  expect(posterior.logLikelihood).toBeCloseTo(Math.log(0.5 * 0.25), 8);
});

test("a variable with many neighbours makes no cluster with many edges", () => {
  const factors = Array.from({ length: 100 }, (_, i) => ({ over: `Hub, U${i}`, table: [1, 2, 3, 4] }));
  const variables = { Hub: BOOLEAN, ...entries(100, (i) => [`U${i}`, BOOLEAN]) };
  const parents = parfactorModel(modelOf({ variables, factors }))
    .tree()
    .map(({ parent }) => parent);
  expect(Math.max(...parents.map((one) => parents.filter((other) => other === one).length))).toBe(2);
});

test("a plan shows cells, gates and sizes, also before the selectors are set", () => {
  const plan = parfactorModel(epidemic(1e6)).explain({ Ban: true, DoE: false, "Sick(ann)": true }, ["Sick(*)"]);
  expect(plan).toMatchObject({ method: "lifted junction tree", groundSize: 4_000_005, liftedSize: 4 });
  expect(section(plan, "Selectors")).toEqual(["Treating needs a value; this plan takes false"]);
  expect(section(plan, "Cells")[0]).toBe("Person: 2 cells, of size 999999, 1");
  expect(section(plan, "Junction tree").join()).toMatch(/when Ban = false \(closed\).*when Ban = true \(open\)/);
});

test("the graph has a node for each variable, selector and factor", () => {
  const { nodes, edges } = parfactorModel(
    modelOf({
      domains: { P: 2 },
      variables: { A: BOOLEAN, "U(P)": BOOLEAN },
      selectors: { S: { values: BOOLEAN } },
      factors: [{ over: "A, U(X)", child: "U(X)", when: "S = true", table: [1, 0, 0.5, 0.5] }],
    }),
  ).graph();
  expect(edges.map(({ from, to, label }) => [nodes[from].name, nodes[to].name, label])).toEqual([
    ["A", "factors[0]", undefined],
    ["factors[0]", "U(P)", undefined],
    ["S", "factors[0]", "S = true"],
  ]);
});
