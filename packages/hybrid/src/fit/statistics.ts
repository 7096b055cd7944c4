import { type Dense, dense } from "@liftpgm/linalg-kronecker";
import type { Network } from "../network";

/** Weighted means and sums of products about them, of a variable's continuous parents and then the variable. */
export class Moments {
  weight: number = 0;
  readonly mean: Float64Array;
  readonly products: Dense;

  constructor(size: number) {
    this.mean = new Float64Array(size);
    this.products = dense(size, size);
  }

  /** Adds values of this mean, and of this covariance if they aren't known exactly. */
  add(weight: number, values: ArrayLike<number>, covarianceOf?: (i: number, j: number) => number): void {
    if (weight === 0) return;
    const { mean, products } = this;
    const share = weight / (this.weight + weight);
    for (let i = 0, at = 0; i < mean.length; i++) {
      const gap = this.weight * share * (values[i] - mean[i]);
      for (let j = 0; j < mean.length; j++, at++) {
        products.data[at] += gap * (values[j] - mean[j]) + (covarianceOf ? weight * covarianceOf(i, j) : 0);
      }
    }
    for (let i = 0; i < mean.length; i++) mean[i] += share * (values[i] - mean[i]);
    this.weight += weight;
  }
}

/** What the rows say about one variable: counts like its table, or moments for each of its cases. */
export interface Statistics {
  readonly counts: Float64Array;
  readonly moments: readonly Moments[];
}

/** For each variable: a copy of `start`, or else those of no rows. */
export function newStatistics({ nodes }: Network, start?: readonly Statistics[]): Statistics[] {
  return nodes.map(({ table, cases, parents }, variable) => ({
    counts: start?.[variable].counts.slice() ?? new Float64Array(table.length),
    moments: cases.map((_, c) => {
      const moments = new Moments(parents.length + 1);
      const from = start?.[variable].moments[c];
      if (from) moments.add(from.weight, from.mean, (i, j) => from.products.get(i, j) / from.weight);
      return moments;
    }),
  }));
}
