import { seededRandom } from "@liftpgm/core";
import { expect, test } from "vitest";
import { planElimination } from "../src";

test("a plan gives the sums that enumeration gives, run after run", () => {
  const random = seededRandom(5);
  const below = (n) => Math.floor(random.uniform() * n);
  for (let trial = 0; trial < 100; trial++) {
    const sizes = Array.from({ length: 6 }, () => 1 + below(3));
    const scopes = sizes.map((_, v) => [v, ...Array.from({ length: below(3) }, () => below(6))]);
    const keep = [...new Set(Array.from({ length: below(3) }, () => below(6)))];
    const sizeOf = (scope) => scope.reduce((size, v) => size * sizes[v], 1);
    const plan = planElimination(sizes, scopes, keep);
    for (let run = 0; run < 2; run++) {
      const tables = scopes.map((scope) => Array.from({ length: sizeOf(scope) }, () => below(8)));
      const sums = new Array(sizeOf(keep)).fill(0);
      for (let world = 0; world < sizeOf([0, 1, 2, 3, 4, 5]); world++) {
        const value = (v) => Math.floor(world / sizeOf([0, 1, 2, 3, 4, 5].slice(0, v))) % sizes[v];
        const entry = (scope) => scope.reduce((index, v) => index * sizes[v] + value(v), 0);
        sums[entry(keep)] += scopes.reduce((weight, scope, f) => weight * tables[f][entry(scope)], 1);
      }
      const logs = plan.run(tables.map((table) => table.map(Math.log)));
      expect([...logs].map((log) => Math.round(Math.exp(log)))).toEqual(sums);
    }
  }
});

test("a hopeless plan reports its size without making a table", () => {
  const sizes = new Array(200).fill(2);
  const pairs = sizes.flatMap((_, a) => sizes.slice(0, a).map((_, b) => [a, b]));
  expect(planElimination(sizes, pairs).largestTable).toBe(2 ** 199);
});

test("draws from a plan follow its marginals and its zeros", () => {
  const plan = planElimination([2, 3, 2], [[0], [0, 1]]);
  const tables = [
    [1, 3],
    [1, 1, 0, 0, 1, 1],
  ].map((table) => table.map(Math.log));
  const { logTotal, marginals } = plan.marginals(tables);
  expect(logTotal).toBeCloseTo(Math.log(16), 14);
  expect([...marginals[1]]).toEqual([1 / 8, 4 / 8, 3 / 8].map((p) => expect.closeTo(p, 14)));
  const [first, second] = plan.draw(tables, 10_000, seededRandom(1));
  expect(second.filter((value) => value === 2).length / 10_000).toBeCloseTo(3 / 8, 1.5);
  expect(second.some((value, i) => value === 2 && first[i] === 0)).toBe(false);
});
