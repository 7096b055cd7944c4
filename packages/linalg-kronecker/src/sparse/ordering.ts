import type { Graph } from "./graph";
import type { Elimination, Groups } from "./groups";
import { eliminateOnBits, suitsBits } from "./order-by-bits";
import { eliminateRound } from "./order-by-rounds";

/** A graph that has gained this many neighbours, and hardly shrinks any more, is taken to be dense. */
const HOPELESS_GROWTH: number = 2e7;

/** A minimum-degree order: in rounds on lists of neighbours while the graph is large and sparse, then on bits. */
export function eliminate(start: Graph): Elimination {
  const stages: Groups[] = [];
  let graph = start;
  while (!suitsBits(graph)) {
    const { groups, rest } = eliminateRound(graph);
    stages.push(groups);
    const stalled = rest.labels.length > 0.95 * graph.labels.length;
    const hopeless = stalled && rest.neighbours.length > start.neighbours.length + HOPELESS_GROWTH;
    if (hopeless || groups.widths.length === 0) return { stages, tail: rest.labels };
    graph = rest;
  }
  const { groups, tail } = eliminateOnBits(graph);
  return { stages: [...stages, groups], tail };
}
