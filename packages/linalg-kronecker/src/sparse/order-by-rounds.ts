import { afterElimination, degreeOf, FOLLOWS, type Graph, LEADS, STAYS } from "./graph";
import { beatsDense, type Groups } from "./groups";

/** Neighbours that one round may add, which bounds its memory. */
const ROUND_GROWTH: number = 3e7;

/**
 * Eliminates many nodes of low degree, no two of them adjacent, and rebuilds the graph once.
 * The time is linear in the graph and the fill, so rows that touch everything need no special care.
 */
export function eliminateRound(graph: Graph): { groups: Groups; rest: Graph } {
  const selection = new Selection(graph);
  const groups = selection.choose();
  return { groups, rest: afterElimination(graph, selection.roles, selection.growth) };
}

/** Chooses the nodes of one round. */
class Selection {
  readonly roles: Uint8Array;
  growth: number = 0;
  private remaining: number;
  private readonly degrees: Int32Array;
  /** Upper bounds on the degrees once the nodes chosen so far are gone. */
  private readonly bounds: Float64Array;
  private readonly blocked: Uint8Array;
  /** `near[u]` is v + 1 while v is considered and u is v or its neighbour. */
  private readonly near: Int32Array;

  constructor(private readonly graph: Graph) {
    const size = graph.labels.length;
    this.remaining = size;
    this.roles = new Uint8Array(size);
    this.blocked = new Uint8Array(size);
    this.near = new Int32Array(size);
    this.degrees = new Int32Array(size);
    for (let v = 0; v < size; v++) this.degrees[v] = degreeOf(graph, v);
    this.bounds = new Float64Array(this.degrees);
  }

  choose(): Groups {
    const { degrees, graph } = this;
    const candidates = ascending(degrees);
    const size = candidates.length;
    // A quantile, not the minimum: the ends of a long band would otherwise be peeled off one round at a time.
    const highest = 2 * degrees[candidates[Math.floor(size / 20)]] + 32;
    const widths = new Int32Array(size);
    const heights = new Int32Array(size);
    const rows = new Int32Array(graph.neighbours.length + size);
    let groups = 0;
    let used = 0;
    for (let k = 0; k < size && degrees[candidates[k]] <= highest && this.growth < ROUND_GROWTH; k++) {
      const v = candidates[k];
      if (this.blocked[v] || !this.isLocalMinimum(v)) continue;
      const width = this.gather(v, rows, used);
      if (!beatsDense(width, degrees[v] + 1 - width, this.remaining)) continue;
      this.take(v, width, rows, used);
      widths[groups] = width;
      heights[groups++] = degrees[v] + 1;
      used += degrees[v] + 1;
    }
    return { widths: widths.slice(0, groups), heights: heights.slice(0, groups), rows: rows.slice(0, used) };
  }

  private isLocalMinimum(v: number): boolean {
    const { starts, neighbours } = this.graph;
    for (let p = starts[v]; p < starts[v + 1]; p++) if (this.bounds[neighbours[p]] < this.degrees[v]) return false;
    return true;
  }

  /** Lists v and its followers from `at` on, then its other neighbours, and returns the size of the group. */
  private gather(v: number, rows: Int32Array, at: number): number {
    const { starts, neighbours } = this.graph;
    const { near, blocked, degrees } = this;
    near[v] = v + 1;
    for (let p = starts[v]; p < starts[v + 1]; p++) near[neighbours[p]] = v + 1;
    let front = at;
    let back = at + degrees[v];
    rows[front++] = v;
    for (let p = starts[v]; p < starts[v + 1]; p++) {
      const u = neighbours[p];
      let follows = !blocked[u] && degrees[u] <= degrees[v];
      for (let q = starts[u]; follows && q < starts[u + 1]; q++) follows = near[neighbours[q]] === v + 1;
      rows[follows ? front++ : back--] = u;
    }
    for (let p = at; p < front; p++) blocked[rows[p]] = 1;
    return front - at;
  }

  /** Eliminates the group that `gather` listed, and turns the list into rows of the matrix. */
  private take(v: number, width: number, rows: Int32Array, at: number): void {
    const below = this.degrees[v] + 1 - width;
    for (let k = 0; k < width + below; k++) {
      const u = rows[at + k];
      this.roles[u] = k === 0 ? LEADS : k < width ? FOLLOWS : STAYS;
      this.blocked[u] = 1;
      this.bounds[u] += below - 1 - width;
      rows[at + k] = this.graph.labels[u];
    }
    this.remaining -= width;
    this.growth += below * (below - 1);
  }
}

/** The indices of `keys`, each of which is below their number, by ascending key. */
function ascending(keys: Int32Array): Int32Array {
  const next = new Int32Array(keys.length + 1);
  for (let i = 0; i < keys.length; i++) next[keys[i] + 1]++;
  for (let key = 0; key < keys.length; key++) next[key + 1] += next[key];
  const order = new Int32Array(keys.length);
  for (let i = 0; i < keys.length; i++) order[next[keys[i]]++] = i;
  return order;
}
