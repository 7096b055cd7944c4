import { seededRandom } from "@liftpgm/core";
import FlatQueue from "flatqueue";

type Scopes = readonly (readonly number[])[];

export interface Goal {
  /** The variables that are not eliminated. */
  readonly keep?: readonly number[];
  readonly maxTableSize?: number;
}

/** A variable's elimination, with the variables that share a table with it at that time. */
export interface Elimination {
  readonly variable: number;
  readonly neighbours: readonly number[];
}

/**
 * The variable with the lowest score goes next. Eliminating it would add `fill` edges, or `weightedFill` when each
 * counts as the product of its ends' sizes, and would sum over a table with 2^`logSize` entries.
 */
type Score = (variable: number, fill: number, weightedFill: number, logSize: number) => number;

const byWeightedFill: Score = (_, _fill, weightedFill, logSize) => weightedFill + logSize / 1024;
const byFill: Score = (_, fill, _weightedFill, logSize) => fill + logSize / 1024;
const bySize: Score = (_, fill, _weightedFill, logSize) => (fill > 0 ? 2 ** logSize : 0);

/** No table has this many axes, so counting the missing edges among more neighbours would be wasted. */
const MOST_NEIGHBOURS = 48;

function connect(edges: Set<number>[], scope: readonly number[]): void {
  for (const a of scope) {
    edges[a] ??= new Set();
    for (const b of scope) if (a !== b) edges[a].add(b);
  }
}

function edgesOf(scopes: Scopes): Set<number>[] {
  const edges: Set<number>[] = [];
  for (const scope of scopes) connect(edges, scope);
  return edges;
}

/** Yields an elimination of each variable that is in a scope and not kept, always of the one with the lowest score. */
export function* greedyEliminations(
  sizes: readonly number[],
  scopes: Scopes,
  keep: readonly number[] = [],
  score: Score = byWeightedFill,
): Generator<Elimination> {
  const edges = edgesOf(scopes);
  const scoreOf = (variable: number): number => {
    if (edges[variable].size > MOST_NEIGHBOURS) return 1e15 + edges[variable].size;
    const neighbours = [...edges[variable]];
    let fill = 0;
    let weightedFill = 0;
    let size = sizes[variable];
    neighbours.forEach((a, i) => {
      size *= sizes[a];
      for (let k = 0; k < i; k++) {
        if (edges[a].has(neighbours[k])) continue;
        fill++;
        weightedFill += sizes[a] * sizes[neighbours[k]];
      }
    });
    return score(variable, fill, weightedFill, Math.log2(size));
  };
  const closed = new Set(keep);
  const scores = sizes.map(() => -1);
  const queue = new FlatQueue<number>();
  const rescore = (variable: number): void => {
    if (closed.has(variable)) return;
    const own = scoreOf(variable);
    if (own !== scores[variable]) queue.push(variable, own);
    scores[variable] = own;
  };
  edges.forEach((_, variable) => {
    rescore(variable);
  });
  while (queue.length > 0) {
    const lowest = queue.peekValue();
    const variable = queue.pop() as number;
    if (closed.has(variable) || lowest !== scores[variable]) continue;
    const neighbours = [...edges[variable]];
    yield { variable, neighbours };
    closed.add(variable);
    for (const neighbour of neighbours) edges[neighbour].delete(variable);
    connect(edges, neighbours);
    neighbours.forEach(rescore);
  }
}

/** Crosses each connected part from one end to the other. On a grid, the local scores leave much wider fronts. */
function bySweep(scopes: Scopes): Score {
  const edges = edgesOf(scopes);
  const reachedFrom = (start: number): number[] => {
    const reached = new Set([start]);
    for (const variable of reached) for (const neighbour of edges[variable]) reached.add(neighbour);
    return [...reached];
  };
  const turns = new Map<number, number>();
  edges.forEach((_, start) => {
    if (!turns.has(start))
      for (const variable of reachedFrom(reachedFrom(start).pop() as number)) turns.set(variable, turns.size + 1);
  });
  return (variable, fill) => (fill > 0 ? (turns.get(variable) as number) : 0);
}

/** No score is the best on all graphs. After each one come the same ones with seeded noise. */
function* scoresToTry(sizes: readonly number[], scopes: Scopes): Generator<Score> {
  yield byWeightedFill;
  yield bySweep(scopes);
  yield* [byFill, bySize];
  for (const random = seededRandom(1); ;) {
    for (const score of [byWeightedFill, byFill]) {
      const noise = sizes.map(() => 1 + random.uniform());
      yield (variable, ...measures) => noise[variable] * score(variable, ...measures);
    }
  }
}

/** Taking a variable with k neighbours out of the graph lasts as long as summing about this many times k² entries. */
const SEARCH_WORK = 60;
/** Orders are tried until their search has taken this share of what the best one will, or this much work. */
const SEARCH_SHARE = 0.25;
const MOST_SEARCH_WORK = 1e7;

/**
 * An order that keeps the tables small. The costlier the elimination, the more orders are tried. Past the first table
 * above `maxTableSize` the plan is lost anyway, so the order ends there.
 */
export function eliminationOrder(
  sizes: readonly number[],
  scopes: Scopes,
  { keep = [], maxTableSize = Infinity }: Goal = {},
  mostTries = Infinity,
): number[] {
  let best: { readonly order: number[]; readonly entries: number } | undefined;
  let [searched, tries] = [0, 0];
  for (const score of scoresToTry(sizes, scopes)) {
    const order: number[] = [];
    let entries = 0;
    searched += SEARCH_WORK * scopes.length;
    for (const { variable, neighbours } of greedyEliminations(sizes, scopes, keep, score)) {
      const size = neighbours.reduce((product, neighbour) => product * sizes[neighbour], 1);
      order.push(variable);
      entries += size > maxTableSize ? Infinity : size * sizes[variable];
      searched += SEARCH_WORK * (2 + neighbours.length) ** 2;
      if (entries >= (best?.entries ?? Infinity)) break;
    }
    if (!best || entries < best.entries) best = { order, entries };
    if (++tries === mostTries || searched >= SEARCH_SHARE * best.entries) break;
    // The sweep gets its try on a graph of any size.
    if (tries > 1 && searched >= MOST_SEARCH_WORK) break;
  }
  return best?.order ?? [];
}
