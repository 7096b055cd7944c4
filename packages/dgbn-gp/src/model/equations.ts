import { ModelError, type Path, startOf, textOf, topologicalOrder, unknownName } from "@liftpgm/core";
import { turned } from "../blocks/noiseless";
import type { Equation, NetworkVariables, Season } from "./schema";

export interface Edge {
  readonly from: number;
  readonly weight: number;
}

/** One variable of a network as `level` + `constant` + Σ weight · (parent − parent's level) + noise. */
export interface Node {
  readonly name: string;
  readonly level: number;
  readonly constant: number;
  readonly variance: number;
  readonly initial: { readonly constant: number; readonly variance: number };
  readonly parents: readonly Edge[];
  readonly previous: readonly Edge[];
  /** `from` is an index into the model's inputs. An edge that is to be fitted is here at weight 0 too. */
  readonly inputs: readonly Edge[];
}

/** A network's equations: the model's variables in their order, then the hidden coordinates of its seasons. */
export interface Equations {
  readonly nodes: readonly Node[];
  /** The nodes' indices, each after its parents in the same step. */
  readonly order: readonly number[];
}

const NO_EDGES = { level: 0, constant: 0, parents: [], previous: [], inputs: [] };

/** The edges of a `parents` or `previous` map, with `from` as an index into `names`. A fixed weight of 0 is no edge. */
export function edgesOf(weights: Equation["parents"], names: readonly string[], what: string, path: Path): Edge[] {
  return Object.entries(weights ?? {}).flatMap(([name, weight]) => {
    const from = names.indexOf(textOf(name));
    if (from < 0) throw new ModelError(unknownName(what, name, names), { path: [...path, name] });
    return weight === 0 ? [] : [{ from, weight: startOf(weight) }];
  });
}

/** Appends a season's rotating pairs to `hidden`, whose first node has the index `base`, and returns their sum. */
function seasonNode(name: string, season: Season, hidden: Node[], base: number, path: Path): Node {
  const period = startOf(season.seasonal.period);
  if (season.seasonal.harmonics === undefined && (typeof season.seasonal.period !== "number" || period > 2000)) {
    throw new ModelError('the key "harmonics" is missing; a long or fitted period needs it', {
      path: [...path, "seasonal"],
    });
  }
  const variance = startOf(season.variance);
  const initial = { constant: 0, variance: startOf(season.initial?.variance ?? variance) };
  const parents = Array.from({ length: season.seasonal.harmonics ?? Math.max(1, Math.floor(period / 2)) }, (_, j) => {
    const first = base + hidden.length;
    const [cos, sin] = turned((j + 1) / period);
    for (const weights of [
      [cos, sin],
      [-sin, cos],
    ]) {
      const previous = weights.map((weight, k) => ({ from: first + k, weight })).filter(({ weight }) => weight !== 0);
      hidden.push({ ...NO_EDGES, name, variance, initial, previous });
    }
    return { from: first, weight: 1 };
  });
  return { ...NO_EDGES, name, variance: 0, initial: { constant: 0, variance: 0 }, parents };
}

function checkOneForm(variables: NetworkVariables, path: Path): void {
  const [withMean, withIntercept] = (["mean", "intercept"] as const).map((key) =>
    Object.keys(variables).find((name) => (variables[name] as Equation)[key] !== undefined),
  );
  if (withMean === undefined || withIntercept === undefined) return;
  throw new ModelError(`a network uses either mean or intercept throughout, but ${withMean} has a mean`, {
    path: [...path, withIntercept, "intercept"],
  });
}

function checkInputs(nodes: readonly Node[], inputs: readonly string[], pathOf: (index: number) => Path): void {
  const feeding = new Set(nodes.flatMap(({ parents, previous }) => [...parents, ...previous].map(({ from }) => from)));
  nodes.forEach(({ name, previous, inputs: [edge] }, index) => {
    if (!edge || (previous.length === 0 && !feeding.has(index))) return;
    const input = inputs[edge.from];
    throw new ModelError(
      `${name} can't have the input ${input}: only a variable with no previous edge and no children can. Give it to the observed variable`,
      { path: [...pathOf(index), "parents", input] },
    );
  });
}

/** Reads the variables at `path` of a model. A number that is to be fitted counts as its starting value. */
export function equationsOf(variables: NetworkVariables, inputs: readonly string[], path: Path): Equations {
  const keys = Object.keys(variables);
  if (keys.length === 0) throw new ModelError("must have at least one variable", { path });
  const names = keys.map(textOf);
  const pathOf = (index: number): Path => [...path, keys[index]];
  checkOneForm(variables, path);
  const hidden: Node[] = [];
  const declared = Object.values(variables).map((variable, index): Node => {
    if ("seasonal" in variable) return seasonNode(names[index], variable, hidden, keys.length, pathOf(index));
    const [level, constant] = [startOf(variable.mean ?? 0), startOf(variable.intercept ?? 0)];
    const { initial } = variable;
    const parents = edgesOf(variable.parents, [...names, ...inputs], "variable", [...pathOf(index), "parents"]);
    return {
      name: names[index],
      level,
      constant,
      variance: startOf(variable.variance),
      initial: {
        constant: initial?.mean === undefined ? constant : startOf(initial.mean) - level,
        variance: startOf(initial?.variance ?? variable.variance),
      },
      parents: parents.filter(({ from }) => from < names.length),
      previous: edgesOf(variable.previous, names, "variable", [...pathOf(index), "previous"]),
      inputs: parents.flatMap(({ from, weight }) =>
        from < names.length ? [] : [{ from: from - names.length, weight }],
      ),
    };
  });
  const nodes = [...declared, ...hidden];
  checkInputs(nodes, inputs, pathOf);
  const order = topologicalOrder(
    nodes.map(({ name }) => name),
    (index) => nodes[index].parents.map(({ from }) => from),
    (index) => [...pathOf(index), "parents"],
  );
  return { nodes, order };
}
