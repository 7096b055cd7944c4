import { minFill } from "../ground/order";
import { cached } from "../memo";
import { describeGate, type Factor, type Structure } from "../model/structure";

export interface Cluster {
  /** Indices of variables. */
  readonly variables: Set<number>;
  /** All under one gate. */
  readonly factors: Factor[];
  /** Any factor with the cluster's gate. */
  readonly gatedLike?: Factor;
  /** Comes before the cluster. The first one has -1. */
  readonly parent: number;
}

/** One tree for all configurations and all evidence. */
export class JunctionTree {
  readonly neighbours: number[][];
  /** Each cluster's turn in a depth-first walk, and how many clusters its subtree has. */
  private readonly turns: number[];
  private readonly spans: number[];

  constructor(readonly clusters: readonly Cluster[]) {
    this.neighbours = clusters.map(({ parent }) => (parent < 0 ? [] : [parent]));
    this.spans = clusters.map(() => 1);
    this.turns = clusters.map(() => 0);
    for (let c = clusters.length - 1; c > 0; c--) this.spans[clusters[c].parent] += this.spans[c];
    const taken = clusters.map(() => 1);
    for (let c = 1; c < clusters.length; c++) {
      const { parent } = clusters[c];
      this.neighbours[parent].push(c);
      this.turns[c] = this.turns[parent] + taken[parent];
      taken[parent] += this.spans[c];
    }
  }

  /** Whether `cluster` lies on the side of `to`, once the edge from its neighbour `from` is cut. */
  isBeyond(from: number, to: number, cluster: number): boolean {
    const isUpward = this.clusters[from].parent === to;
    const lower = isUpward ? from : to;
    const offset = this.turns[cluster] - this.turns[lower];
    return (offset >= 0 && offset < this.spans[lower]) !== isUpward;
  }
}

interface Clique {
  readonly variables: Set<number>;
  readonly factors: Factor[];
  readonly neighbours: Clique[];
}

const scopeOf = ({ atoms }: Factor): number[] => atoms.map(({ variable }) => variable.index);

/** The junction trees of some factors' connected parts: the maximal cliques of a min-fill order, with their edges. */
function cliquesOf(sizes: readonly number[], factors: readonly Factor[]): Clique[] {
  if (factors.length === 1) return [{ variables: new Set(scopeOf(factors[0])), factors: [...factors], neighbours: [] }];
  const steps = [...minFill(sizes, factors.map(scopeOf))];
  const turnOf = new Map(steps.map(({ variable }, turn) => [variable, turn]));
  const firstTurn = (scope: readonly number[]): number =>
    scope.reduce((first, variable) => Math.min(first, turnOf.get(variable) as number), Infinity);
  const cliques: Clique[] = [];
  const cliqueAt: Clique[] = [];
  const bySeparator = new Map<string, Clique[]>();
  for (let turn = steps.length - 1; turn >= 0; turn--) {
    const { variable, neighbours } = steps[turn];
    const above: Clique | undefined = cliqueAt[firstTurn(neighbours)];
    if (above?.variables.size === neighbours.length) {
      above.variables.add(variable);
      cliqueAt[turn] = above;
      continue;
    }
    const clique: Clique = { variables: new Set([...neighbours, variable]), factors: [], neighbours: [] };
    cliqueAt[turn] = clique;
    cliques.push(clique);
    if (!above) continue;
    // Cliques with one separator form a binary tree. Around a hub, each message would have to gather all the others.
    const alike = cached(bySeparator, neighbours.toSorted().join(), () => [above]);
    const parent = alike[(alike.length - 1) >> 1];
    alike.push(clique);
    parent.neighbours.push(clique);
    clique.neighbours.push(parent);
  }
  for (const factor of factors) cliqueAt[firstTurn(scopeOf(factor))].factors.push(factor);
  return cliques;
}

/** Adds the tree that holds `start` to the clusters, by the edge between the two trees with the largest overlap. */
function attach(clusters: Cluster[], holders: Map<number, number[]>, start: Clique, gatedLike: Factor): Set<Clique> {
  const part = new Set([start]);
  let best = { clique: start, cluster: (clusters.length - 1) >> 1, overlap: 0 };
  for (const clique of part) {
    for (const neighbour of clique.neighbours) part.add(neighbour);
    const overlaps = new Map<number, number>();
    for (const variable of clique.variables) {
      for (const cluster of holders.get(variable) ?? []) {
        const overlap = (overlaps.get(cluster) ?? 0) + 1;
        overlaps.set(cluster, overlap);
        if (overlap > best.overlap) best = { clique, cluster, overlap };
      }
    }
  }
  const parents = new Map([[best.clique, best.cluster]]);
  for (const [{ variables, factors, neighbours }, parent] of parents) {
    for (const variable of variables) cached(holders, variable, () => []).push(clusters.length);
    for (const neighbour of neighbours) if (!parents.has(neighbour)) parents.set(neighbour, clusters.length);
    clusters.push({ variables, factors, gatedLike, parent });
  }
  return part;
}

/** Algorithm 1 of the paper: a junction tree for each gate, each joined to those before it. */
export function buildTree({ variables, factors }: Structure): JunctionTree {
  const groups = new Map<string, Factor[]>([["", []]]);
  for (const factor of factors) cached(groups, describeGate(factor), () => []).push(factor);
  const sizes = variables.map(({ size }) => size);
  const clusters: Cluster[] = [];
  const holders = new Map<number, number[]>();
  for (const group of groups.values()) {
    const waiting = new Set(cliquesOf(sizes, group));
    for (const start of waiting)
      for (const clique of attach(clusters, holders, start, group[0])) waiting.delete(clique);
  }
  return clusters.length > 0 ? new JunctionTree(clusters) : singleCluster([]);
}

/** The tree of plain lifted elimination, which has no messages. */
export function singleCluster(factors: readonly Factor[]): JunctionTree {
  return new JunctionTree([{ variables: new Set(factors.flatMap(scopeOf)), factors: [...factors], parent: -1 }]);
}
