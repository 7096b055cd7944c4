import { isFree, ModelError, type Path } from "@liftpgm/core";
import type { GaussianMixtureModel } from "../schema";

/** Which numbers of a mixture are estimated. */
export interface Freedom {
  readonly weights: boolean;
  /** For each component, the variables whose mean is given. */
  readonly fixedMeans: readonly (readonly number[])[];
  readonly covariances: readonly boolean[];
}

export function allFree(components: number): Freedom {
  return { weights: true, fixedMeans: new Array(components).fill([]), covariances: new Array(components).fill(true) };
}

export function freedomOf({ weights = [], means = [], covariances = [] }: GaussianMixtureModel): Freedom {
  return {
    weights: freeAsWhole(weights, "the weights", ["weights"]),
    fixedMeans: means.map((mean) => [...mean.keys()].filter((j) => !isFree(mean[j]))),
    covariances: covariances.map((rows, k) =>
      freeAsWhole(rows.flat(), `the covariance of component ${k + 1}`, ["covariances", k]),
    ),
  };
}

function freeAsWhole(entries: readonly unknown[], what: string, path: Path): boolean {
  const free = entries.filter(isFree).length;
  if (free === 0 || free === entries.length) return free > 0;
  throw new ModelError(`${what} can be fitted only as a whole; write every entry as { fit: START }, or none`, { path });
}

/** The paths of the estimated numbers. A covariance counts by its lower triangle. */
export function freePaths({ weights, fixedMeans, covariances }: Freedom, size: number): Path[] {
  const variables = [...new Array(size).keys()];
  return [
    ...(weights ? covariances.map((_, k) => ["weights", k]) : []),
    ...fixedMeans.flatMap((fixed, k) => variables.filter((j) => !fixed.includes(j)).map((j) => ["means", k, j])),
    ...covariances.flatMap((free, k) =>
      free ? variables.flatMap((i) => variables.slice(0, i + 1).map((j) => ["covariances", k, i, j])) : [],
    ),
  ];
}

/** The weights' sum takes one away. */
export function countParameters({ weights, fixedMeans, covariances }: Freedom, size: number): number {
  const own = (k: number): number => size - fixedMeans[k].length + (covariances[k] ? (size * (size + 1)) / 2 : 0);
  return covariances.reduce((sum, _, k) => sum + own(k), weights ? covariances.length - 1 : 0);
}
