import type { DomainDefinition, Path, Signature, Vocabulary } from "@liftpgm/core";
import type { Parameters } from "./parameters";

/** An edge of the model. It stands for an edge from every ground parent that agrees with the child. */
export interface Link {
  readonly parent: Variable;
  /** The slot of its weight. */
  readonly weight: number;
  /** `bare` is a sum that the model doesn't spell out. */
  readonly pooling: "bare" | "sum" | "average";
  /** The input that multiplies the weight. */
  readonly times?: Variable;
  readonly path: Path;
}

/** The slots of a fixed variable's constants. */
export interface Constants {
  readonly listed: readonly { readonly members: readonly string[]; readonly slot: number; readonly path: Path }[];
  readonly rest?: number;
}

export interface Variable extends Signature {
  /** Its place in {@link Network.variables}. */
  readonly index: number;
  /** As it was declared, such as `I(M,P)`. */
  readonly key: string;
  readonly kind: "random" | "input" | "fixed";
  /** The slots of its mean or intercept, and of its noise variance. */
  readonly constant: number;
  readonly variance: number;
  readonly links: readonly Link[];
  readonly constants?: Constants;
}

/** A checked model. */
export interface Network {
  readonly vocabulary: Vocabulary;
  /** Parents come before their children. */
  readonly variables: readonly Variable[];
  readonly variablesByName: ReadonlyMap<string, Variable>;
  readonly parameters: Parameters;
  readonly derived: ReadonlyMap<string, readonly (readonly [term: string, weight: number])[]>;
  readonly dropsIncomplete: boolean;
}

/** The domains and those that they are nested in, each after the one that holds it. */
export function withOuterDomains(
  definitions: ReadonlyMap<string, DomainDefinition>,
  domains: readonly string[],
): string[] {
  const chain = (name: string | undefined): string[] =>
    name === undefined ? [] : [...chain(definitions.get(name)?.within), name];
  return [...new Set(domains.flatMap(chain))];
}

/** The parent's domains over which an edge to `child` sums. */
export function summedDomains(
  definitions: ReadonlyMap<string, DomainDefinition>,
  child: Signature,
  parent: Signature,
): string[] {
  const bound = withOuterDomains(definitions, child.domains);
  return parent.domains.filter((domain) => !bound.includes(domain));
}

/** Whether inputs can cancel on their way to a term, as centred ones do in a sum. */
export function mayCancelInputs({ variables, vocabulary }: Network): boolean {
  const sums = (child: Variable): boolean =>
    child.links.some(({ parent }) => summedDomains(vocabulary.domains, child, parent).length > 0);
  return variables.some(({ kind }) => kind === "input") && variables.some(sums);
}
