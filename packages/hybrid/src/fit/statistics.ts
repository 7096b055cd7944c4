import { type Dense, dense } from "@liftpgm/linalg-kronecker";
import type { Network } from "../network";

/** Weighted means and sums of products about them, of a variable's continuous parents and then the variable. */
export class Moments {
  weight: number = 0;
  readonly mean: Float64Array;
  readonly products: Dense;

  constructor(private readonly variables: readonly number[]) {
    this.mean = new Float64Array(variables.length);
    this.products = dense(variables.length, variables.length);
  }

  /** @param values By variable. */
  add(weight: number, values: Float64Array): void {
    const { mean, variables } = this;
    const { data } = this.products;
    const share = weight / (this.weight + weight);
    for (let i = 0, at = 0; i < mean.length; i++) {
      const gap = this.weight * share * (values[variables[i]] - mean[i]);
      for (let j = 0; j < mean.length; j++, at++) data[at] += gap * (values[variables[j]] - mean[j]);
    }
    for (let i = 0; i < mean.length; i++) mean[i] += share * (values[variables[i]] - mean[i]);
    this.weight += weight;
  }

  /** Adds the covariance of `uncertain` variables, whose values were only their means. */
  addCovariance(weight: number, covariance: Dense, uncertain: readonly number[]): void {
    const { variables, products } = this;
    for (let i = 0; i < variables.length; i++) {
      const row = uncertain.indexOf(variables[i]);
      for (let j = 0; row >= 0 && j < variables.length; j++) {
        const column = uncertain.indexOf(variables[j]);
        if (column >= 0) products.data[i * variables.length + j] += weight * covariance.get(row, column);
      }
    }
  }

  copyFrom({ weight, mean, products }: Moments): this {
    this.weight = weight;
    this.mean.set(mean);
    this.products.copyFrom(products);
    return this;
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
      const moments = new Moments([...parents, variable]);
      return start ? moments.copyFrom(start[variable].moments[c]) : moments;
    }),
  }));
}
