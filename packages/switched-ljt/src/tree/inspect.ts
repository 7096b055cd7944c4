import { describeGate, type Factor, type Structure } from "../model/structure";
import type { JunctionTree } from "./junction-tree";

/** A cluster of the junction tree, as plain data. */
export interface ClusterDescription {
  readonly variables: readonly string[];
  /** Indices into the model's `factors`. */
  readonly factors: readonly number[];
  /** The `when` of all its factors, if they have one. */
  readonly gate?: string;
  /** The index of the earlier cluster to which it is joined, and the variables that the two share. */
  readonly parent?: number;
  readonly separator: readonly string[];
}

/** False if the gates want different values of one selector without arguments. */
function canOpenTogether(first: Factor | undefined, second: Factor | undefined): boolean {
  const conditions = [...(first?.gate ?? []), ...(second?.gate ?? [])].filter(({ args }) => args.length === 0);
  return conditions.every(({ variable }) =>
    variable.values.some((_, value) => conditions.every((other) => other.variable !== variable || other.opens[value])),
  );
}

/**
 * The clusters, with the last step of Algorithm 1: a variable is copied along the path between two clusters that
 * have it and can be open together. Messages don't rely on this, as they ask in each configuration what lies beyond.
 */
export function describeTree({ variables }: Structure, { clusters }: JunctionTree): ClusterDescription[] {
  const extended = clusters.map((cluster) => new Set(cluster.variables));
  // Within one gate's tree a variable's clusters are connected, so the top one stands for them all.
  const tops: number[][] = variables.map(() => []);
  clusters.forEach(({ variables: own, gatedLike, parent }, c) => {
    for (const variable of own) {
      if (parent >= 0 && clusters[parent].gatedLike === gatedLike && clusters[parent].variables.has(variable)) continue;
      for (const earlier of tops[variable].filter((top) => canOpenTogether(clusters[top].gatedLike, gatedLike))) {
        for (let [high, low] = [earlier, c]; high !== low;) {
          const above = clusters[low].parent;
          extended[above].add(variable);
          [high, low] = [Math.min(high, above), Math.max(high, above)];
        }
      }
      tops[variable].push(c);
    }
  });
  const names = (indices: Iterable<number>): string[] =>
    [...indices].sort((a, b) => a - b).map((index) => variables[index].name);
  return clusters.map(({ factors, gatedLike, parent }, c) => ({
    variables: names(extended[c]),
    factors: factors.map(({ index }) => index),
    ...(gatedLike?.gate.length ? { gate: describeGate(gatedLike) } : {}),
    ...(parent >= 0 && { parent }),
    separator: names([...extended[c]].filter((variable) => extended[parent]?.has(variable))),
  }));
}
