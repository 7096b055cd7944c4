import type { TupleSet } from "../columns";
import { checkEntries } from "../limits";
import type { Link } from "../model/network";
import { productPerTuple } from "./blocks";
import { cellsOf } from "./cells";
import type { BlockGraph, Layer } from "./graph";
import type { Lifting } from "./lifting";

/** The edges of one link. */
export interface Bundle {
  readonly link: Link;
  /** The places of their ends in the child's layer and in the parent's. */
  readonly children: Int32Array;
  readonly places: Int32Array;
  /** NaN where the input that multiplies the weight is missing. */
  readonly factors: Float64Array;
}

/** One variable's nodes, with the edges into them. */
export interface Draft {
  readonly cells: TupleSet;
  readonly blocks: Int32Array;
  readonly states: Uint8Array;
  readonly bundles: readonly Bundle[];
}

/** Numbers the drafts' nodes and edges. `seeds` holds each variable's seeds as places in its layer. */
export function assemble(lifting: Lifting, drafts: readonly Draft[], seeds: readonly Int32Array[]): BlockGraph {
  let count = 0;
  const layers = drafts.map(({ cells }, index): Layer => {
    count += cells.count;
    return { variable: lifting.network.variables[index], start: count - cells.count, cells };
  });
  const edges = drafts.flatMap(({ bundles }) => bundles).reduce((sum, { factors }) => sum + factors.length, 0);
  checkEntries(edges, "edges between blocks of terms");
  const graph = {
    count,
    layers,
    seeds: layers.map(({ start }, index) => seeds[index].map((place) => start + place)),
    states: new Uint8Array(count),
    variables: new Int32Array(count),
    blocks: new Int32Array(count),
    constants: new Int32Array(count),
    scales: new Float64Array(count),
    gaps: new Int32Array(count).fill(-1),
    edgeStarts: new Int32Array(count + 1),
    parents: new Int32Array(edges),
    weights: new Int32Array(edges),
    factors: new Float64Array(edges),
  };
  for (const [index, layer] of layers.entries()) {
    writeNodes(lifting, graph, layer, drafts[index]);
    writeEdges(graph, layer, drafts[index].bundles);
  }
  return graph;
}

function writeNodes(lifting: Lifting, graph: BlockGraph, layer: Layer, { blocks, states }: Draft): void {
  const { variable, start, cells } = layer;
  const { terms, firstRows } = lifting.blocks[variable.index];
  const sizes = productPerTuple(
    cells,
    cellsOf(lifting.cells, variable.domains).map((domain) => domain.sizes),
  );
  graph.states.set(states, start);
  graph.blocks.set(blocks, start);
  graph.variables.fill(variable.index, start, start + cells.count);
  graph.constants.fill(variable.constants?.rest ?? variable.constant, start, start + cells.count);
  const needsValue = variable.kind !== "random" && variable.constants?.rest === undefined;
  for (let place = 0; place < cells.count; place++) {
    graph.scales[start + place] = Math.sqrt(sizes[place]);
    if (blocks[place] < 0 && needsValue) graph.gaps[start + place] = variable.index;
    if (blocks[place] >= 0 && variable.constants)
      graph.constants[start + place] = terms.values[firstRows[blocks[place]]];
  }
}

function writeEdges(graph: BlockGraph, { start, cells }: Layer, bundles: readonly Bundle[]): void {
  const { edgeStarts, gaps } = graph;
  for (const { children } of bundles) for (let i = 0; i < children.length; i++) edgeStarts[start + children[i] + 1]++;
  for (let node = start; node < start + cells.count; node++) edgeStarts[node + 1] += edgeStarts[node];
  const next = edgeStarts.slice(start, start + cells.count);
  for (const { link, children, places, factors } of bundles) {
    const firstParent = graph.layers[link.parent.index].start;
    for (let i = 0; i < children.length; i++) {
      const edge = next[children[i]]++;
      const parent = firstParent + places[i];
      graph.parents[edge] = parent;
      graph.weights[edge] = link.weight;
      graph.factors[edge] = factors[i];
      if (gaps[parent] >= 0) gaps[start + children[i]] = gaps[parent];
      if (link.times && Number.isNaN(factors[i])) gaps[start + children[i]] = link.times.index;
    }
  }
}
