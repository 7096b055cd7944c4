import { oneOf } from "@liftpgm/reference/series-generators";
import { expect, test } from "vitest";
import { EvidenceError, ModelError, QueryError, TooCostlyError } from "../src";
import { expectAllClose, expectClose, forSeeds, localLevel, network, process, trend } from "./support";

const namesOf = (answers: readonly { variable: string }[]) => answers.map(({ variable }) => variable);

test("asking about times between steps changes nothing at whole steps", async () => {
  await forSeeds(20, (random) => {
    const coupled = {
      level: { intercept: 0.4, variance: 1, previous: { level: 0.85, slope: -0.2 * random.uniform() } },
      slope: { intercept: -1, variance: 0.4, parents: { level: 0.8 }, previous: { slope: 0.6, level: -0.3 } },
      y: localLevel.y,
    };
    const drifting = {
      ...localLevel,
      level: { intercept: 2, variance: 1, previous: { level: oneOf(random, [0.5, 1, 1.2]) } },
    };
    const variables = oneOf<typeof drifting | typeof coupled | ReturnType<typeof trend>>(random, [
      coupled,
      drifting,
      trend(0.2, random.uniform(), 9, 1),
    ]);
    const posterior = network({ variables }).condition({ "y(1)": 1, "y(2)": 3, "y(6)": 2 });
    const whole = ["level(0)", "level(4)", "level(8)"];
    const between = Array.from({ length: 5 }, () => `level(${8 * random.uniform()})`);
    const [alone, mixed] = [posterior.moments(whole), posterior.moments([...whole, ...between])];
    expectAllClose(mixed.means.subarray(0, 3), alone.means);
    expectAllClose(mixed.variances.subarray(0, 3), alone.variances);
  });
});

test("a trend between steps is an integrated Brownian motion plus a Brownian motion", () => {
  // One step gives the level the variance a + b/3 + c and the slope b, where c = −b/2 makes them uncorrelated.
  const [level, slope, h] = [0.2, 0.6, 0.25];
  const { variance } = network({ variables: trend(level, slope, 0, 1) })
    .condition()
    .marginal(`level(${h})`);
  expectClose(variance, (level + slope / 6) * h - (slope * h * h) / 2 + (slope * h ** 3) / 3);
});

test("a time between steps is refused with the reason, and whole steps still work", () => {
  const stiff = network({ variables: trend(0.049, 0.6, 1, 1) }).condition();
  expect(() => stiff.marginal("level(2.999)")).toThrow(/nearest step is 3; .* snap: 0\.01/);
  expect(() => stiff.marginal("level(2.8)")).toThrow(/nearest step is 3; .* time\.start/);
  expect(() => stiff.marginal("level(2024-03-01)")).toThrow(/for dates, add time: \{ start/);
  expect(() => stiff.marginal("level(2.5)")).toThrow(/2\.5 lies between steps, but no noise in continuous time.*snap/);
  expect(stiff.marginal("slope(2)").variance).toBeCloseTo(2.2, 12);
  expect(
    network({ variables: trend(0.05, 0.6, 1, 1) })
      .condition()
      .marginal("slope(2.5)").variance,
  ).toBeCloseTo(2.5, 9);
  const swing = network({ variables: { x: { variance: 1, previous: { x: -0.5 } } } });
  expect(() => swing.condition({ columns: { time: [0, 1.5], x: [1, 2] } })).toThrow(/row 2: .*1\.5.*real eigenvalue/);
});

test("a gap of 1e15 steps takes logarithmic time", () => {
  const { variance } = network({ variables: trend(1, 1, 0, 1) })
    .condition()
    .marginal("slope(1000000000000000)");
  expectClose(variance, 1e15);
});

test("times before the start and overflows are errors that name them", () => {
  const chain = process({ kernel: { markovChain: { variance: 1, weight: 1.2 } }, noise: 0.1 });
  expect(() => chain.condition({ "y(-3)": 1 })).toThrow(/-3 is before time 0, where the kernel markovChain begins/);
  expect(() => chain.condition({ "y(1)": 1 }).marginals(["y(0)", "y(5000)"])).toThrow(/y\(5000\) overflows/);
  expect(() => chain.condition({ "y(5000)": 1 }).logLikelihood).toThrow(EvidenceError);
  expect(() =>
    network({ time: { start: 1871 }, variables: localLevel })
      .condition()
      .marginal("y(1850)"),
  ).toThrow(/1850 is before/);
});

test("rounded times are steps, and ranges go by the step", () => {
  const variables = { x: { variance: 1, previous: { x: -0.6 } } };
  const posterior = network({ time: { step: 0.1 }, variables }).condition({ "x(0.3)": 2 });
  expect(namesOf(posterior.marginals(["x(0.1..0.45)", "x(*)"]))).toEqual([
    "x(0.1)",
    "x(0.2)",
    "x(0.3)",
    "x(0.4)",
    "x(0.3)",
  ]);
  const snapped = network({ time: { start: 1949, step: 1 / 12, snap: 0.01 }, variables }).condition({
    "x(1949.0833)": 2,
  });
  expect(snapped.marginal("x(1949.083)")).toMatchObject({ mean: 2, variance: 0 });
  expect(() => posterior.marginal("x(0..1)")).toThrow(/several terms/);
  expect(() => posterior.marginals(["x(2..1)"])).toThrow(QueryError);
  expect(() => posterior.marginals(["x(0..1e12)"])).toThrow(TooCostlyError);
});

test.each([
  ["2024-01-30", "month", "2024-03-30", ["2024-01-30", "2024-02-29", "2024-03-30"]],
  ["2023-09-30", "quarter", "2024-04", ["2023-09-30", "2023-12-31", "2024-03-31"]],
  [1999, "year", "2001", ["1999-01-01", "2000-01-01", "2001-01-01"]],
  [
    "2024-03-31T01:00+02:00",
    "hour",
    "2024-03-31 01:00",
    ["2024-03-30T23:00:00Z", "2024-03-31T00:00:00Z", "2024-03-31T01:00:00Z"],
  ],
] as const)("dates from %s step by the %s", (start, step, last, dates) => {
  const answers = network({ time: { start, step }, variables: localLevel })
    .condition()
    .marginals([`level(${start}..${last})`]);
  expect(namesOf(answers)).toEqual(dates.map((date) => `level(${date})`));
  expect(answers.map(({ variance }) => variance)).toEqual([4, 4.5, 5]);
});

test("dates may be text or milliseconds, and bad ones are refused", () => {
  const monthly = network({ time: { start: "2024-01-01", step: "month" }, variables: localLevel });
  const [text, numbers] = [
    ["2024-03", "2024-01-01"],
    [Date.UTC(2024, 2), Date.UTC(2024, 0)],
  ].map((time) => monthly.condition({ columns: { time, y: [22, 19] } }));
  expect(text.marginals(["level(*)"])).toEqual(numbers.marginals(["level(*)"]));
  expect([...text.observations("y").times]).toEqual([...text.moments(["level(*)"]).curves[0].times]);
  expectClose(monthly.condition().marginal("level(2024-04-16)").variance, 4 + 3.5 * 0.5);
  expect(() => monthly.condition({ columns: { time: ["2024-02-30"], y: [1] } })).toThrow(
    /row 1: the time "2024-02-30" must be a date/,
  );
  expect(() => network({ time: { step: "day" }, variables: localLevel })).toThrow(ModelError);
  expect(() => network({ time: { start: "2024-01-01" }, variables: localLevel })).toThrow(/time\.start/);
});
