import { isFree, type Path, type Population } from "@liftpgm/core";
import { columnsFor, extend, memberAxes } from "../evidence/axes";
import { checkEntries } from "../limits";
import { constantKey, REST } from "../model/fixed";
import type { Network } from "../model/network";
import type { GaussianNetworkModel } from "../model/schema";

/** The model with each `"*": { fit }` of a fixed variable replaced by a free constant per named member. */
export function withEachConstant(
  model: GaussianNetworkModel,
  network: Network,
  population: Population,
): GaussianNetworkModel {
  const variables = Object.entries(model.variables).map(([key, declaration]) => {
    const variable = network.variables.find((candidate) => candidate.key === key);
    if (!("fixed" in declaration) || !isFree(declaration.fixed[REST]) || !variable?.domains.length)
      return [key, declaration];
    const { [REST]: rest, ...listed } = declaration.fixed;
    const all = extend(memberAxes(population), [], 1, variable.domains, `constants of ${variable.name}`);
    checkEntries(
      all.origins.length ** 2,
      `numbers to estimate every constant of ${variable.name}; give it a variance instead of fixing it`,
    );
    const columns = columnsFor(all, variable.domains);
    const taken = new Set(variable.constants?.listed.map(({ members }) => constantKey(members)));
    const added = Array.from(all.origins, (_, row) =>
      variable.domains.map((name, a) => population.domain(name).nameOf(columns[a][row])),
    )
      .filter((members) => members.every((member) => member !== null))
      .map(constantKey)
      .filter((own) => !taken.has(own));
    return [key, { fixed: Object.fromEntries([...Object.entries(listed), ...added.map((own) => [own, rest])]) }];
  });
  return { ...model, variables: Object.fromEntries(variables) };
}

function constantsAt(model: GaussianNetworkModel, [, key]: Path): Record<string, unknown> | undefined {
  const declaration = model.variables[key];
  return "fixed" in declaration ? declaration.fixed : undefined;
}

/** Whether the number at `path` is a constant that only {@link withEachConstant} put there. */
export function isAddedConstant(model: GaussianNetworkModel, path: Path): boolean {
  const constants = constantsAt(model, path);
  return constants !== undefined && !Object.hasOwn(constants, path[3]);
}

export function removeConstant(model: GaussianNetworkModel, path: Path): void {
  delete constantsAt(model, path)?.[path[3]];
}
