import FlatQueue from "flatqueue";

/** A variable's elimination, with the variables that share a table with it at that time. */
export interface Elimination {
  readonly variable: number;
  readonly neighbours: readonly number[];
}

/** No table has this many axes, so counting the missing edges among more neighbours would be wasted. */
const MOST_NEIGHBOURS = 48;

/**
 * Yields an elimination of each variable that is in a scope and not kept. The next is always the one that adds the
 * fewest edges, weighted by their variables' sizes (min-fill), and among those the one with the smallest table.
 */
export function* minFill(
  sizes: readonly number[],
  scopes: readonly (readonly number[])[],
  keep: readonly number[] = [],
): Generator<Elimination> {
  const edges: Set<number>[] = [];
  const connect = (scope: readonly number[]): void => {
    for (const a of scope) {
      edges[a] ??= new Set();
      for (const b of scope) if (a !== b) edges[a].add(b);
    }
  };
  const scoreOf = (variable: number): number => {
    if (edges[variable].size > MOST_NEIGHBOURS) return 1e15 + edges[variable].size;
    const neighbours = [...edges[variable]];
    let fill = 0;
    let size = sizes[variable];
    neighbours.forEach((a, i) => {
      size *= sizes[a];
      for (let k = 0; k < i; k++) if (!edges[a].has(neighbours[k])) fill += sizes[a] * sizes[neighbours[k]];
    });
    return fill + Math.log2(size) / 1024;
  };
  const closed = new Set(keep);
  const scores = new Float64Array(sizes.length).fill(-1);
  const queue = new FlatQueue<number>();
  const rescore = (variable: number): void => {
    if (closed.has(variable)) return;
    const score = scoreOf(variable);
    if (score !== scores[variable]) queue.push(variable, score);
    scores[variable] = score;
  };
  scopes.forEach(connect);
  edges.forEach((_, variable) => {
    rescore(variable);
  });
  while (queue.length > 0) {
    const score = queue.peekValue();
    const variable = queue.pop() as number;
    if (closed.has(variable) || score !== scores[variable]) continue;
    const neighbours = [...edges[variable]];
    yield { variable, neighbours };
    closed.add(variable);
    for (const neighbour of neighbours) edges[neighbour].delete(variable);
    connect(neighbours);
    neighbours.forEach(rescore);
  }
}

/** A min-fill order. Past the first table above `maxTableSize` the plan is lost anyway, so the order ends there. */
export function eliminationOrder(
  sizes: readonly number[],
  scopes: readonly (readonly number[])[],
  keep: readonly number[] = [],
  maxTableSize = Infinity,
): number[] {
  const order: number[] = [];
  for (const { variable, neighbours } of minFill(sizes, scopes, keep)) {
    order.push(variable);
    if (neighbours.reduce((size, neighbour) => size * sizes[neighbour], sizes[variable]) > maxTableSize) break;
  }
  return order;
}
