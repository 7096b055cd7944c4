import { groundJoint, groundPosterior } from "@liftpgm/reference/gaussian-ground";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CompiledNetwork } from "../src/network";
import { expectClose, ROUTES, scenarios } from "./support";

test.each([
  { name: "plain networks", zeros: 0, allForms: false },
  { name: "networks with variances of 0", zeros: 0.35, allForms: false },
  { name: "inputs, slopes, constants, nesting, averages and interventions", zeros: 0.1, allForms: true },
])("every route agrees with the ground joint on $name", async (options) => {
  const methods = new Set<string>();
  await fc.assert(
    fc.property(scenarios(options), ({ model, given, imposed, evidence, equations, query }) => {
      const joint = groundJoint(equations);
      const expected = groundPosterior(joint, evidence, query);
      // The reference subtracts covariances, so its error grows with the largest prior variance.
      const tolerance = 1e-9 * Math.max(1, ...joint.covariance.map((row, i) => row[i] / 100));
      for (const route of ROUTES) {
        const posterior = new CompiledNetwork(model, route).condition(given, { do: imposed });
        const { answers, covariance } = posterior.joint(query);
        const { means, variances } = posterior.moments(query);
        expectClose([answers.map(({ mean }) => mean), means], [expected.mean, expected.mean], tolerance);
        expectClose(covariance, expected.covariance, tolerance);
        expectClose(
          variances,
          expected.covariance.map((row, i) => row[i]),
          tolerance,
        );
        if (expected.skipped === 0) expectClose(posterior.logLikelihood, expected.logLikelihood, tolerance);
        expect(posterior.plan.method.startsWith("lifted")).toBe(route.shareCells);
        methods.add(posterior.plan.method);
      }
    }),
    { numRuns: 70 },
  );
  expect([...methods].sort()).toEqual(["lifted", "lifted-sparse", "sparse"]);
});
