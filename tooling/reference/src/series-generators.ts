import type { Random } from "@liftpgm/core";
import type { ReferenceKernel } from "./series-kernels";
import type { ReferenceEquation, ReferenceVariables } from "./series-unrolled";

/** A multiple of 1/16 in the range, so that sums and products of a few are exact. */
const between = (random: Random, low: number, high: number): number =>
  Math.round(16 * (low + (high - low) * random.uniform())) / 16;
export const oneOf = <T>(random: Random, options: readonly T[]): T =>
  options[Math.floor(random.uniform() * options.length)];

export interface NetworkStyle {
  /** Whether some variances are 0, and some initial ones vague. */
  readonly extreme?: boolean;
  /** An input that the last variable has. */
  readonly input?: string;
}

/** A network of up to five variables, listed children first, in either form, with read-outs and sometimes a season. */
export function randomNetwork(random: Random, { extreme, input }: NetworkStyle = {}): ReferenceVariables {
  const chance = (p: number): boolean => random.uniform() < p;
  const lead = oneOf(random, ["mean", "intercept"]);
  const dynamic = ["a", "b", "c"].slice(0, oneOf(random, [1, 2, 3]));
  const variables: ReferenceVariables = {};
  const weights = (names: readonly string[], p: number, size: number): Record<string, number> =>
    Object.fromEntries(names.filter(() => chance(p)).map((name) => [name, between(random, -size, size)]));
  const equation = (edges: Partial<ReferenceEquation>): ReferenceEquation => ({
    [lead]: between(random, -2, 2),
    variance: extreme && chance(0.3) ? oneOf(random, [0, 2 ** -14]) : between(random, 0.2, 2),
    ...(chance(0.5) && {
      initial: {
        mean: between(random, -3, 3),
        variance: extreme ? oneOf(random, [0, 1, 1e7, 1e12]) : between(random, 0.2, 9),
      },
    }),
    ...edges,
  });
  for (const name of dynamic) {
    const previous = { ...weights(dynamic, 0.5, 0.3), [name]: oneOf(random, [1, between(random, -0.8, 0.8)]) };
    variables[name] = equation({ previous, parents: weights(Object.keys(variables), 0.3, 0.5) });
  }
  if (chance(0.25)) {
    const seasonal = { period: oneOf(random, [5, 7, 6.5]), harmonics: oneOf(random, [1, 2]) };
    variables.season = { seasonal, variance: between(random, 0.1, 0.5), initial: { variance: extreme ? 1e7 : 4 } };
  }
  if (chance(0.4)) variables.signal = equation({ parents: weights(Object.keys(variables), 0.7, 2) });
  const parents = { ...weights(Object.keys(variables), 0.8, 2), ...(input && { [input]: between(random, 0.5, 2) }) };
  variables.y = equation({ parents });
  return Object.fromEntries(Object.entries(variables).reverse());
}

/** A kernel for times from 0 on. With `dense`, it may be one without a state-space form. */
export function randomKernel(random: Random, dense: boolean, depth = 2): ReferenceKernel {
  const stationary = { variance: between(random, 0.2, 2), lengthscale: between(random, 0.7, 4) };
  const period = between(random, 2, 7);
  const below = (): ReferenceKernel => randomKernel(random, dense, depth - 1);
  const leaves: ReferenceKernel[] = [
    { matern12: stationary },
    { matern32: stationary },
    { matern52: stationary },
    { periodic: { ...stationary, period, harmonics: oneOf(random, [1, 2]) } },
    { linear: { variance: stationary.variance / 64, offset: period, offsetVariance: 0.5 } },
    { markovChain: { variance: stationary.variance, weight: oneOf(random, [0, 0.5, 0.9, 1, 1.02]) } },
    ...(dense ? [{ squaredExponential: stationary }, { periodic: { ...stationary, period } }] : []),
  ];
  const form = depth === 0 ? "leaf" : oneOf(random, ["leaf", "sum", "sum", "product", "scale"]);
  if (form === "leaf") return oneOf(random, leaves);
  if (form === "scale") return { scale: { factor: stationary.variance, kernel: below() } };
  return form === "sum" ? { sum: [below(), below()] } : { product: [below(), oneOf(random, leaves)] };
}

/** A stable model with a full transition matrix, and one observed variable that depends on every state. */
export interface FullModel {
  /** Row-major. */
  readonly transition: Float64Array;
  readonly loading: Float64Array;
  readonly variables: Record<string, ReferenceEquation>;
}

export const FULL_MODEL = { stateVariance: 0.5, initialVariance: 10, noise: 1 } as const;

export function fullModel(random: Random, states: number): FullModel {
  const names = Array.from({ length: states }, (_, i) => `x${i}`);
  const raw = Float64Array.from({ length: states * states }, random.normal);
  // The mean growth of a vector under many products is the spectral radius.
  let [vector, growth] = [names.map(() => 1), 0];
  for (let round = 0; round < 400; round++) {
    const next = vector.map((_, i) => vector.reduce((sum, x, j) => sum + raw[i * states + j] * x, 0));
    const length = Math.hypot(...next);
    [vector, growth] = [next.map((x) => x / length), growth + Math.log(length) / 400];
  }
  const transition = raw.map((x) => (0.95 * x) / Math.exp(growth));
  const loading = Float64Array.from(names, () => 0.5 + random.uniform());
  const weights = (row: Float64Array): Record<string, number> =>
    Object.fromEntries(names.map((name, j) => [name, row[j]]));
  const { stateVariance, initialVariance, noise } = FULL_MODEL;
  const variables = Object.fromEntries<ReferenceEquation>([
    ...names.map((name, i): [string, ReferenceEquation] => [
      name,
      {
        variance: stateVariance,
        previous: weights(transition.subarray(i * states)),
        initial: { variance: initialVariance },
      },
    ]),
    ["y", { variance: noise, parents: weights(loading) }],
  ]);
  return { transition, loading, variables };
}

/** A noisy, slowly wandering series, with a share of its values missing. */
export function wanderingValues(random: Random, length: number, missing: number): Float64Array {
  let level = 0;
  return new Float64Array(length).map(() => {
    level = 0.98 * level + 0.5 * random.normal();
    return random.uniform() < missing ? Number.NaN : level + random.normal();
  });
}

/** Ascending times whose gaps are exponential with mean 1. */
export function irregularTimes(random: Random, length: number): Float64Array {
  let time = 0;
  return new Float64Array(length).map(() => {
    time -= Math.log(1 - random.uniform());
    return time;
  });
}

export const wholeTimes = (length: number): Float64Array => new Float64Array(length).map((_, step) => step);
