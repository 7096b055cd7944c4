import { runningExample } from "@liftpgm/reference/gaussian-data";
import { groundJoint as referenceJoint } from "@liftpgm/reference/gaussian-ground";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { gaussianNetwork, groundJoint, liftedJoint } from "../src";
import { expectClose, model, scenarios } from "./support";

const EXAMPLE = runningExample({ M: 3, P: 2, N: 3, D: 2, C: 3 });

test("the lifted joint has the coefficients of appendix A.3, with the noise that its ρ(4,4) lacks", () => {
  const { variables, means, covariance } = liftedJoint(EXAMPLE);
  expect(variables.slice(2, 4)).toEqual(["I(M,P)", "H(P)"]);
  expect([...means]).toEqual([1, 0, 3, 0, 2, 3, 4]);
  expect([...covariance.rho(2, 2)]).toEqual([3, 4, 50, 0]);
  expect([...covariance.rho(3, 3)]).toEqual([6643, 192]);
});

test("the lifted joint, expanded, is the ground joint", async () => {
  await fc.assert(
    fc.property(scenarios({ zeros: 0.2, allForms: false }), ({ model, world, equations }) => {
      const listed = { ...model, domains: world.members as Record<string, string[]> };
      const [ground, expected] = [groundJoint(listed), referenceJoint(equations)];
      const order = ground.terms.map((term) => expected.terms.indexOf(term));
      expectClose(
        ground.mean,
        order.map((i) => expected.mean[i]),
      );
      expectClose(
        ground.covariance.toRows(),
        order.map((i) => order.map((j) => expected.covariance[i][j])),
      );
      expectClose(liftedJoint(listed).covariance.toDense().toRows(), ground.covariance.toRows());
    }),
    { numRuns: 40 },
  );
});

test("a joint is refused where it would depend on evidence, or be too large to ground", () => {
  expect(() => liftedJoint(model({ domains: { P: "observed" }, variables: { "X(P)": { variance: 1 } } }))).toThrow(
    /listed or counted/,
  );
  const huge = runningExample({ M: 1e3, P: 1e6 }, "ESIH");
  expect(liftedJoint(huge).sizes).toEqual({ M: 1e3, P: 1e6 });
  expect(() => groundJoint(huge)).toThrow(/limit/);
});

// Example 3.5.1 of Hartwig (2021), with the corrections in docs/methods/gaussian-networks.md.
test.each([
  [{ "E(M1)": 1, "E(M2)": 2, "S(P1)": 3 }, ["H(P1)"], [179], [[209]]],
  [
    { "S(P1)": 1, "S(P2)": 2, "I(M1,P1)": 3, "I(M1,P2)": 4, "I(M2,P1)": 5, "I(M2,P2)": 6 },
    ["H(P1)", "H(P2)"],
    [25, 50],
    [
      [113, 64],
      [64, 113],
    ],
  ],
  [
    { "H(P1)": 1, "H(P2)": 2 },
    ["U(C1)", "U(C2)"],
    [-32, -32],
    [
      [82, 78],
      [78, 82],
    ],
  ],
  [{ "I(M1,P1)": 1, "S(P2)": 2 }, ["H(P1)"], [-20.982456140351], [[561.24561403509]]],
  [{ "H(P2)": 1 }, ["H(P1)"], [0.028090709583], [[6829.6065837601]]],
])("query %$ of the text is answered by the lifted route", (evidence, terms, means, covariance) => {
  const posterior = gaussianNetwork(EXAMPLE).condition(evidence);
  const joint = posterior.joint(terms);
  expectClose([joint.answers.map(({ mean }) => mean), joint.covariance], [means, covariance]);
  expect(posterior.plan.method).toBe("lifted");
});
