import {
  type Dense,
  dense,
  product,
  type Uncertainty,
  uncertainty,
  unidentifiedGroups,
} from "@liftpgm/linalg-kronecker";
import type { Parameter } from "../model/parameters";
import { dot } from "../system/vectors";
import type { Profile } from "./profile";
import type { Found } from "./search";

/** The share of its information that a parameter must keep beside the others, to be told apart from them. */
const RESOLUTION = 1e-10;
const RESOLUTION_OF_DIFFERENCES = 1e-5;

export interface Uncertainties {
  readonly standardErrors: ReadonlyMap<Parameter, number | null>;
  /** Groups that can change together at no loss of likelihood. */
  readonly unidentified: readonly (readonly Parameter[])[];
  /** How many parameters the data determine. */
  readonly rank: number;
}

/** A linear parameter's variance is that of least squares, plus what it inherits from the weights that it moves with. */
export function uncertaintiesOf({ linear, searched }: Profile, found: Found, observed?: Dense): Uncertainties {
  const { regression } = found.point;
  const { gradient, drifts, information: average } = found.score;
  const holding = (atBound: readonly number[]): Uncertainty =>
    uncertainty(
      { information: observed ?? found.information, atBound },
      observed ? RESOLUTION_OF_DIFFERENCES : RESOLUTION,
    );
  const ofSearched = holding(found.atBound);
  // A variance at 0 that no slope presses there may be the end of a ridge.
  const isLoose = (k: number): boolean =>
    searched[k].role === "variance" && gradient[k] ** 2 < 1e-3 * average.get(k, k);
  const ridges = holding(found.atBound.filter((k) => !isLoose(k))).unidentified;
  const aliased = unidentifiedGroups(regression.flat, regression.lengths);
  const lost = new Set(aliased.flat());
  const directions = regression.directions();
  const inherited = (j: number): number => {
    const drift = Float64Array.from(drifts, (own) => own[j]);
    return dot(drift, product(ofSearched.covariance, dense(drift.length, 1, drift)).data);
  };
  const errorOf = ({ slot }: Parameter, j: number): number | null =>
    lost.has(j) ? null : Math.sqrt(directions.reduce((sum, own) => sum + own[slot] ** 2, inherited(j)));
  return {
    standardErrors: new Map([
      ...searched.map(
        (parameter, k) => [parameter, ridges.flat().includes(k) ? null : ofSearched.standardErrors[k]] as const,
      ),
      ...linear.map((parameter, j) => [parameter, errorOf(parameter, j)] as const),
    ]),
    unidentified: [
      ...aliased.map((group) => group.map((j) => linear[j])),
      ...ridges.map((group) => group.map((k) => searched[k])),
    ],
    rank: regression.kept.length + searched.length,
  };
}
