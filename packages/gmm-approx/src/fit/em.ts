import type { FitProgress } from "@liftpgm/core";
import { dense } from "@liftpgm/linalg-kronecker";
import { Mixture } from "../mixture";
import { type Data, expectation } from "./expectation";
import type { Freedom } from "./freedom";
import { CollapseError, collapsedVariable, maximisation } from "./maximisation";

export interface EmOptions {
  /** EM stops once an iteration gains less than this a row. */
  readonly tolerance: number;
  readonly maxIterations: number;
  readonly checkpoint: (progress: FitProgress) => Promise<void>;
}

export interface EmResult {
  readonly mixture: Mixture;
  readonly logLikelihood: number;
  readonly converged: boolean;
  readonly iterations: number;
}

/** Extrapolation begins at this gain a row, when it is settled which maximum EM is heading for. */
const SLOW_GAIN = 1e-5;

type Point = ReturnType<typeof expectation> & { readonly mixture: Mixture };

/** @throws {@link CollapseError} */
export async function runEm(start: Mixture, data: Data, freedom: Freedom, options: EmOptions): Promise<EmResult> {
  let iterations = 0;
  const evaluate = (mixture: Mixture): Point => ({
    mixture,
    ...expectation(mixture, data, iterations < options.maxIterations),
  });
  let point = evaluate(start);
  let converged = false;
  let movedOnly = false;
  let slowSteps: Mixture[] = [];
  let reach = 4;
  while (!converged && iterations < options.maxIterations) {
    const step = maximisation(point.mixture, point.statistics, freedom, !movedOnly);
    const before = point.logLikelihood;
    iterations++;
    movedOnly = step.movedOnly;
    point = evaluate(step.mixture);
    const gain = (point.logLikelihood - before) / data.count;
    converged = !movedOnly && gain < options.tolerance;
    slowSteps = gain < SLOW_GAIN ? [...slowSteps, point.mixture] : [];
    if (slowSteps.length === 3 && !converged) {
      const leap = extrapolate(slowSteps, reach);
      const there = leap && evaluate(leap);
      const gained = there !== undefined && there.logLikelihood > point.logLikelihood;
      if (gained) point = there;
      reach = gained ? 2 * reach : Math.max(2, reach / 4);
      slowSteps = [];
    }
    await options.checkpoint({ iteration: iterations, logLikelihood: point.logLikelihood });
  }
  return { mixture: point.mixture, logLikelihood: point.logLikelihood, converged, iterations };
}

/**
 * Where three successive mixtures are heading, by squared extrapolation (SQUAREM), if that is a mixture.
 * With r and v their first and second differences, it is θ₀ + 2αr + α²v for α = |r| / |v|, at most `reach`.
 */
function extrapolate([first, second, third]: readonly Mixture[], reach: number): Mixture | undefined {
  let [steps, bends] = [0, 0];
  const measure = (a: number, b: number, c: number, squaredUnit: number): void => {
    if (squaredUnit === 0) return;
    steps += (b - a) ** 2 / squaredUnit;
    bends += (c - 2 * b + a) ** 2 / squaredUnit;
  };
  third.weights.forEach((weight, k) => {
    measure(first.weights[k], second.weights[k], weight, weight);
    third.means[k].forEach((mean, j) => {
      const variance = third.covariances[k].get(j, j);
      measure(first.means[k][j], second.means[k][j], mean, variance);
      measure(first.covariances[k].get(j, j), second.covariances[k].get(j, j), variance, variance ** 2);
    });
  });
  const alpha = Math.min(Math.sqrt(steps / bends), reach);
  if (!(alpha > 1)) return undefined;
  const ahead = (partOf: (mixture: Mixture) => Float64Array): Float64Array => {
    const [b, c] = [partOf(second), partOf(third)];
    return partOf(first).map((a, i) => a + 2 * alpha * (b[i] - a) + alpha * alpha * (c[i] - b[i] - (b[i] - a)));
  };
  const size = third.names.length;
  const weights = ahead((mixture) => mixture.weights);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const means = third.means.map((_, k) => ahead((mixture) => mixture.means[k]));
  const covariances = third.means.map((_, k) =>
    dense(
      size,
      size,
      ahead((mixture) => mixture.covariances[k].data),
    ),
  );
  const isValid = (weight: number, k: number): boolean =>
    (weight > 0 || weight === third.weights[k]) && collapsedVariable(means[k], covariances[k], covariances[k]) < 0;
  if (!weights.every(isValid)) return undefined;
  return new Mixture(
    third.names,
    weights.map((weight) => weight / total),
    means,
    covariances,
  );
}

/** The result of a run, or the collapse that ended it. */
export async function orCollapse(run: Promise<EmResult>): Promise<EmResult | CollapseError> {
  try {
    return await run;
  } catch (error) {
    if (error instanceof CollapseError) return error;
    throw error;
  }
}
