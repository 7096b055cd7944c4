import { KroneckerMatrix } from "@liftpgm/linalg-kronecker";
import type { GaussianNetworkModel } from "../model/schema";
import { type PlainNetwork, plainNetwork } from "./plain";

/** A network's joint distribution, in a size that doesn't depend on those of its domains. */
export interface LiftedJoint {
  /** As declared, parents first. */
  readonly variables: readonly string[];
  /** η: the mean of each variable's terms. */
  readonly means: Float64Array;
  /** τ: the size of each domain. */
  readonly sizes: Readonly<Record<string, number>>;
  /** A block per pair of variables, whose coefficients are `covariance.rho(s, t)`. */
  readonly covariance: KroneckerMatrix;
}

/**
 * The lifted joint distribution of section 3.3 of Hartwig (2021), for a model of random variables over listed or
 * counted domains. O(variables × edges × 2^shared domains).
 */
export function liftedJoint(model: GaussianNetworkModel): LiftedJoint {
  const network = plainNetwork(model);
  const { sizes, variables } = network;
  const lower: number[][][] = variables.map(() => []);
  const rho = (s: number, t: number): number[] => lower[Math.max(s, t)][Math.min(s, t)];
  variables.forEach(({ variance }, t) => {
    for (let s = 0; s <= t; s++) lower[t][s] = inheritedBlock(network, s, t, rho);
    lower[t][t][0] += variance;
  });
  return {
    variables: variables.map(({ key }) => key),
    means: Float64Array.from(variables, ({ mean }) => mean),
    sizes,
    covariance: KroneckerMatrix.fromRho({ sizes, rows: variables.map(({ domains }) => domains), rho }),
  };
}

/**
 * Equation (3.51): Σ[s,t] = Σₖ Σ[s,k] · T[k,t] over the parents k of t. An index into ρ has a binary digit per shared
 * domain, the first highest, which is 1 where the Kronecker factor is J.
 */
function inheritedBlock(
  { sizes, variables }: PlainNetwork,
  s: number,
  t: number,
  rho: (s: number, t: number) => number[],
): number[] {
  const has = (variable: number, domain: string): boolean => variables[variable].domains.includes(domain);
  const sharedWith = (other: number): string[] =>
    Object.keys(sizes).filter((domain) => has(s, domain) && has(other, domain));
  const shared = sharedWith(t);
  const block = new Array<number>(2 ** shared.length).fill(0);
  for (const { index: k, weight } of variables[t].parents) {
    const digits = sharedWith(k).reverse();
    const summed = variables[k].domains.filter((domain) => !has(t, domain));
    rho(s, k).forEach((coefficient, q) => {
      const isOnes = (domain: string): boolean => !digits.includes(domain) || ((q >> digits.indexOf(domain)) & 1) === 1;
      const index = shared.reduce((higher, domain) => 2 * higher + Number(isOnes(domain)), 0);
      block[index] += summed.filter(isOnes).reduce((product, domain) => product * sizes[domain], coefficient * weight);
    });
  }
  return block;
}
