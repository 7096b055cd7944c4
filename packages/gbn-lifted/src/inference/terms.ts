import { ascending, Buckets, join, pick, QueryError, type Selection } from "@liftpgm/core";
import { indicesWhere, pickTuples, type Tuples, tupleAt } from "../columns";
import { cellsOfTerms } from "../lifting/blocks";
import { cellsOf } from "../lifting/cells";
import type { BlockGraph } from "../lifting/graph";
import type { Lifting } from "../lifting/lifting";
import { type Stratum, strataOf } from "../lifting/strata";
import { lacks } from "../lifting/structure";
import { unfold } from "../lifting/unfold";
import { checkCost, checkEntries } from "../limits";
import type { Variable } from "../model/network";
import { Reach, type StratumTerms } from "./reach";
import type { Solution } from "./solution";

/** A variable's queried terms that aren't observed. */
interface OpenTerms {
  readonly variable: Variable;
  readonly terms: Int32Array;
  readonly members: Tuples;
  readonly cells: Tuples;
}

const NONE = new Int32Array(0);
const NO_TUPLES: Tuples = { count: 0, columns: [] };

/** Ground terms under a posterior. Each is the sum of its parts in the strata, which are independent. */
export class Terms {
  readonly count: number;
  readonly reaches: readonly Reach[];
  /** The value of each known term, and 0 for the others. */
  private readonly known: Float64Array;

  constructor(
    readonly solution: Solution,
    selections: readonly Selection[],
  ) {
    const { lifting, graph: evidence } = solution.structure;
    this.count = selections.reduce((sum, { count }) => sum + count, 0);
    this.known = new Float64Array(this.count);
    const open = openTerms(lifting, selections, solution.values, this.known);
    const graph = queryGraph(lifting, open);
    const evidenceNodes = new Int32Array(graph.count);
    graph.layers.forEach(({ start, cells }, index) => {
      const layer = evidence.layers[index];
      if (cells.count > 0)
        evidenceNodes.set(
          layer.cells.findAll(cells).map((place) => (place < 0 ? -1 : layer.start + place)),
          start,
        );
    });
    const termsIn = termFinder(graph, open);
    this.reaches = strataOf(graph, lifting.cells).map(
      (stratum) => new Reach(solution, stratum, termsIn(stratum), evidenceNodes),
    );
  }

  means(): Float64Array {
    const means = this.known.slice();
    for (const reach of this.reaches) reach.addMeans(means);
    return means;
  }

  variances(): Float64Array {
    const variances = new Float64Array(this.count);
    for (const reach of this.reaches) reach.addVariances(variances);
    return variances;
  }

  covariances(): Float64Array[] {
    checkEntries(this.count ** 2, "covariances");
    const cost = this.reaches.reduce((sum, { cost, queried }) => sum + cost * queried.nodes.length, 0);
    checkCost(cost, this.solution.maxCost, "the joint distribution has too many terms");
    const covariances = Array.from({ length: this.count }, () => new Float64Array(this.count));
    for (const reach of this.reaches) reach.addCovariances(covariances);
    return covariances;
  }
}

/** By variable index. Writes the other terms' values to `known`. */
function openTerms(
  lifting: Lifting,
  selections: readonly Selection[],
  values: Float64Array,
  known: Float64Array,
): OpenTerms[] {
  const parts = lifting.network.variables.map((): [Selection, Int32Array][] => []);
  let offset = 0;
  for (const selection of selections) {
    const { index } = lifting.network.variablesByName.get(selection.signature.name) as Variable;
    parts[index].push([selection, ascending(selection.count).map((i) => offset + i)]);
    offset += selection.count;
  }
  return lifting.network.variables.map((variable) => {
    const own = parts[variable.index];
    if (own.length === 0) return { variable, terms: NONE, members: NO_TUPLES, cells: NO_TUPLES };
    const terms = join(
      own.map(([, places]) => places),
      Int32Array,
    );
    const columns = variable.domains.map((_, a) =>
      join(
        own.map(([{ members }]) => members[a]),
        Int32Array,
      ),
    );
    const members = { count: terms.length, columns };
    const cells = cellsOfTerms(members, cellsOf(lifting.cells, variable.domains));
    const blocks = lifting.blocks[variable.index].cells.findAll(cells);
    const open = indicesWhere(terms.length, (i) => {
      const value = knownValue(lifting, variable, blocks[i], members, i, values);
      if (value !== undefined) known[terms[i]] = value;
      return value === undefined;
    });
    return { variable, terms: pick(terms, open), members: pickTuples(members, open), cells: pickTuples(cells, open) };
  });
}

function knownValue(
  lifting: Lifting,
  variable: Variable,
  block: number,
  members: Tuples,
  row: number,
  values: Float64Array,
): number | undefined {
  const rest = variable.constants?.rest;
  if (block < 0) return rest === undefined ? undefined : values[rest];
  const { terms, firstRows } = lifting.blocks[variable.index];
  if (variable.constants) return values[terms.values[firstRows[block]]];
  const tuple = tupleAt(members, row);
  const { interventions, observations } = lifting.population;
  const imposed = interventions.get(variable.name)?.valueAt(tuple) ?? Number.NaN;
  return Number.isNaN(imposed) ? observations.get(variable.name)?.valueAt(tuple) : imposed;
}

function queryGraph(lifting: Lifting, open: readonly OpenTerms[]): BlockGraph {
  const graph = unfold(
    lifting,
    open.map(({ cells }) => cells),
  );
  for (const { variable, members } of open) {
    const nodes = graph.seeds[variable.index];
    const row = nodes.findIndex((node) => graph.gaps[node] >= 0);
    if (row < 0) continue;
    const missing = lifting.network.variables[graph.gaps[nodes[row]]];
    const advice = missing.kind === "input" ? "; to predict a term, give a row with its inputs and no response" : "";
    throw new QueryError(lacks(lifting.population, variable, tupleAt(members, row), missing) + advice);
  }
  return graph;
}

/** Finds the terms of a stratum in time that grows with the stratum and not with the query. */
function termFinder(graph: BlockGraph, open: readonly OpenTerms[]): (stratum: Stratum) => StratumTerms {
  const allTerms = join(
    open.map(({ terms }) => terms),
    Int32Array,
  );
  const { starts, items } = new Buckets(join(graph.seeds, Int32Array), graph.count);
  const members = new Map<string, Int32Array>();
  const membersIn = (name: string): Int32Array => {
    const columnOf = ({ variable, members, terms }: OpenTerms): Int32Array =>
      members.columns[variable.domains.indexOf(name)] ?? terms;
    return members.getOrInsertComputed(name, () => join(open.map(columnOf), Int32Array));
  };
  return (stratum) => {
    const countAt = (local: number): number => starts[stratum.nodes[local] + 1] - starts[stratum.nodes[local]];
    const nodes = indicesWhere(stratum.nodes.length, (local) => countAt(local) > 0);
    const rows = new Int32Array(nodes.reduce((sum, local) => sum + countAt(local), 0));
    const places = new Int32Array(rows.length);
    for (let place = 0, next = 0; place < nodes.length; place++) {
      const node = stratum.nodes[nodes[place]];
      for (let i = starts[node]; i < starts[node + 1]; i++) {
        rows[next] = items[i];
        places[next++] = place;
      }
    }
    return {
      terms: pick(allTerms, rows),
      nodes,
      places,
      members: pickTuples({ columns: stratum.domains.map(membersIn) }, rows),
    };
  };
}
