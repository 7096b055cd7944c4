import { rescaled } from "./enumeration";
import { assignConfiguration, configurationOf, countConfigurations } from "./network";

/** Joint values of some discrete variables, each with its probability. */
export interface Configurations {
  readonly weights: readonly number[];
  /** Writes configuration c's values at its variables. */
  assign(c: number, values: Float64Array): void;
}

export const CERTAIN: Configurations = { weights: [1], assign: () => {} };

/** The configurations at the `kept` places of a table over the variables, renormalised. By default, all possible ones. */
export function fromTable(
  sizes: readonly number[],
  variables: readonly number[],
  table: ArrayLike<number>,
  kept: readonly number[] = possibleIn(table),
): Configurations {
  const total = kept.reduce((sum, index) => sum + table[index], 0);
  return {
    weights: kept.map((index) => table[index] / total),
    assign: (c, values) => assignConfiguration(sizes, variables, kept[c], values),
  };
}

function possibleIn(table: ArrayLike<number>): number[] {
  const possible: number[] = [];
  for (let index = 0; index < table.length; index++) if (table[index] > 0) possible.push(index);
  return possible;
}

/** The probability of every configuration of some of the variables. */
export function toTable(
  sizes: readonly number[],
  variables: readonly number[],
  whole: Configurations,
  scratch: Float64Array,
): number[] {
  const table = new Array<number>(countConfigurations(sizes, variables)).fill(0);
  whole.weights.forEach((weight, c) => {
    whole.assign(c, scratch);
    table[configurationOf(sizes, variables, scratch)] += weight;
  });
  return rescaled(table);
}

/** Merges the configurations that agree on `variables`. `places` tells where each one went. */
export function project(
  whole: Configurations,
  variables: readonly number[],
  scratch: Float64Array,
): Configurations & { readonly places: Int32Array } {
  const placeOfKey = new Map<string, number>();
  const weights: number[] = [];
  const firsts: number[] = [];
  const places = Int32Array.from(whole.weights, (weight, c) => {
    whole.assign(c, scratch);
    const key = variables.map((variable) => scratch[variable]).join();
    const place = placeOfKey.getOrInsertComputed(key, () => firsts.push(c) - 1);
    weights[place] = (weights[place] ?? 0) + weight;
    return place;
  });
  return { weights, places, assign: (c, values) => whole.assign(firsts[c], values) };
}
