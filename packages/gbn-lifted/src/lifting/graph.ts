import { pick } from "@liftpgm/core";
import type { TupleSet, Tuples } from "../columns";
import type { Variable } from "../model/network";
import { ZERO } from "../model/parameters";

/** What is known of a node. An imposed node has a value but no density; the last two have no noise either. */
export const HIDDEN = 0;
export const OBSERVED = 1;
export const IMPOSED = 2;
export const INPUT = 3;
export const FIXED = 4;

/** An ordinary Gaussian network in flat arrays, parents first. Its numbers are slots of the model's parameters. */
export interface Graph {
  readonly count: number;
  readonly states: Uint8Array;
  /** By node: its variable's index, and the block of that variable's known terms, or -1. */
  readonly variables: Int32Array;
  readonly blocks: Int32Array;
  /** A node's constant is that of slot `constants[node]` times `scales[node]`. */
  readonly constants: Int32Array;
  readonly scales: Float64Array;
  /** The edges into a node lie between its start and the next node's. */
  readonly edgeStarts: Int32Array;
  readonly parents: Int32Array;
  /** An edge's weight is that of slot `weights[edge]` times `factors[edge]`. */
  readonly weights: Int32Array;
  readonly factors: Float64Array;
}

/** The nodes of one variable, which are numbered from `start`. */
export interface Layer {
  readonly variable: Variable;
  readonly start: number;
  readonly cells: TupleSet;
}

/**
 * The network of block averages, each times the root of its block's size, which `scales` holds. This is the stratum
 * without contrasts, and every other stratum is a part of it.
 */
export interface BlockGraph extends Graph {
  /** By variable index. */
  readonly layers: readonly Layer[];
  /** By variable index, the node of each block that the graph was unfolded from. */
  readonly seeds: readonly Int32Array[];
  /** By node: the index of an input or fixed variable that it needs and that has no value there, or -1. */
  readonly gaps: Int32Array;
}

/** Blocks by variable index. */
export type Seeds = readonly (Tuples | undefined)[];

/** The part of `graph` on these ascending nodes, without constants. `localOf` is each node's place in its part, or -1. */
export function subgraph(graph: Graph, nodes: Int32Array, localOf: Int32Array): Graph {
  const edgeStarts = new Int32Array(nodes.length + 1);
  const edges: number[] = [];
  nodes.forEach((node, local) => {
    for (let edge = graph.edgeStarts[node]; edge < graph.edgeStarts[node + 1]; edge++) {
      if (localOf[graph.parents[edge]] >= 0) edges.push(edge);
    }
    edgeStarts[local + 1] = edges.length;
  });
  const kept = new Int32Array(edges);
  return {
    count: nodes.length,
    states: new Uint8Array(nodes.length).map((_, local) => graph.states[nodes[local]]),
    variables: pick(graph.variables, nodes),
    blocks: pick(graph.blocks, nodes),
    constants: new Int32Array(nodes.length).fill(ZERO),
    scales: pick(graph.scales, nodes),
    edgeStarts,
    parents: pick(localOf, pick(graph.parents, kept)),
    weights: pick(graph.weights, kept),
    factors: pick(graph.factors, kept),
  };
}
