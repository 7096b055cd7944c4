import { type Dense, dense } from "../dense/dense";
import { pivotedCholesky } from "../dense/pivoted";
import { invertCholesky, solveUpper } from "../dense/triangular";

/** Differences give the information to about this share of its diagonal. */
const RESOLUTION: number = 1e-6;
/** A coordinate takes part in a flat direction if it moves by this share of the leading one, in standard errors. */
const INVOLVED: number = 1e-2;

/** A unit step in the coordinate `leader`, with others following so as to lose least. */
export interface FlatDirection {
  readonly leader: number;
  readonly direction: Float64Array;
}

interface Split {
  /** Coordinates whose information is positive definite, and its Cholesky factor. */
  readonly kept: readonly number[];
  readonly factor: Dense;
  /** One for each other coordinate. */
  readonly flat: readonly FlatDirection[];
}

/** Splits the `free` coordinates into those that the information determines and directions without downward curvature. */
export function splitByCurvature(information: Dense, free: readonly number[], tolerance: number = RESOLUTION): Split {
  const { root, pivots } = pivotedCholesky(information.select(free, free), tolerance);
  const kept = pivots.map((k) => free[k]);
  const factor = root.select(pivots);
  const flat = free.flatMap((leader, k) => {
    if (kept.includes(leader)) return [];
    const followers = root.select([k]).t;
    solveUpper(factor.t, followers);
    const direction = new Float64Array(information.rows);
    direction[leader] = 1;
    for (const [position, i] of kept.entries()) direction[i] = -followers.data[position];
    return [{ leader, direction }];
  });
  return { kept, factor, flat };
}

/**
 * The groups of coordinates that these directions move together.
 * @param weights By coordinate, the root of its own information.
 */
export function unidentifiedGroups(flat: readonly FlatDirection[], weights: ArrayLike<number>): number[][] {
  let groups: number[][] = [];
  for (const { leader, direction } of flat) {
    const follows = (i: number): boolean => Math.abs(direction[i]) * weights[i] > INVOLVED * weights[leader];
    const group = new Set([leader, ...(weights[leader] > 0 ? [...direction.keys()].filter(follows) : [])]);
    const joined = groups.filter((other) => other.some((i) => group.has(i)));
    const members = [...new Set([...group, ...joined.flat()])].sort((a, b) => a - b);
    groups = [...groups.filter((other) => !joined.includes(other)), members];
  }
  return groups;
}

export interface Uncertainty {
  /** Null for a coordinate that is held or not identified. */
  readonly standardErrors: readonly (number | null)[];
  /** Groups of coordinates that can change together at no loss. In a group of one, the coordinate has no effect. */
  readonly unidentified: readonly (readonly number[])[];
  /** The inverse information, for the delta method. Entries of coordinates without a standard error mean nothing. */
  readonly covariance: Dense;
}

/**
 * Standard errors from minus the Hessian at a maximum, leaving out the coordinates that are held on a bound.
 * @param tolerance The share of its own information that a coordinate must keep once the others are accounted for.
 */
export function uncertainty(
  { information, atBound = [] }: { readonly information: Dense; readonly atBound?: readonly number[] },
  tolerance: number = RESOLUTION,
): Uncertainty {
  const all = Array.from({ length: information.rows }, (_, i) => i);
  const { kept, factor, flat } = splitByCurvature(
    information,
    all.filter((i) => !atBound.includes(i)),
    tolerance,
  );
  const weights = all.map((i) => Math.sqrt(Math.max(information.get(i, i), 0)));
  const unidentified = unidentifiedGroups(flat, weights);
  const inverse = dense(kept.length, kept.length);
  invertCholesky(inverse, factor);
  const covariance = dense(all.length, all.length);
  for (const [p, i] of kept.entries()) for (const [q, j] of kept.entries()) covariance.set(i, j, inverse.get(p, q));
  const lost = new Set([...atBound, ...unidentified.flat()]);
  return {
    standardErrors: all.map((i) => (lost.has(i) ? null : Math.sqrt(covariance.get(i, i)))),
    unidentified,
    covariance,
  };
}
