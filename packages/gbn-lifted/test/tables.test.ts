import { expect, test } from "vitest";
import { type GaussianNetworkModel, gaussianNetwork } from "../src";
import { expectClose, model } from "./support";

const GROWTH = model({
  domains: { Chick: "observed", Row: "rows" },
  inputs: ["Time(Chick,Row)"],
  variables: {
    "growth(Chick)": { variance: 2 },
    "weight(Chick,Row)": { mean: 40, variance: 3, parents: { Time: 8, growth: { times: "Time" } } },
  },
});

test("a row with an input and no response is predicted, and an input is never centred", () => {
  const posterior = gaussianNetwork(GROWTH).condition({
    columns: { Chick: ["a", "a", "b"], Time: [1, 2, 3], weight: [53, null, null] },
  });
  const { means, variances } = posterior.moments(["weight(*,*)"]);
  expectClose(
    [means, variances],
    [
      [53, 40 + 2 * (8 + 2), 64],
      [0, 3 + 4 * 1.2, 3 + 9 * 2],
    ],
  );
  expect(() => posterior.marginal("weight(b,2)")).toThrow("weight(b,2) needs the input Time(b,2)");
});

test("an observation without its input is refused, or dropped on request with later rows keeping their numbers", () => {
  const columns = { Chick: ["a", "a", "a"], Time: [1, null, 3], weight: [50, 60, 70] };
  expect(() => gaussianNetwork(GROWTH).condition({ columns })).toThrow(
    /row 2: weight\(a,2\) needs the input Time\(a,2\).*incomplete: drop/,
  );
  const dropped = gaussianNetwork({ ...GROWTH, data: { incomplete: "drop" } }).condition({ columns });
  const without = gaussianNetwork(GROWTH).condition({ columns: { Chick: ["a", "a"], Time: [1, 3], weight: [50, 70] } });
  expectClose(dropped.logLikelihood, without.logLikelihood);
  expect(dropped.marginal("weight(a,3)").mean).toBe(70);
});

test("a missing cell is neither 0 nor the end of its row", () => {
  const variables = { "x(P)": { mean: 5, variance: 1 }, "y(P)": { variance: 1, parents: { x: 1 } } };
  const posterior = gaussianNetwork(model({ domains: { P: "observed" }, variables })).condition({
    columns: { P: ["007", "7", "__proto__"], x: [6, Number.NaN, null], y: [1, 4, null] },
  });
  expectClose(posterior.moments(["x(007)", "x(7)", "x(__proto__)"]).means, [6, 7, 5]);
});

const FEEDING = { columns: { Chick: ["a", "b", "c"], Diet: ["oats", "oats", "rye"], base: [1, 2, 4] } };
const NESTED = { Diet: "observed", Chick: { members: "observed", within: "Diet" } } as const;
const feeding = (domains: GaussianNetworkModel["domains"], variables: GaussianNetworkModel["variables"]) =>
  gaussianNetwork(model({ domains, variables: { "base(Chick)": { variance: 1 }, ...variables } }));

test("an outer member sums and averages only its own inner ones", () => {
  const posterior = feeding(NESTED, {
    "total(Diet)": { variance: 0, parents: { base: 1 } },
    "typical(Diet)": { variance: 0, parents: { base: { average: 1 } } },
    "both(Diet,Chick)": { variance: 1 },
  }).condition(FEEDING);
  expectClose(posterior.moments(["total(*)", "typical(*)"]).means, [3, 4, 1.5, 4]);
  expect(posterior.marginals(["both(*,*)"]).map(({ variable }) => variable)).toEqual([
    "both(oats,a)",
    "both(oats,b)",
    "both(rye,c)",
  ]);
  expect(() => posterior.marginal("both(rye,a)")).toThrow(/there is no both\(rye,a\)/);
  expect(() => posterior.update({ "both(rye,a)": 1 })).toThrow(/there is no both\(rye,a\)/);
});

test("a bare weight over domains that the table shows nested is refused in both directions, and a spelt-out sum is not", () => {
  const crossed = { Diet: "observed", Chick: "observed" } as const;
  const down = { "feed(Diet)": { variance: 1 }, "base(Chick)": { variance: 1, parents: { feed: 1 } } };
  expect(() => feeding(crossed, down).condition(FEEDING)).toThrow(/each Chick with just one Diet.*within: Diet.*sum/);
  expect(() => feeding(crossed, { "total(Diet)": { variance: 0, parents: { base: 1 } } }).condition(FEEDING)).toThrow(
    /within: Diet/,
  );
  const summed = feeding(crossed, { "total(Diet)": { variance: 0, parents: { base: { sum: 1 } } } }).condition(FEEDING);
  expectClose(summed.marginal("total(rye)").mean, 7);
});

test("a constant for a member that the evidence lacks is refused only where it could be a misspelling", () => {
  const withConstants = (fixed: Record<string, number>) =>
    feeding(NESTED, { "diet(Diet)": { fixed }, "base(Chick)": { variance: 1, parents: { diet: 1 } } }).condition(
      FEEDING,
    );
  expect(() => withConstants({ oat: 1, "*": 0 })).toThrow(/did you mean "oats"/);
  expect(() => withConstants({ oats: 1 })).toThrow(/base\(c\) needs a constant for diet\(Diet\)/);
  expect(withConstants({ oats: 1, rye: 2, barley: 3 }).marginal("diet(rye)")).toMatchObject({ mean: 2, variance: 0 });
});

test("an intervention replaces evidence, tells nothing of parents, and adds nothing to the likelihood", () => {
  const variables = {
    A: { mean: 1, variance: 1 },
    B: { mean: 2, variance: 1, parents: { A: 1 } },
    C: { mean: 3, variance: 1, parents: { B: 2 } },
  };
  const posterior = gaussianNetwork(model({ variables })).condition({ B: 100 }, { do: { B: 5 } });
  expect(posterior.marginals(["A", "B", "C"])).toMatchObject([
    { mean: 1, variance: 1 },
    { mean: 5, variance: 0 },
    { mean: 9, variance: 1 },
  ]);
  expect(posterior.logLikelihood).toBe(0);
});
