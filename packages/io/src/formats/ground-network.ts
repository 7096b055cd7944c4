import { type Label, ModelError, type Path, textOf, unknownName } from "@liftpgm/core";
import type { ParfactorModel } from "@liftpgm/switched-ljt";
import { isConditional, ROUNDING, sizeOf, withAxisLast } from "./tables";

/** As much of a hybrid network as a writer looks at. */
interface HybridNetwork {
  readonly kind: "hybrid-network";
  readonly variables: Readonly<Record<string, object>>;
}

interface HybridVariable {
  readonly values?: readonly Label[];
  readonly given?: readonly Label[];
  readonly table?: unknown;
}

export type GroundModel = ParfactorModel | HybridNetwork;

export interface GroundVariable {
  readonly name: string;
  readonly values: readonly string[];
  readonly path: Path;
}

export interface GroundFactor {
  readonly scope: readonly GroundVariable[];
  readonly table: readonly number[];
  readonly child?: GroundVariable;
  readonly path: Path;
}

export interface GroundNetwork {
  readonly variables: readonly GroundVariable[];
  readonly factors: readonly GroundFactor[];
}

export const shapeOf = (scope: readonly GroundVariable[]): number[] => scope.map(({ values }) => values.length);

const nameOf = (label: Label): string => textOf(label).trim();

function refuse(what: string, path: Path): never {
  throw new ModelError(`BIF and UAI hold only ground networks of discrete variables, not ${what}`, { path });
}

class NetworkBuilder {
  private readonly variables = new Map<string, GroundVariable>();
  private readonly factors: GroundFactor[] = [];

  addVariable(key: string, values: readonly Label[]): void {
    const path = ["variables", key];
    if (key.includes("(")) refuse("a variable with arguments", path);
    this.variables.set(nameOf(key), { name: nameOf(key), values: values.map(textOf), path });
  }

  addFactor(names: readonly Label[], table: unknown, child: Label | undefined, path: Path): void {
    const find = (label: Label): GroundVariable => {
      const variable = this.variables.get(nameOf(label));
      if (!variable) throw new ModelError(unknownName("variable", nameOf(label), this.variables.keys()), { path });
      return variable;
    };
    const scope = names.map(find);
    if (new Set(scope).size < scope.length) refuse("a factor that names a variable twice", path);
    if (!Array.isArray(table) || table.some((p) => typeof p !== "number")) refuse("numbers still to be fitted", path);
    const size = sizeOf(shapeOf(scope));
    if (table.length !== size) throw new ModelError(`the table needs ${size} numbers, not ${table.length}`, { path });
    this.factors.push({ scope, table, child: child === undefined ? undefined : find(child), path });
  }

  get network(): GroundNetwork {
    return { variables: [...this.variables.values()], factors: this.factors };
  }
}

export function groundNetwork(model: GroundModel): GroundNetwork {
  const builder = new NetworkBuilder();
  if (model.kind === "parfactor-model") {
    if (Object.keys(model.selectors ?? {}).length > 0) refuse("selectors", ["selectors"]);
    for (const [key, values] of Object.entries(model.variables)) builder.addVariable(key, values);
    for (const [i, { over, table, child }] of model.factors.entries()) {
      builder.addFactor(String(over).split(","), table, child, ["factors", i]);
    }
  } else if (model.kind === "hybrid-network") {
    const variables: [string, HybridVariable][] = Object.entries(model.variables);
    for (const [key, { values }] of variables) {
      builder.addVariable(key, values ?? refuse("a continuous variable", ["variables", key]));
    }
    for (const [key, { given = [], table }] of variables)
      builder.addFactor([...given, key], table, key, ["variables", key]);
  } else refuse(`a ${(model as GroundModel).kind}`, ["kind"]);
  return builder.network;
}

/** In a factor that names no child, rows that are this close to adding up to 1 pass for probabilities. */
const NEARLY_EXACT = 1e-4;

/** The factor as `child`'s conditional distribution, with `child` last, if it is one. */
function conditionalOn(child: GroundVariable, factor: GroundFactor): GroundFactor | undefined {
  if ((factor.child ?? child) !== child) return undefined;
  const table = withAxisLast(factor.table, shapeOf(factor.scope), factor.scope.indexOf(child));
  if (!isConditional(table, child.values.length, factor.child ? ROUNDING : NEARLY_EXACT)) return undefined;
  return { ...factor, scope: [...factor.scope.filter((variable) => variable !== child), child], table, child };
}

/**
 * The network as one conditional distribution a variable, in the variables' order; or else a factor that prevents
 * it. Leaves are peeled off: a leaf stands in one remaining factor only, whose rows add up to 1 over it.
 */
export function bayesianForm({
  variables,
  factors,
}: GroundNetwork): GroundFactor[] | { readonly obstacle: GroundFactor } {
  const remaining = new Set(factors);
  const factorsOf = new Map(variables.map((variable) => [variable, new Set<GroundFactor>()]));
  for (const factor of factors) for (const variable of factor.scope) factorsOf.get(variable)?.add(factor);
  const conditionals = new Map<GroundVariable, GroundFactor>();
  for (let candidates = [...variables], leaf = candidates.pop(); leaf; leaf = candidates.pop()) {
    const [factor, other] = factorsOf.get(leaf) ?? [];
    const conditional = factor && !other && conditionalOn(leaf, factor);
    if (!conditional) continue;
    conditionals.set(leaf, conditional);
    remaining.delete(factor);
    for (const variable of factor.scope) factorsOf.get(variable)?.delete(factor);
    candidates.push(...factor.scope);
  }
  const obstacle = [...remaining].at(-1);
  if (obstacle) return { obstacle };
  return variables.map((child) => {
    const uniform = child.values.map(() => 1 / child.values.length);
    return conditionals.get(child) ?? { scope: [child], table: uniform, child, path: child.path };
  });
}
