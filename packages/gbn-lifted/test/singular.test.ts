import { seededRandom } from "@liftpgm/core";
import { expect, test } from "vitest";
import { gaussianNetwork } from "../src";
import { expectClose, model } from "./support";

const SLOPES = ["x1", "x2", "x3"];

/** Few groups, whose intercepts and three slopes vary in only `rank` directions. */
function lowRankData(seed: number, rank: number) {
  const { normal } = seededRandom(seed);
  const vector = (length: number) => Array.from({ length }, normal);
  const loadings = Array.from({ length: 4 }, () => vector(rank));
  const rows = Array.from({ length: 12 }, () => vector(rank)).flatMap((noise, Group) => {
    const [base, ...slopes] = loadings.map((row) => row.reduce((sum, loading, k) => sum + loading * noise[k], 0));
    return Array.from({ length: 8 }, () => {
      const x = vector(3);
      const y = slopes.reduce((sum, slope, j) => sum + slope * x[j], base + normal());
      return { Group, y, x1: x[0] + 10, x2: 100 * x[1], x3: x[2] };
    });
  });
  return Object.fromEntries(
    (["Group", "y", "x1", "x2", "x3"] as const).map((name) => [name, rows.map((row) => row[name])]),
  );
}

/** y ~ x1 + x2 + x3 + (x1 + x2 + x3 | Group), with the effects chained in this order. */
function correlatedSlopes(order: readonly string[], start: number) {
  const freeWeights = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, { fit: 0 }]));
  const effects = order.map((name, k) => [
    `${name}(Group)`,
    { variance: { fit: start }, parents: freeWeights(order.slice(0, k)) },
  ]);
  const parents = { ...freeWeights(SLOPES), a: 1, b: { times: "x1" }, c: { times: "x2" }, d: { times: "x3" } };
  return model({
    domains: { Group: "observed", Row: "rows" },
    inputs: SLOPES.map((name) => `${name}(Group,Row)`),
    variables: {
      ...Object.fromEntries(effects),
      "y(Group,Row)": { intercept: { fit: 0 }, variance: { fit: start }, parents },
    },
  });
}

test.each([0, 1, 2])(
  "with effects of rank %i, a singular fit has one maximum whatever their order and start",
  async (rank) => {
    for (const seed of [1, 2]) {
      const columns = lowRankData(seed, rank);
      const templates = [correlatedSlopes([..."abcd"], 1), correlatedSlopes([..."dcba"], 1e4)];
      const fits = await Promise.all(templates.map((template) => gaussianNetwork(template).fit({ columns })));
      expectClose(fits[0].logLikelihood, fits[1].logLikelihood, 1e-8);
      for (const fit of fits) {
        expect(fit).toMatchObject({ converged: true, warnings: [] });
        expect(fit.iterations).toBeLessThan(100);
        expect(fit.estimates.some(({ value, standardError }) => value === 0 && standardError === null)).toBe(true);
        expectClose(gaussianNetwork(fit.model).condition({ columns }).logLikelihood, fit.logLikelihood);
      }
    }
  },
);

test("variances that can't be told apart are named, wherever on their ridge the search ends", async () => {
  const { normal } = seededRandom(1);
  const Group = Array.from({ length: 40 }, (_, row) => row % 10);
  const columns = { Group, y: Group.map((own) => own - 5 + normal()) };
  const ends = new Set<boolean>();
  for (const [start, other] of [
    [1, 1],
    [1, 1e8],
    [1e3, 1e8],
    [1e8, 1e5],
  ]) {
    const variables = {
      "first(Group)": { variance: { fit: start } },
      "second(Group)": { variance: { fit: other } },
      "y(Group,Row)": { variance: { fit: 1 }, parents: { first: 1, second: 1 } },
    };
    const network = gaussianNetwork(model({ domains: { Group: "observed", Row: "rows" }, variables }));
    const { estimates, warnings } = await network.fit({ columns });
    expect(warnings.join()).toMatch(/can't tell apart.*first.*second/);
    ends.add(estimates.some(({ value }) => value === 0));
  }
  expect(ends).toEqual(new Set([false, true]));
});

test("slopes that vary in many groups, beside intercepts that don't, reach one maximum in either order", async () => {
  const { normal } = seededRandom(1);
  const slopes = Array.from({ length: 3000 }, () => 30 * normal());
  const Group = Array.from({ length: 9000 }, (_, row) => row % slopes.length);
  const x = Group.map(() => normal());
  const columns = { Group, x, y: Group.map((group, row) => slopes[group] * x[row] + normal()) };
  const fits = ["ab", "ba"].map(([first, second]) =>
    gaussianNetwork(
      model({
        domains: { Group: "observed", Row: "rows" },
        inputs: ["x(Group,Row)"],
        variables: {
          [`${first}(Group)`]: { variance: { fit: 1 } },
          [`${second}(Group)`]: { variance: { fit: 1 }, parents: { [first]: { fit: 0 } } },
          "y(Group,Row)": { intercept: { fit: 0 }, variance: { fit: 1 }, parents: { a: 1, b: { times: "x" } } },
        },
      }),
    ).fit({ columns }),
  );
  const [one, other] = await Promise.all(fits);
  expect([one.converged, other.converged]).toEqual([true, true]);
  expectClose(one.logLikelihood - other.logLikelihood, 0, 1e-4);
});
