import {
  type DomainDefinition,
  defineDomains,
  ModelError,
  type Path,
  parseSignature,
  parseTerm,
  type Signature,
  textOf,
  topologicalOrder,
  unknownName,
} from "@liftpgm/core";
import { compileConstants, mentionedMembers } from "./fixed";
import { type Link, type Network, summedDomains, type Variable, withOuterDomains } from "./network";
import { Parameters, ZERO } from "./parameters";
import type { EdgeDeclaration, GaussianNetworkModel, RandomDeclaration } from "./schema";

/** What is known while variables are compiled, parents first. */
interface Scope {
  readonly domains: ReadonlyMap<string, DomainDefinition>;
  readonly variables: ReadonlyMap<string, Variable>;
  readonly parameters: Parameters;
}

/** Resolves the names of a model that matches the schema, and orders its variables. */
export function compile(model: GaussianNetworkModel): Network {
  const domains = defineDomains(model.domains);
  const signatures = new Map<string, Signature>();
  const declare = (key: string, path: Path, isInput: boolean): Signature => {
    const signature = { ...parseSignature(key, path, domains, signatures), isInput };
    const repeated = signature.domains.find((domain, a) => signature.domains.indexOf(domain) !== a);
    if (repeated) throw new ModelError(`${signature.name} has the domain ${repeated} twice`, { path });
    signatures.set(signature.name, signature);
    return signature;
  };
  const variables = new Map<string, Variable>();
  const plain = { constant: ZERO, variance: ZERO, links: [] };
  model.inputs?.forEach((key, index) => {
    const signature = declare(key, ["inputs", index], true);
    variables.set(signature.name, { ...signature, ...plain, index, key, kind: "input" });
  });
  const declared = Object.entries(model.variables).map(([key, declaration]) => {
    const path = ["variables", key];
    return { key, declaration, path, signature: declare(key, path, false) };
  });
  if (declared.length === 0) throw new ModelError("must have at least one variable", { path: ["variables"] });

  const positions = new Map(declared.map(({ signature }, position) => [signature.name, position]));
  const parentsOf = (position: number): number[] => {
    const { declaration, path } = declared[position];
    return Object.keys(("fixed" in declaration ? undefined : declaration.parents) ?? {}).flatMap((name) => {
      if (signatures.has(textOf(name))) return positions.get(textOf(name)) ?? [];
      throw new ModelError(unknownName("parent", name, signatures.keys()), { path: [...path, "parents", name] });
    });
  };
  const parameters = new Parameters();
  for (const position of topologicalOrder([...positions.keys()], parentsOf, (at) => declared[at].path)) {
    const { key, declaration, path, signature } = declared[position];
    const own =
      "fixed" in declaration
        ? { kind: "fixed" as const, constants: compileConstants(signature, declaration.fixed, path, parameters) }
        : {
            kind: "random" as const,
            ...compileEquation({ domains, variables, parameters }, signature, declaration, path),
          };
    variables.set(signature.name, { ...signature, ...plain, ...own, index: variables.size, key });
  }
  return {
    vocabulary: { domains, signatures, mentions: mentionedMembers(domains, [...variables.values()]) },
    variables: [...variables.values()],
    variablesByName: variables,
    parameters,
    derived: compileDerived(model, signatures),
    dropsIncomplete: model.data?.incomplete === "drop",
  };
}

function compileEquation(
  scope: Scope,
  child: Signature,
  { mean, intercept, variance, parents = {} }: RandomDeclaration,
  path: Path,
): Pick<Variable, "constant" | "variance" | "links"> {
  if (mean !== undefined && intercept !== undefined) {
    throw new ModelError("has both a mean and an intercept; keep one of them", { path });
  }
  const centred = intercept === undefined;
  return {
    constant: scope.parameters.add(intercept ?? mean ?? 0, "linear", [...path, centred ? "mean" : "intercept"]),
    variance: scope.parameters.add(variance, "variance", [...path, "variance"]),
    links: Object.entries(parents).map(([name, edge]) =>
      compileLink(scope, child, scope.variables.get(textOf(name)) as Variable, edge, centred, [
        ...path,
        "parents",
        name,
      ]),
    ),
  };
}

function compileLink(
  scope: Scope,
  child: Signature,
  parent: Variable,
  edge: EdgeDeclaration,
  centred: boolean,
  path: Path,
): Link {
  const rows = summedDomains(scope.domains, child, parent).find((name) => scope.domains.get(name)?.form === "rows");
  if (rows !== undefined) {
    const advice = `give ${child.name} the domain ${rows} too, or number the rows in a column of their own`;
    throw new ModelError(`${child.name} can't sum or average over ${rows}, which only numbers rows; ${advice}`, {
      path,
    });
  }
  const role = parent.kind === "input" ? "linear" : centred && parent.kind === "random" ? "centred" : "weight";
  const { parameters } = scope;
  if (typeof edge === "number" || "fit" in edge) {
    return { parent, path, pooling: "bare", weight: parameters.add(edge, role, path) };
  }
  if ("times" in edge) {
    const times = multiplier(scope, edge.times, [...child.domains, ...parent.domains], [...path, "times"]);
    return { parent, path, pooling: "bare", weight: parameters.add(1, role, path), times };
  }
  const [pooling, weight] = "sum" in edge ? (["sum", edge.sum] as const) : (["average", edge.average] as const);
  return { parent, path, pooling, weight: parameters.add(weight, role, [...path, pooling]) };
}

function multiplier({ domains, variables }: Scope, name: string, reach: readonly string[], path: Path): Variable {
  const inputs = [...variables.values()].filter(({ kind }) => kind === "input");
  const input = inputs.find((candidate) => candidate.name === textOf(name));
  if (!input) {
    const names = inputs.map((candidate) => candidate.name);
    throw new ModelError(unknownName("input", name, names), { path });
  }
  const stray = input.domains.find((domain) => !withOuterDomains(domains, reach).includes(domain));
  if (stray === undefined) return input;
  throw new ModelError(`${input.key} varies over ${stray}, which neither end of this edge does`, { path });
}

function compileDerived(model: GaussianNetworkModel, signatures: ReadonlyMap<string, Signature>): Network["derived"] {
  const entries = Object.entries(model.derived ?? {}).map(([key, weights]) => {
    const place = { path: ["derived", key] };
    const { name, args } = parseTerm(key, ModelError, place);
    if (args.length > 0) throw new ModelError("a derived term takes no arguments", place);
    if (signatures.has(name)) throw new ModelError(`${name} is already the name of a variable`, place);
    for (const text of Object.keys(weights)) checkPart(text, signatures, [...place.path, text]);
    return [name, Object.entries(weights)] as const;
  });
  return new Map(entries);
}

function checkPart(text: string, signatures: ReadonlyMap<string, Signature>, path: Path): void {
  const { name, args } = parseTerm(text, ModelError, { path });
  const signature = signatures.get(name);
  if (!signature) throw new ModelError(unknownName("variable", name, signatures.keys()), { path });
  if (args.length !== signature.domains.length) {
    throw new ModelError(`${name} takes ${signature.domains.length} arguments, not ${args.length}`, { path });
  }
  if (args.includes(null)) {
    throw new ModelError("name each member here; a sum over all of them is a variable with variance 0", { path });
  }
}
