import {
  CROSSED_TEMPLATE,
  crossedData,
  GROUPED_TEMPLATE,
  groupedData,
  runningExample,
  SLOPE_TEMPLATE,
  slopeData,
} from "@liftpgm/reference/gaussian-data";
import { expect, test } from "vitest";
import { gaussianNetwork, ModelError, TooCostlyError } from "../src";
import { CompiledNetwork } from "../src/network";
import { expectClose, model, ROUTES } from "./support";

const GROUPED = {
  "level(Group)": { variance: 4 },
  "y(Group,Row)": { intercept: 50, variance: 9, parents: { level: 1 } },
};
const crossed = (variance: number, more = {}) => ({
  ...CROSSED_TEMPLATE,
  variables: {
    "leniency(Student)": { variance },
    "skill(Lecturer)": { variance },
    "y(Student,Lecturer)": { intercept: 3, variance: 1.4, parents: { leniency: 1, skill: 1 } },
    ...more,
  },
});

test("the work is the same for ten members and for a billion", () => {
  const [small, huge] = [10, 1e9].map((n) =>
    gaussianNetwork(runningExample({ M: n, P: n }, "ESIH")).explain({ "S(*)": 1, "H(ann)": 2 }),
  );
  expect(huge).toMatchObject({
    method: "lifted",
    cost: small.cost,
    liftedSize: small.liftedSize,
    groundSize: 1e18 + 3e9,
  });
});

test("a billion observations leave a tiny variance with all its digits", () => {
  const variables = {
    Level: { mean: 5, variance: 100 },
    "Reading(P)": { intercept: 0, variance: 3, parents: { Level: 1 } },
  };
  const posterior = gaussianNetwork(model({ domains: { P: 1e9 }, variables })).condition({
    "Reading(*)": 7,
    "Reading(ann)": 12,
  });
  const precision = 1 / 100 + 1e9 / 3;
  const { mean, variance } = posterior.marginal("Level");
  expectClose([mean, variance], [(0.05 + (7e9 + 5) / 3) / precision, 1 / precision], 1e-12, 0);
});

test.each(ROUTES)("a vague prior and a tight link lose no digits on route %$", (route) => {
  const variables = {
    Mu: { variance: 1e9 },
    Copy: { intercept: 0, variance: 1e-15, parents: { Mu: 1 } },
    "Y(R)": { intercept: 0, variance: 1e-3, parents: { Copy: 1 } },
  };
  const posterior = new CompiledNetwork(model({ domains: { R: 4 }, variables }), route).condition({
    "Y(a)": 20.1,
    "Y(b)": 20.3,
  });
  const { mean, variance } = posterior.marginal("Mu");
  expectClose([mean, variance], [20.2, 5e-4], 1e-10, 0);
});

test("125,000 groups are two strata of a few nodes, and each has its answer", () => {
  const columns = groupedData(1, 125_000, 2);
  const posterior = gaussianNetwork({ ...GROUPED_TEMPLATE, variables: GROUPED }).condition({ columns });
  const { means, variances } = posterior.moments(["level(*)"]);
  expect(posterior.plan).toMatchObject({ method: "lifted", groundSize: 375_000, liftedSize: 6 });
  expectClose(
    [means[124_999], variances[77]],
    [(columns.y[249_998] + columns.y[249_999] - 100) / (2 + 9 / 4), 1 / (1 / 4 + 2 / 9)],
  );
});

test("groups that share a design are solved once, and others go to the sparse route", () => {
  const planOf = (design: "shared" | "own") =>
    gaussianNetwork(SLOPE_TEMPLATE).explain({ columns: slopeData(1, 3000, 10, design) });
  expect(planOf("shared")).toMatchObject({ method: "lifted", liftedSize: 44 });
  expect(planOf("own").method).toMatch(/sparse/);
});

test("all variances at once, also of pairs never seen, are those of one solve each", () => {
  const more = { Total: { variance: 0.5, parents: { skill: { sum: 1 } } } };
  const posterior = gaussianNetwork(crossed(0.3, more)).condition([
    { columns: crossedData(2, 4000, 300, 150) },
    { Total: 1 },
  ]);
  const { variances, subject } = posterior.moments(["leniency(*)", "skill(*)", "y(*,*)"]);
  const some = Array.from({ length: 60 }, (_, i) => (i < 20 ? 22 * i : 751 * i));
  const { covariance = [] } = posterior.joint(some.map((i) => subject(i).variable));
  expect(posterior.plan.method).toMatch(/sparse/);
  expectClose(
    some.map((i) => variances[i]),
    covariance.map((row, i) => row[i]),
    1e-11,
  );
});

test("a job past the cost limit is refused with its estimate, and still explained", () => {
  const [network, evidence] = [gaussianNetwork(crossed(0.3)), { columns: crossedData(2, 4000, 300, 150) }];
  expect(() => network.condition(evidence, { maxCost: 1e5 })).toThrow(/about [\d,]+ operations.*precision matrix/);
  expect(network.explain(evidence, [], { maxCost: 1e5 }).cost).toBeGreaterThan(1e5);
});

test("a product of domains too large to write down is refused before it is", () => {
  const names = Array.from({ length: 10_000 }, (_, i) => `m${i}`);
  const network = gaussianNetwork(model({ domains: { A: names, B: names }, variables: { "X(A,B)": { variance: 1 } } }));
  expect(() => network.condition({ "X(*,*)": 1 })).toThrow(TooCostlyError);
  expect(network.explain({ "X(*,*)": 1 })).toMatchObject({ method: "refused", groundSize: 1e8 });
});

test("variances that would ruin the sparse factor are refused, not answered wrongly", () => {
  expect(() => gaussianNetwork(crossed(1e14)).condition({ columns: crossedData(2, 4000, 300, 150) })).toThrow(
    ModelError,
  );
});
