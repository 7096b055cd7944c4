import { formatTerm } from "@liftpgm/core";
import { type Gaussian, type LinearEquation, linearGaussianJoint } from "@liftpgm/linalg-kronecker";
import { checkEntries } from "../limits";
import type { GaussianNetworkModel } from "../model/schema";
import { plainNetwork } from "./plain";

export interface GroundJoint extends Gaussian {
  /** In the order of the lifted joint's rows. The members of a counted domain are called 1, 2, … */
  readonly terms: readonly string[];
}

/**
 * The joint distribution with a row per ground term, by Algorithm 1 of Hartwig (2021), for the models that
 * `liftedJoint` takes. O(terms × ground edges), so only for small domains.
 */
export function groundJoint(model: GaussianNetworkModel): GroundJoint {
  const { domains, sizes, variables } = plainNetwork(model);
  const counts = variables.map((variable) => variable.domains.reduce((product, name) => product * sizes[name], 1));
  checkEntries(counts.reduce((a, b) => a + b, 0) ** 2, "covariances of ground terms");
  const starts: number[] = [];
  const terms: string[] = [];
  const equations: LinearEquation[] = [];
  /** The places among a variable's terms of those that agree with `members`, the last domain fastest. */
  const placesOf = (names: readonly string[], members: ReadonlyMap<string, number>): number[] =>
    names.reduce(
      (places, name) => {
        const own = members.has(name) ? [members.get(name) as number] : [...Array(sizes[name]).keys()];
        return places.flatMap((place) => own.map((member) => place * sizes[name] + member));
      },
      [0],
    );
  variables.forEach((variable, v) => {
    starts.push(terms.length);
    const fastestFirst = variable.domains.toReversed();
    for (let place = 0; place < counts[v]; place++) {
      const members = new Map<string, number>();
      fastestFirst.reduce((rest, name) => {
        members.set(name, rest % sizes[name]);
        return Math.floor(rest / sizes[name]);
      }, place);
      const args = variable.domains.map((name) => {
        const member = members.get(name) as number;
        return domains.get(name)?.nameOf(member) ?? String(member + 1);
      });
      const parents = variable.parents.flatMap(({ index, weight }) =>
        placesOf(variables[index].domains, members).map((at) => [starts[index] + at, weight] as const),
      );
      terms.push(formatTerm({ name: variable.name, args }));
      equations.push({ intercept: 0, variance: variable.variance, parents });
    }
  });
  const mean = new Float64Array(terms.length);
  for (const [v, variable] of variables.entries()) mean.fill(variable.mean, starts[v], starts[v] + counts[v]);
  return { terms, mean, covariance: linearGaussianJoint(equations).covariance };
}
