import { countConfigurations } from "./network";

/** Weights that sum to 1, and the log of what they summed to before. */
export interface Normalised {
  readonly weights: ArrayLike<number>;
  readonly logTotal: number;
}

/** Turns log weights into probabilities, in place. They mean nothing if the total is 0. */
export function normalise(logs: number[] | Float64Array): Normalised {
  let best = -Infinity;
  let sum = 0;
  for (let i = 0; i < logs.length; i++) if (logs[i] > best) best = logs[i];
  if (best === -Infinity) return { weights: logs, logTotal: best };
  for (let i = 0; i < logs.length; i++) sum += logs[i] = Math.exp(logs[i] - best);
  for (let i = 0; i < logs.length; i++) logs[i] /= sum;
  return { weights: logs, logTotal: best + Math.log(sum) };
}

/** The product of some tables, written out. For few configurations that is quicker than planning an elimination. */
export class Enumeration {
  private readonly count: number;
  private readonly places: readonly (readonly number[])[];

  /** @param variables All that the scopes hold. */
  constructor(
    private readonly sizes: readonly number[],
    private readonly variables: readonly number[],
    scopes: readonly (readonly number[])[],
  ) {
    this.count = countConfigurations(sizes, variables);
    this.places = scopes.map((scope) => this.placesIn(scope));
  }

  /** For each configuration, its place in a table over `scope`. */
  placesIn(scope: readonly number[]): number[] {
    const places = [0];
    for (let i = this.variables.length - 1; i >= 0; i--) {
      const at = scope.indexOf(this.variables[i]);
      const stride = at < 0 ? 0 : countConfigurations(this.sizes, scope.slice(at + 1));
      const period = places.length;
      for (let c = period; c < period * this.sizes[this.variables[i]]; c++) places.push(places[c - period] + stride);
    }
    return places;
  }

  run(logTables: readonly ArrayLike<number>[]): Normalised {
    const logs = zeros(this.count);
    for (let t = 0; t < logTables.length; t++) {
      const table = logTables[t];
      const places = this.places[t];
      for (let c = 0; c < logs.length; c++) logs[c] += table[places[c]];
    }
    return normalise(logs);
  }
}

/** Adds up the weights that have the same place. */
export function sumByPlace(weights: ArrayLike<number>, places: readonly number[]): number[] {
  const sums = zeros(places[places.length - 1] + 1);
  for (let c = 0; c < weights.length; c++) sums[places[c]] += weights[c];
  return rescaled(sums);
}

/** Divides by the sum, in place, so that rounding leaves no probability above 1. */
export function rescaled(probabilities: number[]): number[] {
  let sum = 0;
  for (let i = 0; i < probabilities.length; i++) sum += probabilities[i];
  for (let i = 0; i < probabilities.length; i++) probabilities[i] /= sum;
  return probabilities;
}

/** A plain array, which is several times quicker to make than a short typed one. */
function zeros(length: number): number[] {
  const list = new Array<number>(length);
  for (let i = 0; i < length; i++) list[i] = 0;
  return list;
}
