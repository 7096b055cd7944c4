import { type Random, seededRandom } from "@liftpgm/core";
import type { Conditioned } from "@liftpgm/reference/series-exact";
import * as fc from "fast-check";
import { expect } from "vitest";
import {
  type DynamicNetworkModel,
  dynamicNetwork,
  type GaussianProcessModel,
  gaussianProcess,
  type SeriesPosterior,
} from "../src";

type Body<Model> = Omit<Model, "kind" | "version">;

export const network = (body: Body<DynamicNetworkModel>) =>
  dynamicNetwork({ kind: "dynamic-network", version: 1, ...body });
export const process = (body: Omit<Body<GaussianProcessModel>, "variable">) =>
  gaussianProcess({ kind: "gaussian-process", version: 1, variable: "y", ...body });

export const localLevel = {
  level: { variance: 0.5, previous: { level: 1 }, initial: { mean: 20, variance: 4 } },
  y: { variance: 1, parents: { level: 1 } },
};

export const trend = (level: number, slope: number, initial: number, noise: number) => ({
  level: { variance: level, previous: { level: 1, slope: 1 }, initial: { variance: initial } },
  slope: { variance: slope, previous: { slope: 1 }, initial: { variance: initial } },
  y: { variance: noise, parents: { level: 1 } },
});

export async function forSeeds(numRuns: number, check: (random: Random) => void) {
  await fc.assert(
    fc.property(fc.noShrink(fc.noBias(fc.nat())), (seed) => check(seededRandom(seed))),
    { numRuns },
  );
}

export function expectClose(
  actual: number,
  expected: number,
  tolerance = 1e-9,
  scale = Math.max(1, Math.abs(expected)),
) {
  if (!(Math.abs(actual - expected) <= tolerance * scale)) expect(actual).toBe(expected);
}

export function expectAllClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance = 1e-9) {
  expect(actual.length).toBe(expected.length);
  for (let i = 0; i < actual.length; i++) expectClose(actual[i], expected[i], tolerance);
}

/** Marginals, the joint and the likelihood. Each covariance is judged against its own variances, however small. */
export function expectAgreement(posterior: SeriesPosterior, terms: string[], expected: Conditioned, tolerance = 1e-9) {
  expectClose(posterior.logLikelihood, expected.logLikelihood, tolerance);
  const { means, variances } = posterior.moments(terms);
  const { answers, covariance = [] } = posterior.joint(terms);
  const deviations = expected.covariance.map((row, i) => Math.sqrt(Math.abs(row[i])) + 1e-3);
  expect(answers.map(({ variable }) => variable)).toEqual(terms);
  terms.forEach((_, i) => {
    for (const mean of [means[i], answers[i].mean]) {
      expectClose(mean, expected.means[i], tolerance, 1 + Math.abs(expected.means[i]) + deviations[i]);
    }
    expect(variances[i]).toBeGreaterThanOrEqual(0);
    expectClose(variances[i], expected.covariance[i][i], tolerance, deviations[i] ** 2);
    for (let j = 0; j < terms.length; j++)
      expectClose(covariance[i][j], expected.covariance[i][j], tolerance, deviations[i] * deviations[j]);
  });
}
