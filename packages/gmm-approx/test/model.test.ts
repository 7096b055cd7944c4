import { expect, test } from "vitest";
import { gaussianMixture, ModelError, QueryError } from "../src";
import { expectClose, header, pair, people } from "./helpers";

const second = (covariance) => ({ covariances: [people.covariances[0], covariance] });

test.each([
  [{ weights: [0.4, 0.5] }, "weights: the weights must sum to 1, but sum to 0.9"],
  [{ weights: [1.1, -0.1] }, "weights[1]: must be 0 or more"],
  [{ means: [[165, 60]] }, "means: needs 2 entries, one for each weight, but has 1"],
  [{ means: [[165, 60], [180]] }, "means[1]: needs 2 entries, one for each variable"],
  [{ means: [people.means[0], [180, "82"]] }, "means[1][1]: must be a number"],
  [second(pair(1, Number.NaN, 1)), "covariances[1][0][1]: must be a number"],
  [second(pair(1, 2, 1)), "component 2 is not positive semidefinite"],
  [second(pair(0, 1e-9, 1)), "component 2 is not positive semidefinite"],
  [second(pair(1, 0, -1)), "component 2 gives weight the negative variance -1"],
  [
    second([
      [1e-20, 5e-21],
      [0, 1e-20],
    ]),
    "component 2 is not symmetric",
  ],
  [{ variables: ["height", "height"] }, "height is listed twice"],
  [{ covariances: undefined }, 'the key "covariances" is missing'],
  [{ components: 2 }, "not both"],
  [{ restarts: 2 }, 'goes only with "components"'],
  [{ mean: [] }, 'did you mean "means"'],
])("a faulty model is refused with its place: %j", (change, message) => {
  expect(() => gaussianMixture({ ...people, ...change })).toThrow(ModelError);
  expect(() => gaussianMixture({ ...people, ...change })).toThrow(message);
});

test("correlations that are possible only in pairs are refused", () => {
  const covariance = [0, 1, 2].map((i) => [0, 1, 2].map((j) => (i === j ? 1 : -0.6)));
  const model = { ...header, variables: ["a", "b", "c"], weights: [1], means: [[0, 0, 0]], covariances: [covariance] };
  expect(() => gaussianMixture(model)).toThrow("the correlations of c contradict");
});

test("rounding in weights and covariances is forgiven, and the model stays as it was given", () => {
  const given = {
    ...people,
    weights: [0.4, 0.5999999],
    ...second([
      [1, 1.0000002],
      [1.0000001, 1],
    ]),
  };
  const mixture = gaussianMixture(given);
  expect(mixture.model).toEqual(given);
  expectClose(mixture.condition().weights, [0.4 / 0.9999999, 0.5999999 / 0.9999999], 1e-15);
  expect(mixture.condition({ height: 900 }).marginal("weight").variance).toBeGreaterThanOrEqual(0);
});

test("names are looked up whole", () => {
  const mixture = gaussianMixture({ ...people, variables: ["Größe (cm)", "__proto__"] });
  const posterior = mixture.condition({ ["Größe (cm)".normalize("NFD")]: "172" });
  expectClose(posterior.marginal("__proto__").mean, 71.39465324176969);
  expect(() => mixture.condition({ "Größe (mm)": 1 })).toThrow('did you mean "Größe (cm)"');
  expect(() => posterior.marginal("*")).toThrow(QueryError);
});

test("what a mixture can't do is refused", () => {
  expect(() => gaussianMixture(people).condition({}, { do: { height: 1 } })).toThrow("no intervention");
  expect(() => gaussianMixture(people).condition([{ height: 1 }, { height: 2 }])).toThrow("height is 2 here, but 1");
  expect(() => gaussianMixture({ ...people, weights: [{ fit: 0.5 }, 0.5] }).condition()).toThrow(
    "weights[0]: is still",
  );
  expect(() => gaussianMixture({ ...header, variables: ["x"], components: 2 }).condition()).toThrow("fit the model");
});

test("a plan and a graph need no inference, nor fitted numbers", () => {
  const mixture = gaussianMixture({ ...header, variables: ["x", "y", "z"], components: [2, 4] });
  expect(mixture.explain({ x: 1 }, ["y"], { epsilon: 0.1 })).toMatchObject({ method: "pruned-mixture", liftedSize: 2 });
  expect(mixture.graph().edges.map(({ to }) => mixture.graph().nodes[to].name)).toEqual(["x", "y", "z"]);
});
