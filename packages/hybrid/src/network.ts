import type { LinearEquation } from "@liftpgm/linalg-kronecker";

/** A variable. Others are referred to by their index in the network. */
export interface Node {
  readonly name: string;
  /** Undefined for a continuous variable. */
  readonly values: readonly string[] | undefined;
  /** The discrete parents. */
  readonly given: readonly number[];
  /** The continuous parents of all cases. */
  readonly parents: readonly number[];
  /** A discrete variable's probabilities, and a continuous one's equations, by configuration of `given`. */
  readonly table: Float64Array;
  readonly cases: readonly LinearEquation[];
}

/** A checked network. Nothing changes it. */
export interface Network {
  readonly nodes: readonly Node[];
  /** How many values each variable has; 1 if it is continuous. */
  readonly sizes: readonly number[];
  /** Each variable's place in an order that has parents first. */
  readonly ranks: readonly number[];
}

/** A number for some variables, by index. A discrete value is its place in the list. */
export type Values = Record<number, number>;

export function countConfigurations(sizes: readonly number[], variables: readonly number[]): number {
  return variables.reduce((count, variable) => count * sizes[variable], 1);
}

/** The place of the variables' values among their configurations, the last one fastest. */
export function configurationOf(sizes: readonly number[], variables: readonly number[], values: Values): number {
  let index = 0;
  for (let i = 0; i < variables.length; i++) index = index * sizes[variables[i]] + values[variables[i]];
  return index;
}

/** The inverse of {@link configurationOf}: writes the variables' values. */
export function assignConfiguration(
  sizes: readonly number[],
  variables: readonly number[],
  index: number,
  values: Values,
): void {
  // No table has 2³¹ entries, and 32-bit integers divide many times quicker.
  for (let i = variables.length - 1, rest = index | 0; i >= 0; i--) {
    const size = sizes[variables[i]] | 0;
    const next = (rest / size) | 0;
    values[variables[i]] = rest - next * size;
    rest = next;
  }
}

/** The values in a configuration of the variables, as text. */
export function labelsOf({ nodes, sizes }: Network, variables: readonly number[], index: number): string[] {
  const values: Values = {};
  assignConfiguration(sizes, variables, index, values);
  return variables.map((variable) => nodes[variable].values?.[values[variable]] ?? "");
}

/** Such as `Pressure given Smoker = yes`, for a message. */
export function describeCase(network: Network, variable: number, index: number): string {
  const { name, given } = network.nodes[variable];
  const conditions = labelsOf(network, given, index).map((value, i) => `${network.nodes[given[i]].name} = ${value}`);
  return given.length > 0 ? `${name} given ${conditions.join(", ")}` : name;
}

export function parentsFirst({ ranks }: Network, variables: Iterable<number>): number[] {
  return [...new Set(variables)].sort((a, b) => ranks[a] - ranks[b]);
}

/** The seeds and their ancestors, parents first. The walk ends before any variable that `isBeyond` it. */
export function ancestorsOf(
  network: Network,
  seeds: readonly number[],
  isBeyond: (variable: number) => boolean,
): number[] {
  const found = new Set(seeds.filter((seed) => !isBeyond(seed)));
  for (const variable of found) {
    const { given, parents } = network.nodes[variable];
    for (const parent of [...given, ...parents]) if (!isBeyond(parent)) found.add(parent);
  }
  return parentsFirst(network, found);
}
