import { type FreeParameter, textOf } from "@liftpgm/core";
import { type Maximum, maximise, type Problem } from "@liftpgm/linalg-kronecker";

/** The log-likelihood is quadratic in the `linear` parameters. */
export type Role = "variance" | "length" | "linear" | "other";

const ROLES = new Map<unknown, Role>([
  ["variance", "variance"],
  ["offsetVariance", "variance"],
  ["noise", "variance"],
  ["factor", "variance"],
  ["lengthscale", "length"],
  ["period", "length"],
  ["mean", "linear"],
  ["intercept", "linear"],
]);

export function roleOf({ path }: FreeParameter, inputs: readonly string[]): Role {
  // Under these keys stand the user's names, of which "noise" is a likely one.
  const isWeight = (path.at(-2) === "parents" || path.at(-2) === "previous") && path.at(-3) !== "variables";
  if (isWeight) return inputs.includes(textOf(path[path.length - 1])) ? "linear" : "other";
  return ROLES.get(path.at(-1)) ?? "other";
}

/** The coordinate in which a parameter is searched. */
interface Coordinate {
  readonly start: number;
  readonly lower: number;
  readonly maxStep: number;
  value(x: number): number;
  slope(x: number): number;
}

/** A variance must start above 0. */
function coordinateOf(role: Role, start: number): Coordinate {
  if (role === "length")
    return { start: Math.log(start), lower: -Infinity, maxStep: 1, value: Math.exp, slope: Math.exp };
  if (role !== "variance") return { start, lower: -Infinity, maxStep: Infinity, value: (x) => x, slope: () => 1 };
  // Like a logarithm for large variances, which a poor start needs, and like a standard deviation near 0, which may be the maximum.
  const knee = start * 1e-3;
  return {
    start: Math.asinh(Math.sqrt(start / knee)),
    lower: 0,
    maxStep: 1,
    value: (x) => knee * Math.sinh(x) ** 2,
    slope: (x) => knee * Math.sinh(2 * x),
  };
}

/** The log-likelihood as a function of the free parameters. It is -Infinity where the model is refused. */
export interface Surface {
  readonly roles: readonly Role[];
  at(values: Float64Array): number;
}

export interface Summit {
  /** In the coordinates of the search. */
  readonly maximum: Maximum;
  readonly values: Float64Array;
  /** Of each parameter by its coordinate. */
  readonly slopes: Float64Array;
}

export type Limits = Pick<Problem, "maxIterations" | "onIteration">;

export async function climb({ roles, at }: Surface, start: Float64Array, limits: Limits): Promise<Summit> {
  const coordinates = roles.map((role, i) => coordinateOf(role, start[i]));
  const valuesAt = (x: Float64Array): Float64Array => x.map((position, i) => coordinates[i].value(position));
  const maximum = await maximise({
    ...limits,
    start: coordinates.map(({ start }) => start),
    lower: coordinates.map(({ lower }) => lower),
    maxStep: coordinates.map(({ maxStep }) => maxStep),
    evaluate: (x) => at(valuesAt(x)),
  });
  return { maximum, values: valuesAt(maximum.x), slopes: maximum.x.map((x, i) => coordinates[i].slope(x)) };
}
