import { checkModel, Domain, ModelError, requireFitted } from "@liftpgm/core";
import { compile } from "../model/compile";
import type { Variable } from "../model/network";
import { type GaussianNetworkModel, gaussianNetworkSchema } from "../model/schema";

/** A variable whose terms all have the same distribution. */
export interface PlainVariable extends Pick<Variable, "name" | "key" | "domains"> {
  /** The marginal mean. */
  readonly mean: number;
  readonly variance: number;
  /** With the weight of each ground parent. */
  readonly parents: readonly { readonly index: number; readonly weight: number }[];
}

/** A network whose prior follows from the model alone. */
export interface PlainNetwork {
  readonly domains: ReadonlyMap<string, Domain>;
  readonly sizes: Readonly<Record<string, number>>;
  /** Parents first. */
  readonly variables: readonly PlainVariable[];
}

export function plainNetwork(model: GaussianNetworkModel): PlainNetwork {
  const { vocabulary, variables, parameters } = compile(checkModel(gaussianNetworkSchema, model));
  requireFitted(parameters.free);
  for (const { name, form, within } of vocabulary.domains.values()) {
    if ((form === "listed" || form === "counted") && within === undefined) continue;
    throw new ModelError("a joint distribution needs each domain listed or counted, and not nested", {
      path: ["domains", name],
    });
  }
  const domains = new Map([...vocabulary.domains].map(([name, definition]) => [name, new Domain(definition)]));
  const sizes = Object.fromEntries([...domains].map(([name, { size }]) => [name, size]));
  const values = parameters.values();
  const plain: PlainVariable[] = [];
  for (const { name, key, kind, domains: own, constant, variance, links } of variables) {
    if (kind !== "random")
      throw new ModelError(`a joint distribution needs every variable to be random, but ${name} is not`);
    let mean = values[constant];
    const parents = links.map(({ parent, weight: slot, pooling }) => {
      const count = parent.domains.reduce((product, domain) => product * (own.includes(domain) ? 1 : sizes[domain]), 1);
      const weight = values[slot] / (pooling === "average" ? count : 1);
      mean += parameters.carriesMean[slot] * weight * count * plain[parent.index].mean;
      return { index: parent.index, weight };
    });
    plain.push({ name, key, domains: own, mean, variance: values[variance], parents });
  }
  return { domains, sizes, variables: plain };
}
