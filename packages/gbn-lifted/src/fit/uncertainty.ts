import { type Dense, dense, product, uncertainty, unidentifiedGroups } from "@liftpgm/linalg-kronecker";
import type { Parameter } from "../model/parameters";
import { dot } from "../system/vectors";
import type { Profile } from "./profile";
import type { Found } from "./search";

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
  const ofSearched = uncertainty(
    { ...found, information: observed ?? found.score.information },
    observed && RESOLUTION_OF_DIFFERENCES,
  );
  const aliased = unidentifiedGroups(regression.flat, regression.lengths);
  const lost = new Set(aliased.flat());
  const directions = regression.directions();
  const { drifts } = found.score;
  const inherited = (j: number): number => {
    const drift = Float64Array.from(drifts, (own) => own[j]);
    return dot(drift, product(ofSearched.covariance, dense(drift.length, 1, drift)).data);
  };
  const errorOf = ({ slot }: Parameter, j: number): number | null =>
    lost.has(j) ? null : Math.sqrt(directions.reduce((sum, own) => sum + own[slot] ** 2, inherited(j)));
  return {
    standardErrors: new Map([
      ...searched.map((parameter, k) => [parameter, ofSearched.standardErrors[k]] as const),
      ...linear.map((parameter, j) => [parameter, errorOf(parameter, j)] as const),
    ]),
    unidentified: [
      ...aliased.map((group) => group.map((j) => linear[j])),
      ...ofSearched.unidentified.map((group) => group.map((k) => searched[k])),
    ],
    rank: regression.kept.length + searched.length,
  };
}
