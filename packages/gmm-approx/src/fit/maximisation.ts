import { EvidenceError, listNames } from "@liftpgm/core";
import { cholesky, type Dense, dense } from "@liftpgm/linalg-kronecker";
import { Conditional } from "../conditional";
import { Mixture } from "../mixture";
import type { Statistics } from "./expectation";
import type { Freedom } from "./freedom";

/** A component has shrunk to a point or a plane, or lost all its rows, so there is no maximum to find. */
export class CollapseError extends EvidenceError {
  override readonly name: string = "CollapseError";
}

/** A variance is lost below this share of the squared mean or of its earlier self, or a pivot of its variance. */
const LEAST_OF_SQUARED_MEAN = 1e-26;
const LEAST_OF_EARLIER = 1e-30;
const LEAST_PIVOT = 1e-11;
/** Sums about a mean whose squared error is this many variances have lost too many digits to give a covariance. */
const FAR = 1e6;

/**
 * EM's second step. A component that was far from its rows may move its mean alone, which raises the likelihood too.
 * @throws {@link CollapseError}
 */
export function maximisation(
  old: Mixture,
  statistics: readonly Statistics[],
  freedom: Freedom,
  mayMoveOnly: boolean,
): { model: Mixture; isPartial: boolean } {
  const { names } = old;
  const means = [...old.means];
  const covariances = [...old.covariances];
  let movedOnly = false;
  statistics.forEach(({ weight, sums, scatter }, k) => {
    const fixed = freedom.fixedMeans[k];
    if (fixed.length === names.length && !freedom.covariances[k]) return;
    if (!(weight > 1e-200)) throw new CollapseError(`component ${k + 1} has no rows left; start it nearer to the data`);
    const average = sums.map((sum) => sum / weight);
    const shift = bestShift(average, covariances[k], fixed);
    means[k] = shift.map((step, j) => old.means[k][j] + step);
    if (!freedom.covariances[k]) return;
    const covariance = dense(names.length, names.length);
    for (let i = 0; i < names.length; i++) {
      for (let j = 0; j < names.length; j++) {
        const spread = scatter.get(i, j) / weight - average[i] * average[j];
        covariance.set(i, j, spread + (average[i] - shift[i]) * (average[j] - shift[j]));
      }
    }
    if (mayMoveOnly && shift.some((step, j) => step * step > FAR * covariance.get(j, j))) {
      movedOnly = true;
      return;
    }
    const lost = collapsedVariable(means[k], covariance, covariances[k]);
    if (lost >= 0) throw collapse(k, weight, names, means[k], lost);
    covariances[k] = covariance;
  });
  const total = statistics.reduce((sum, { weight }) => sum + weight, 0);
  const weights = freedom.weights ? Float64Array.from(statistics, ({ weight }) => weight / total) : old.weights;
  return { model: new Mixture(names, weights, means, covariances), isPartial: movedOnly };
}

/** The shift nearest to `average` in the covariance's metric that leaves the fixed variables where they are. */
function bestShift(average: Float64Array, covariance: Dense, fixed: readonly number[]): Float64Array {
  if (fixed.length === 0) return average;
  const shift = new Float64Array(average.length);
  const free = [...average.keys()].filter((j) => !fixed.includes(j));
  const found = { means: [], variances: [] };
  new Conditional(covariance, fixed).addMoments(average, shift, free, found);
  for (const [i, j] of free.entries()) shift[j] = found.means[i];
  return shift;
}

/** The first variable that has no variance of its own, or -1. */
export function collapsedVariable(mean: Float64Array, covariance: Dense, earlier: Dense): number {
  const constant = mean.findIndex(
    (value, j) => !(covariance.get(j, j) > LEAST_OF_SQUARED_MEAN * value ** 2 + LEAST_OF_EARLIER * earlier.get(j, j)),
  );
  return constant >= 0 ? constant : (cholesky(covariance.clone(), LEAST_PIVOT).dependent[0] ?? -1);
}

function collapse(k: number, rows: number, names: readonly string[], mean: Float64Array, lost: number): CollapseError {
  const where = listNames(names.map((name, j) => `${name} = ${Number(mean[j].toPrecision(6))}`));
  return new CollapseError(
    `component ${k + 1} collapsed onto about ${Math.round(rows)} of the rows, in which ${names[lost]} is constant or ` +
      `follows from other variables, so the likelihood has no maximum; look for outliers or repeats near ${where}, ` +
      "or for few rows without missing cells, or try fewer components",
  );
}
