import { ascending, Buckets, join, pick } from "@liftpgm/core";
import { distinctTuples, indicesWhere, tupleAt } from "../columns";
import { cellsOf, type DomainCells, type Partition } from "./cells";
import { type BlockGraph, type Graph, subgraph } from "./graph";

/** The contrasts between the members of one cell in each of some domains. */
export interface Contrast {
  /** In alphabetical order. */
  readonly domains: readonly string[];
  readonly axes: readonly DomainCells[];
  readonly cells: readonly number[];
}

/** The network that every such contrast follows, independently of all others. */
export interface Stratum extends Contrast {
  /** The same for the same stratum of another graph. */
  readonly key: string;
  /** How many independent contrasts there are. */
  readonly multiplicity: number;
  /** The block graph's nodes that occur in it, ascending. */
  readonly nodes: Int32Array;
  readonly graph: Graph;
}

export const sizesOf = ({ axes, cells }: Contrast): number[] => axes.map(({ sizes }, a) => sizes[cells[a]]);

/** The strata that hold a seed of `graph`, the one without contrasts first. */
export function strataOf(graph: BlockGraph, partition: Partition): Stratum[] {
  const isShared = (name: string): boolean => {
    const { sizes, count, cellOf } = partition.get(name) as DomainCells;
    return count < cellOf.length || sizes[count - 1] > 1;
  };
  const subsets = new Map<string, string[]>();
  for (const { variable } of graph.layers.filter((_, index) => graph.seeds[index].length > 0)) {
    let own: string[][] = [[]];
    for (const name of variable.domains.filter(isShared).sort())
      own = own.flatMap((subset) => [subset, [...subset, name]]);
    for (const subset of own.slice(1)) subsets.set(subset.join(), subset);
  }
  const isSeed = new Uint8Array(graph.count);
  for (const seeds of subsets.size > 0 ? graph.seeds : []) for (const node of seeds) isSeed[node] = 1;
  const means = { key: "", domains: [], axes: [], cells: [], multiplicity: 1, nodes: ascending(graph.count), graph };
  return [means, ...[...subsets.values()].flatMap((domains) => contrastsIn(graph, partition, domains, isSeed))];
}

function contrastsIn(
  graph: BlockGraph,
  partition: Partition,
  domains: readonly string[],
  isSeed: Uint8Array,
): Stratum[] {
  const axes = cellsOf(partition, domains);
  const parts = graph.layers
    .filter(({ variable }) => domains.every((name) => variable.domains.includes(name)))
    .map(({ variable, start, cells }) => {
      const columns = domains.map((name) => cells.columns[variable.domains.indexOf(name)]);
      const places = indicesWhere(cells.count, (place) => axes.every(({ sizes }, a) => sizes[columns[a][place]] > 1));
      return { nodes: places.map((place) => start + place), columns: columns.map((column) => pick(column, places)) };
    });
  const candidates = join(
    parts.map(({ nodes }) => nodes),
    Int32Array,
  );
  const tuples = {
    count: candidates.length,
    columns: domains.map((_, a) =>
      join(
        parts.map(({ columns }) => columns[a]),
        Int32Array,
      ),
    ),
  };
  const { ids, firstRows } = distinctTuples(
    tuples,
    axes.map(({ count }) => count),
  );
  const groups = new Buckets(ids, firstRows.length);
  const localOf = new Int32Array(graph.count).fill(-1);
  return [...firstRows].flatMap((row, group) => {
    const nodes = pick(candidates, groups.of(group));
    if (!nodes.some((node) => isSeed[node])) return [];
    // A parent with these domains has the child's cells in them, so it can't be in another of these strata.
    for (let local = 0; local < nodes.length; local++) localOf[nodes[local]] = local;
    const contrast = { domains, axes, cells: tupleAt(tuples, row) };
    const multiplicity = sizesOf(contrast).reduce((product, size) => product * (size - 1), 1);
    return [
      {
        domains,
        axes,
        cells: contrast.cells,
        key: `${domains}:${contrast.cells}`,
        multiplicity,
        nodes,
        graph: subgraph(graph, nodes, localOf),
      },
    ];
  });
}
