import { type Factor, scopeOf } from "../model/structure";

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

/** The tree of plain lifted elimination, which has no messages. */
export function singleCluster(factors: readonly Factor[]): JunctionTree {
  return new JunctionTree([{ variables: new Set(factors.flatMap(scopeOf)), factors: [...factors], parent: -1 }]);
}
