import { seededRandom } from "@liftpgm/core";
import { conditionExactly } from "@liftpgm/reference/series-exact";
import { fullModel, irregularTimes, wanderingValues, wholeTimes } from "@liftpgm/reference/series-generators";
import { unroll } from "@liftpgm/reference/series-unrolled";
import { expect, test } from "vitest";
import { expm1 } from "../src/blocks/expm1";
import { type Arithmetic, KalmanSolver } from "../src/kalman/kalman-solver";
import { equationsOf } from "../src/model/equations";
import { networkPrior } from "../src/model/network-prior";
import type { Prior } from "../src/model/prior";
import { processPrior } from "../src/model/process-prior";
import type { Kernel, NetworkVariables } from "../src/model/schema";
import type { System } from "../src/state-space/system";
import { expectAgreement, expectAllClose, expectClose, localLevel, network, trend } from "./support";

const random = seededRandom(7);

/** Smooths every channel in `asked` at every event, observing the channel `observed`. */
function smooth(
  prior: Prior,
  steps: Float64Array,
  values: Float64Array,
  observed: number,
  asked: number[],
  arithmetic: Arithmetic,
) {
  const [count, length] = [steps.length * asked.length, steps.length];
  const slots = Int32Array.from({ length: count }, (_, k) => k);
  const task = {
    slots,
    events: slots.map((k) => k / asked.length),
    channels: slots.map((k) => asked[k % asked.length]),
    means: new Float64Array(count),
    variances: new Float64Array(count),
  };
  const events = { bounds: Int32Array.of(0, length), steps, values, channels: new Int32Array(length).fill(observed) };
  const solver = new KalmanSolver(
    { system: prior.system as System, channels: prior.channels, events, task },
    arithmetic,
  );
  const logLikelihood = solver.solve({ series: 0, from: 0, to: length, first: 0, end: count });
  return { ...task, logLikelihood, factoredShare: solver.factoredEvents / length };
}

function compareRoutes(prior: Prior, steps: Float64Array, observed: number, asked: number[]) {
  const values = wanderingValues(random, steps.length, 0.1);
  const route = prior.system?.size === 1 ? "scalar" : "guarded";
  const [fast, slow] = ([route, "factored"] as const).map((how) => smooth(prior, steps, values, observed, asked, how));
  expectClose(fast.logLikelihood, slow.logLikelihood);
  expectAllClose(fast.means, slow.means, 1e-8);
  fast.variances.forEach((variance, k) => void expectClose(variance, slow.variances[k], 1e-8, slow.variances[k]));
  return fast.factoredShare;
}

function compareNetwork(variables: NetworkVariables, steps: Float64Array) {
  const names = Object.keys(variables);
  const states = names.slice(0, -1).map((_, i) => 2 * i);
  return compareRoutes(networkPrior(equationsOf(variables, [], []), 0), steps, 2 * states.length, states);
}

const season = (period: number, harmonics: number) => ({
  seasonal: { period, harmonics },
  variance: 1e-3,
  initial: { variance: 1e7 },
});
const { y: _, ...vagueTrend } = trend(0.1, 1e-3, 1e7, 1);

test.each([
  ["a level", localLevel, 3000],
  ["a trend with a prior of 1e12 beside noise of 1e-4", trend(1e-4, 1e-5, 1e12, 1e-4), 9000],
  ["three states with a full transition", fullModel(random, 3).variables, 5000],
  ["nine states with a full transition", fullModel(random, 9).variables, 900],
  [
    "a trend with two seasons",
    { ...vagueTrend, a: season(7, 3), b: season(30, 1), y: { variance: 1, parents: { level: 1, a: 1, b: 1 } } },
    1500,
  ],
  [
    "a chain of three integrators",
    {
      ...vagueTrend,
      slope: { variance: 1e-3, previous: { slope: 1, bend: 1 } },
      bend: { variance: 1e-3, previous: { bend: 1 } },
      y: localLevel.y,
    },
    2000,
  ],
])("the fast passes take nearly all events of %s, and agree with the factored ones", (_, variables, length) => {
  expect(compareNetwork(variables, wholeTimes(length))).toBeLessThan(0.1);
});

test.each<Kernel>([
  { matern12: { variance: 2, lengthscale: 5 } },
  { sum: [{ matern32: { variance: 2, lengthscale: 50 } }, { matern12: { variance: 1, lengthscale: 2 } }] },
  {
    sum: [
      { matern52: { variance: 2, lengthscale: 9 } },
      { periodic: { variance: 1, lengthscale: 1, period: 5, harmonics: 2 } },
    ],
  },
])("the fast passes take irregular times under %j", (kernel) => {
  const prior = processPrior({ kind: "gaussian-process", version: 1, variable: "y", noise: 0.5, kernel }, []);
  expect(compareRoutes(prior, irregularTimes(random, 1200), 0, [0])).toBeLessThan(0.1);
});

test("a long gap, after which plain covariances would cancel, goes to the factored filter", () => {
  const steps = wholeTimes(1000).map((step) => (step < 300 ? step : step + 1e6));
  const share = compareNetwork(trend(0.1, 0.01, 10, 1), steps);
  expect(share).toBeGreaterThan(0.3);
  expect(share).toBeLessThan(0.7);
});

