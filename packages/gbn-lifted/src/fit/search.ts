import { EvidenceError, type FitOptions, fitCheckpoint } from "@liftpgm/core";
import { type Dense, type Evaluation, type Maximum, maximise } from "@liftpgm/linalg-kronecker";
import { HIDDEN, OBSERVED } from "../lifting/graph";
import type { Profile, ProfilePoint } from "./profile";

export interface Found extends Pick<Maximum, "converged" | "iterations" | "unsettled" | "atBound"> {
  readonly point: ProfilePoint;
  /** On the searched parameters. */
  readonly information: Dense;
}

/** Newton's method on the average information, from the model's starting values. */
export async function search(profile: Profile, options: FitOptions): Promise<Found> {
  const checkpoint = fitCheckpoint(options);
  const { searched } = profile;
  let latest: ProfilePoint | undefined;
  let iterations = 0;
  const climb = (start: ArrayLike<number>, suppliesInformation: boolean): Promise<Maximum> =>
    maximise({
      start,
      lower: searched.map(({ role }) => (role === "variance" ? 0 : -Infinity)),
      maxIterations: options.maxIterations === undefined ? undefined : options.maxIterations - iterations,
      evaluate(x: Float64Array): number | Evaluation {
        const point = profile.at(x);
        latest = point;
        if (!point) return -Infinity;
        const derivatives: Evaluation["derivatives"] = () => ({
          gradient: point.score().gradient,
          information: suppliesInformation ? point.score().stepInformation : undefined,
        });
        return { value: point.value, derivatives };
      },
      onIteration: ({ value }) => checkpoint({ iteration: ++iterations, logLikelihood: value }),
    });
  // From a variance of 0 the data may have no density, and the weights on it have no slope.
  let maximum = await climb(
    searched.map(({ role, start }) => (role === "variance" && start === 0 ? 1 : start)),
    true,
  );
  const isMeasured = latest !== undefined && needsMeasuring(profile);
  if (isMeasured) maximum = await climb(maximum.x, false);
  if (!latest)
    throw new EvidenceError(
      "the likelihood can't be computed at the starting values; start the variances nearer to that of the data",
    );
  return {
    ...maximum,
    iterations,
    point: latest,
    information: isMeasured ? maximum.information : latest.score().information,
  };
}

/**
 * The average information takes residuals and their derivatives to be independent. They aren't where an observed
 * parent and its child can share a hidden cause, so there the curvature is measured by differences.
 */
function needsMeasuring({ samples, searched }: Profile): boolean {
  const { states, parents } = samples[0].system.equations.graph;
  const hasWeights = searched.some(({ role }) => role !== "variance");
  return hasWeights && states.includes(HIDDEN) && parents.some((parent) => states[parent] === OBSERVED);
}
