import { logSumExp, seededRandom } from "@liftpgm/core";
import { expect, test } from "vitest";
import { parfactorModel, TooCostlyError } from "../src";
import { BOOLEAN, chance, entries, modelOf } from "./helpers";

/* Tables that are worked on in several slabs, which the small random models never are. */

const range = (length) => Array.from({ length }, (_, i) => i);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** The mean of a measure over outcomes that each have a `log` weight. */
function meanOver(outcomes, measure) {
  const total = logSumExp(outcomes.map(({ log }) => log));
  return sum(outcomes.map((outcome) => Math.exp(outcome.log - total) * measure(outcome)));
}

test.each([
  ["plain numbers", 1],
  ["logs, where products would underflow", 1e-200],
])("13 variables that are all tied together, in %s", (_, small) => {
  const random = seededRandom(4);
  const pairs = range(13).flatMap((a) => range(a).map((b) => [a, b]));
  const tables = pairs.map((_, f) => range(4).map((i) => (f === 5 && i === 1 ? 0 : 0.5 + random.uniform())));
  // The two cancel, but only in the product.
  pairs.push([1, 0], [1, 0], [1, 0], [1, 0]);
  tables.push(...range(4).map((f) => (f % 2 ? [small, 1, small, 1] : [1, small, 1, small])));
  const worlds = range(2 ** 13).map((world) => {
    const bit = (v) => (world >> v) & 1;
    return { bit, log: sum(pairs.map(([a, b], f) => Math.log(tables[f][2 * bit(a) + bit(b)]))) };
  });
  const posterior = parfactorModel(
    modelOf({
      variables: entries(13, (v) => [`v${v}`, BOOLEAN]),
      factors: pairs.map(([a, b], f) => ({ over: `v${a}, v${b}`, table: tables[f] })),
    }),
  ).condition();
  for (const v of range(13))
    expect(chance(posterior, `v${v}`)).toBeCloseTo(
      meanOver(worlds, ({ bit }) => bit(v)),
      10,
    );
  const logs = worlds.map(({ log }) => log);
  expect(posterior.mostProbable().logProbability).toBeCloseTo(Math.max(...logs) - logSumExp(logs), 10);
  const both = meanOver(worlds, ({ bit }) => bit(0) * bit(12));
  expect(posterior.joint(["v0", "v12"]).joint[3].probability).toBeCloseTo(both, 10);
  const [first, last] = posterior.sample(["v0", "v12"], { count: 10_000, seed: 1 }).columns;
  expect(first.filter((value, i) => value === "true" && last[i] === "true").length / 10_000).toBeCloseTo(both, 1.5);
});

test("two cells of three types share thousands of histograms", () => {
  const [seen, rest] = [5, 45];
  const own = [
    [1, 2, 3],
    [2.5, 2, 1],
  ];
  const sign = [0.2, 0.5, 0.9];
  const tie = [1, 0.99, 1.02, 0.97, 1.01, 1, 1.01, 0.98, 0.99];
  const posterior = parfactorModel(
    modelOf({
      domains: { P: seen + rest },
      variables: { A: BOOLEAN, "U(P)": [0, 1, 2], "C(P)": BOOLEAN },
      factors: [
        { over: "A, U(X)", table: own.flat() },
        { over: "U(X), C(X)", table: sign.flatMap((p) => [1 - p, p]) },
        { over: "U(X), U(Y)", where: "X != Y", table: tie },
      ],
    }),
  ).condition(entries(seen, (i) => [`C(p${i})`, true]));

  const logFactorials = range(rest + 1).map((n) => sum(range(n).map((k) => Math.log(k + 1))));
  const histograms = (n) => range(n + 1).flatMap((a) => range(n - a + 1).map((b) => [a, b, n - a - b]));
  const logWays = (h) => logFactorials[sum(h)] - sum(h.map((k) => logFactorials[k]));
  const outcomes = [0, 1].flatMap((a) =>
    histograms(seen).flatMap((few) =>
      histograms(rest).map((many) => {
        const all = few.map((k, t) => k + many[t]);
        let log = logWays(few) + logWays(many);
        for (const t of range(3)) {
          log += all[t] * Math.log(own[a][t]) + few[t] * Math.log(sign[t]);
          for (const u of range(3)) log += all[t] * (all[u] - +(t === u)) * Math.log(tie[3 * t + u]);
        }
        return { a, few, all, log };
      }),
    ),
  );
  expect(chance(posterior, "A")).toBeCloseTo(
    meanOver(outcomes, ({ a }) => a),
    10,
  );
  const share = meanOver(outcomes, ({ few }) => few[1] / seen);
  expect(posterior.marginal("U(p0)").probabilities[1]).toBeCloseTo(share, 10);
  const { mean, variance } = posterior.marginal("count(U=2)");
  expect(mean).toBeCloseTo(
    meanOver(outcomes, ({ all }) => all[2]),
    9,
  );
  expect(variance).toBeCloseTo(
    meanOver(outcomes, ({ all }) => (all[2] - mean) ** 2),
    9,
  );
  const [drawn] = posterior.sample(["U(p0)"], { count: 10_000, seed: 1 }).columns;
  expect(drawn.filter((value) => value === "1").length / 10_000).toBeCloseTo(share, 1.5);
});

function grid(rows, columns) {
  const tie = (a, b) => ({ over: `v${a}, v${b}`, table: [1.2, 1, 1, 1.3] });
  const factors = range(rows * columns).flatMap((v) => [
    ...(v % columns > 0 ? [tie(v - 1, v)] : []),
    ...(v >= columns ? [tie(v - columns, v)] : []),
  ]);
  return parfactorModel(modelOf({ variables: entries(rows * columns, (v) => [`v${v}`, BOOLEAN]), factors }));
}

test("a grid is crossed from corner to corner, so that its tables are no wider than its side", () => {
  expect(grid(20, 20).explain({}, [], { maxTableSize: 2 ** 21 }).method).toBe("ground junction tree");
});

test("a plan whose tables fit one by one, but not together, is refused", () => {
  const ask = () => grid(22, 60).condition({}, { maxCost: 1e12 }).marginal("v0");
  expect(ask).toThrow(TooCostlyError);
  expect(ask).toThrow("entries in all tables");
});

test("planning ends at the first table that is too large", () => {
  const { method, cost } = grid(45, 45).explain();
  expect(method).toBe("refused");
  expect(cost).toBeLessThan(2 ** 60);
});