function expectUnrolled(variables: NetworkVariables, observed: [number, number][], asked: [string, number][]) {
  const ground = unroll(variables as Parameters<typeof unroll>[0]);
  const expected = conditionExactly(
    ground,
    observed.map(([step, y]) => [ground.term("y", step), y]),
    asked.map((term) => ground.term(...term)),
  );
  const posterior = network({ variables }).condition(
    Object.fromEntries(observed.map(([step, y]) => [`y(${step})`, y])),
  );
  expectAgreement(
    posterior,
    asked.map(([name, step]) => `${name}(${step})`),
    expected,
  );
}

const noise = (length: number) => Array.from({ length }, (_, step): [number, number] => [step, random.normal()]);

test("states that decay without noise are smoothed back to the start", () => {
  const decaying = {
    x: { intercept: 1.7, variance: 0, previous: { x: 0.25 }, initial: { variance: 9 } },
    y: { variance: 1, parents: { x: 1 } },
  };
  expectUnrolled(decaying, noise(60), [
    ["x", 0],
    ["x", 3],
  ]);
  const movingAverage = {
    shock: { variance: 1 },
    y: { variance: 0, parents: { shock: 1 }, previous: { shock: 0.3, y: 0.5 }, initial: { variance: 2 } },
  };
  expectUnrolled(movingAverage, noise(60), [
    ["shock", 0],
    ["shock", 2],
  ]);

  // By step 600 the variance has underflowed, and the later evidence changes nothing.
  const rows = noise(900);
  for (const variables of [decaying, movingAverage]) {
    const [short, long] = [60, 900].map((length) => {
      const columns = { time: rows.slice(0, length).map(([step]) => step), y: rows.slice(0, length).map(([, y]) => y) };
      return network({ variables })
        .condition({ columns })
        .marginal(`${Object.keys(variables)[0]}(0)`);
    });
    expectAllClose([long.mean, long.variance], [short.mean, short.variance]);
  }
});

test("exact values of a state without noise count once, though its block has modes", () => {
  const variables = {
    a: { variance: 0, previous: { a: 0.9 }, initial: { variance: 4 } },
    b: { variance: 3, previous: { b: 1 }, parents: { a: 0.3 } },
    c: { variance: 1, previous: { c: 1 }, parents: { b: -0.2 } },
    y: { variance: 1, parents: { b: 1, c: 1 } },
  };
  const time = wholeTimes(60);
  const [y, a] = [time.map(() => random.normal()), time.map((step) => 0.9 ** step)];
  const [all, first] = [a, a.map((value, step) => (step === 0 ? value : NaN))].map(
    (a) => network({ variables }).condition({ columns: { time, a, y } }).logLikelihood,
  );
  expectClose(all, first);
});

test("a transition on which the QR iteration can cycle is answered", () => {
  const previous: Record<string, number>[] = [{}, { e: 1 }, { d: 1 }, { a: 1, b: 1, e: 1 }, { a: 1, c: 1, e: 1 }];
  const states = Object.fromEntries(previous.map((edges, i) => ["abcde"[i], { variance: 1, previous: edges }]));
  expectUnrolled({ ...states, y: { variance: 1, parents: { e: 1 } } }, noise(50), [["c", 20]]);
});

test("a gap in which the predicted mean grows past 1e16 is bridged", () => {
  const variables = { x: { variance: 1, previous: { x: 2 } }, y: { variance: 0.5, parents: { x: 1 } } };
  expectUnrolled(
    variables,
    [
      [0, 3],
      [1, 5],
      [70, 1],
      [71, 2.5],
    ],
    [
      ["x", 2],
      ["x", 68],
      ["x", 69],
      ["x", 70],
    ],
  );
});

test("the quick expm1 matches the built-in one", () => {
  for (let k = 0; k < 5000; k++) {
    const x = -Math.exp(14 * random.uniform() - 11);
    expectClose(expm1(x) / Math.expm1(x), 1, 1e-15);
  }
});

test("exact values of a small state beside a large one keep their likelihood", () => {
  const vague = { variance: 1e12 };
  const variables = {
    small: { variance: 0, previous: { level: 1e-3 } },
    level: { variance: 6e-13, previous: { level: 1, slope: 1 }, initial: vague },
    slope: { variance: 0, previous: { push: 1e-3 }, initial: vague },
    push: { variance: 0, previous: { push: 0.2 }, parents: { level: 0.3, slope: 0.3 }, initial: vague },
  };
  const model = network({ variables });
  const time = wholeTimes(120);
  const draws = model.condition({ columns: { time } }).sample(["small(*)"], { count: 1, seed: 3 }).columns;
  const small = Float64Array.from(draws, ([value]) => value);
  const ground = unroll(variables);
  const observed = Array.from(small, (value, step) => [ground.term("small", step), value] as const);
  // The innovations are near the rounding error of the values, which bounds any route's accuracy.
  expectClose(
    model.condition({ columns: { time, small } }).logLikelihood,
    conditionExactly(ground, observed, []).logLikelihood,
    1e-2,
  );
});
