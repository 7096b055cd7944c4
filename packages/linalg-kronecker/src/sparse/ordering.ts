import { degreeOf, type Graph } from "./graph";
import type { Elimination, Groups } from "./groups";
import { eliminateOnBits, suitsBits } from "./order-by-bits";
import { eliminateRound } from "./order-by-rounds";

/** Below this many added neighbours, going on is always affordable. */
const HOPELESS_GROWTH: number = 2e7;
/** Joining more nodes than this to each other would take over 400 MB. */
const MOST_FILLED: number = 10_000;

/** A minimum-degree order: in rounds on lists of neighbours while the graph is large and sparse, then on bits. */
export function eliminate(start: Graph): Elimination {
  const stages: Groups[] = [];
  let graph = start;
  while (!suitsBits(graph)) {
    const { groups, rest } = eliminateRound(graph);
    stages.push(groups);
    if (groups.widths.length === 0 || isHopeless(start, graph, rest)) return { stages, tail: rest.labels };
    graph = rest;
  }
  const { groups, tail } = eliminateOnBits(graph);
  return { stages: [...stages, groups], tail };
}

/**
 * Whether to take the rest as dense: it has filled heavily and hardly shrinks. Not so while the fill stays among a
 * few nodes, such as the items that many users rate, since the others will still go cheaply.
 */
function isHopeless(start: Graph, before: Graph, rest: Graph): boolean {
  const size = rest.labels.length;
  if (size <= 0.95 * before.labels.length || rest.neighbours.length <= start.neighbours.length + HOPELESS_GROWTH)
    return false;
  const filled = rest.labels.filter((label, v) => degreeOf(rest, v) > 2 * degreeOf(start, label));
  return filled.length > Math.min(size / 2, MOST_FILLED);
}
