import {
  checkModel,
  formatCount,
  isFree,
  type Label,
  ModelError,
  type Path,
  PlainVariables,
  startOf,
  textOf,
  topologicalOrder,
} from "@liftpgm/core";
import { internals } from "@liftpgm/gmm-approx";
import { countConfigurations, describeCase, type Network, type Node } from "./network";
import {
  type CaseDeclaration,
  type ContinuousDeclaration,
  type DiscreteDeclaration,
  type HybridNetworkModel,
  hybridNetworkSchema,
} from "./schema";

/** The most entries that `table: fit` or `each` is written out to. */
const MOST_WRITTEN_OUT = 1e6;

export type Entry = number | { readonly fit: number };

/** A variable as the model has it, with `table: fit` and `each` written out. */
export interface Declaration {
  readonly key: string;
  readonly table: readonly Entry[];
  readonly cases: readonly CaseDeclaration[];
  /** Whether all its configurations start alike. */
  readonly isTemplate: boolean;
}

export interface ReadModel {
  readonly model: HybridNetworkModel;
  readonly variables: PlainVariables;
  /** With the starting value for each number that is to be estimated. */
  readonly network: Network;
  readonly declarations: readonly Declaration[];
  /** Where the first thing to estimate stands, if there is one. */
  readonly firstFree: Path | undefined;
}

export function readModel(given: unknown): ReadModel {
  const model = checkModel(hybridNetworkSchema, given);
  const entries = Object.entries(model.variables);
  if (entries.length === 0) throw new ModelError("must name a variable", { path: ["variables"] });
  const pathOf = (variable: number): Path => ["variables", entries[variable][0]];
  const names = distinct(
    entries.map(([key]) => key.trim()),
    pathOf,
  );
  const values = entries.map(([, own], i) =>
    "values" in own ? distinct(own.values, (j) => [...pathOf(i), "values", j]) : undefined,
  );
  const variables = new PlainVariables(names, values);
  const sizes = values.map((own) => own?.length ?? 1);
  const parentOf = (name: string, isDiscrete: boolean, path: Path): number => {
    const parent = variables.indexOf(name, ModelError, { path });
    if ((values[parent] !== undefined) === isDiscrete) return parent;
    const reason = isDiscrete
      ? `is continuous, and "given" takes only discrete variables; it can be among the "parents" of a continuous one`
      : `is discrete, so it belongs under "given", with a case for each of its values`;
    throw new ModelError(`${name} ${reason}`, { path });
  };

  const declarations: Declaration[] = [];
  const nodes = entries.map(([key, own], i): Node => {
    const pathInGiven = (j: number): Path => [...pathOf(i), "given", j];
    const given = distinct(own.given ?? [], pathInGiven).map((name, j) => parentOf(name, true, pathInGiven(j)));
    const declaration = writtenOut(key, own, countConfigurations(sizes, given));
    const cases = declaration.cases.map(({ intercept = 0, variance, parents = {} }, c) => ({
      intercept: startOf(intercept),
      variance: startOf(variance),
      parents: Object.entries(parents).map(([name, weight]) => {
        const path = [...pathOf(i), "cases", declaration.isTemplate ? "each" : c, "parents", name];
        return [parentOf(name, false, path), startOf(weight)] as const;
      }),
    }));
    declarations.push(declaration);
    const parents = [...new Set(cases.flatMap((equation) => equation.parents.map(([parent]) => parent)))];
    return {
      name: names[i],
      values: values[i],
      given,
      parents,
      cases,
      table: Float64Array.from(declaration.table, startOf),
    };
  });

  const ranks = names.map(() => 0);
  const order = topologicalOrder(names, (i) => [...nodes[i].given, ...nodes[i].parents], pathOf);
  for (const [rank, variable] of order.entries()) ranks[variable] = rank;
  const network = { nodes, sizes, ranks };
  nodes.forEach(({ table }, i) => {
    for (let at = 0; at < table.length; at += sizes[i]) {
      const what = `the probabilities of ${describeCase(network, i, at / sizes[i])}`;
      internals.normalised(table.subarray(at, at + sizes[i]), what, [...pathOf(i), "table", at]);
    }
  });
  const free = declarations.findIndex(hasFree);
  return { model, variables, network, declarations, firstFree: free < 0 ? undefined : pathOf(free) };
}

function hasFree({ table, cases }: Declaration): boolean {
  const numbersOf = ({ intercept, variance, parents = {} }: CaseDeclaration): unknown[] => [
    intercept,
    variance,
    ...Object.values(parents),
  ];
  return table.some(isFree) || cases.some((own) => numbersOf(own).some(isFree));
}

function distinct(labels: readonly Label[], pathOf: (index: number) => Path): string[] {
  const seen = new Set<string>();
  for (const [i, text] of labels.map(textOf).entries()) {
    if (text === "") throw new ModelError("a name can't be empty", { path: pathOf(i) });
    if (seen.has(text)) throw new ModelError(`${text} is listed twice`, { path: pathOf(i) });
    seen.add(text);
  }
  return [...seen];
}

function writtenOut(
  key: string,
  own: DiscreteDeclaration | ContinuousDeclaration,
  configurations: number,
): Declaration {
  const sized = <T>(
    list: readonly T[] | undefined,
    each: T,
    length: number,
    field: string,
    per: string,
  ): readonly T[] => {
    const path = ["variables", key, field];
    if (list?.length === length) return list;
    if (!list && length <= MOST_WRITTEN_OUT) return new Array<T>(length).fill(each);
    const found = list ? `but has ${list.length}` : `and the limit is ${formatCount(MOST_WRITTEN_OUT)}`;
    throw new ModelError(`needs ${formatCount(length)} entries, one for each ${per}, ${found}`, { path });
  };
  const perCase = `configuration of "given"`;
  if ("values" in own) {
    const { length } = own.values;
    const list = own.table === "fit" ? undefined : own.table;
    const table = sized<Entry>(list, { fit: 1 / length }, configurations * length, "table", `value in each ${perCase}`);
    return { key, table, cases: [], isTemplate: !list };
  }
  const [list, each] = Array.isArray(own.cases) ? [own.cases, own.cases[0]] : [undefined, own.cases.each];
  return { key, table: [], cases: sized(list, each, configurations, "cases", perCase), isTemplate: !list };
}
