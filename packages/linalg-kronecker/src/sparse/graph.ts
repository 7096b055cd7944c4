import { ShapeError } from "../errors";

/** Where a symmetric matrix has entries. Each pair is listed in either triangle, not both; repeats add up. */
export interface SparsePattern {
  readonly size: number;
  readonly rows: Int32Array;
  readonly columns: Int32Array;
}

/** Node v is row `labels[v]` of the matrix. Its neighbours are `neighbours[starts[v]]` up to `starts[v + 1]`. */
export interface Graph {
  readonly labels: Int32Array;
  readonly starts: Int32Array;
  readonly neighbours: Int32Array;
}

/** What a round of elimination does with a node. Followers go with a leader whose neighbourhood contains theirs. */
export const STAYS: number = 0;
export const LEADS: number = 1;
export const FOLLOWS: number = 2;

export function degreeOf({ starts }: Graph, v: number): number {
  return starts[v + 1] - starts[v];
}

export function graphOf({ size, rows, columns }: SparsePattern): Graph {
  if (rows.length !== columns.length) throw new ShapeError(`${rows.length} rows go with ${columns.length} columns`);
  const starts = new Int32Array(size + 1);
  countEnds(starts, rows, columns);
  const neighbours = new Int32Array(starts[size]);
  for (let k = rows.length - 1; k >= 0; k--) {
    if (rows[k] === columns[k]) continue;
    neighbours[--starts[rows[k]]] = columns[k];
    neighbours[--starts[columns[k]]] = rows[k];
  }
  const labels = new Int32Array(size);
  for (let v = 0; v < size; v++) labels[v] = v;
  // Eliminating nothing drops the repeats.
  return afterElimination({ labels, starts, neighbours }, new Uint8Array(size), 0);
}

/** Sets `ends[v]` to the number of neighbours of the nodes up to v. */
function countEnds(ends: Int32Array, rows: Int32Array, columns: Int32Array): void {
  const size = ends.length - 1;
  for (let k = 0; k < rows.length; k++) {
    const row = rows[k];
    const column = columns[k];
    if ((row | column) < 0 || row >= size || column >= size) {
      throw new ShapeError(`entry (${row}, ${column}) is outside a ${size} × ${size} matrix`);
    }
    if (row === column) continue;
    ends[row]++;
    ends[column]++;
  }
  for (let v = 0; v < size; v++) ends[v + 1] += ends[v];
}

/** The graph on the nodes that stay, with each leader's neighbours joined. That adds at most `growth` neighbours. */
export function afterElimination(graph: Graph, roles: Uint8Array, growth: number): Graph {
  const renamed = new Int32Array(roles.length);
  let size = 0;
  for (let v = 0; v < roles.length; v++) renamed[v] = roles[v] === STAYS ? size++ : -1;
  const labels = new Int32Array(size);
  const starts = new Int32Array(size + 1);
  const neighbours = new Int32Array(Math.min(graph.neighbours.length + growth, size * size) + 1);
  // A node is listed for v if its stamp is below v, which those that leave never are.
  const stamps = renamed.map((name) => (name < 0 ? roles.length : -1));
  for (let v = 0; v < roles.length; v++) {
    const name = renamed[v];
    if (name < 0) continue;
    labels[name] = graph.labels[v];
    stamps[v] = v;
    let end = appendNew(graph, v, v, stamps, renamed, neighbours, starts[name]);
    for (let p = graph.starts[v]; growth > 0 && p < graph.starts[v + 1]; p++) {
      const other = graph.neighbours[p];
      if (roles[other] === LEADS) end = appendNew(graph, other, v, stamps, renamed, neighbours, end);
    }
    starts[name + 1] = end;
  }
  return { labels, starts, neighbours: neighbours.subarray(0, starts[size]) };
}

/** Appends to `list` those neighbours of `source` that node v doesn't have yet. */
function appendNew(
  { starts, neighbours }: Graph,
  source: number,
  v: number,
  stamps: Int32Array,
  renamed: Int32Array,
  list: Int32Array,
  end: number,
): number {
  let at = end;
  for (let p = starts[source], last = starts[source + 1]; p < last; p++) {
    const other = neighbours[p];
    if (stamps[other] >= v) continue;
    stamps[other] = v;
    list[at++] = renamed[other];
  }
  return at;
}
