import FlatQueue from "flatqueue";
import { greedyEliminations } from "../ground/order";
import { describeGate, type Factor, type Structure, scopeOf } from "../model/structure";
import { type Cluster, JunctionTree, singleCluster } from "./junction-tree";

interface Clique {
  readonly variables: Set<number>;
  readonly factors: Factor[];
  readonly neighbours: Clique[];
}

/** The junction trees of some factors' connected parts: the maximal cliques of a min-fill order, with their edges. */
function cliquesOf(sizes: readonly number[], factors: readonly Factor[]): Clique[] {
  if (factors.length === 1) return [{ variables: new Set(scopeOf(factors[0])), factors: [...factors], neighbours: [] }];
  const steps = [...greedyEliminations(sizes, factors.map(scopeOf))];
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
    const alike = bySeparator.getOrInsertComputed(neighbours.toSorted().join(), () => [above]);
    const parent = alike[(alike.length - 1) >> 1];
    alike.push(clique);
    parent.neighbours.push(clique);
    clique.neighbours.push(parent);
  }
  for (const factor of factors) cliqueAt[firstTurn(scopeOf(factor))].factors.push(factor);
  return cliques;
}

/** The junction tree of connected factors under one gate. */
interface Part {
  readonly cliques: ReadonlySet<Clique>;
  readonly variables: ReadonlySet<number>;
  readonly gatedLike: Factor;
}

function partsOf(sizes: readonly number[], group: readonly Factor[]): Part[] {
  const waiting = new Set(cliquesOf(sizes, group));
  const parts: Part[] = [];
  for (const start of waiting) {
    const cliques = new Set([start]);
    for (const clique of cliques) {
      waiting.delete(clique);
      for (const neighbour of clique.neighbours) cliques.add(neighbour);
    }
    parts.push({
      cliques,
      variables: new Set([...cliques].flatMap(({ variables }) => [...variables])),
      gatedLike: group[0],
    });
  }
  return parts;
}

/**
 * The next part is always the one that shares the most variables with those before it. A part that was joined
 * before the one that connects it would have its variables carried through unrelated clusters.
 */
function* inOrderOfOverlap(parts: readonly Part[]): Generator<Part> {
  const users = new Map<number, number[]>();
  const overlaps = parts.map(() => 0);
  const queue = new FlatQueue<number>();
  const enqueue = (p: number): void => queue.push(p, p / parts.length - overlaps[p]);
  parts.forEach(({ variables }, p) => {
    for (const variable of variables) users.getOrInsertComputed(variable, () => []).push(p);
    enqueue(p);
  });
  const done = new Set<number>();
  for (let p = queue.pop(); p !== undefined; p = queue.pop()) {
    if (done.has(p)) continue;
    done.add(p);
    yield parts[p];
    for (const variable of parts[p].variables) {
      for (const user of users.get(variable) ?? []) {
        overlaps[user]++;
        enqueue(user);
      }
      users.delete(variable);
    }
  }
}

/** Adds a part to the clusters, by the edge with the largest overlap. */
function attach(clusters: Cluster[], holders: Map<number, number[]>, { cliques, gatedLike }: Part): void {
  const [first] = cliques;
  let best = { clique: first, cluster: (clusters.length - 1) >> 1, overlap: 0 };
  for (const clique of cliques) {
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
    for (const variable of variables) holders.getOrInsertComputed(variable, () => []).push(clusters.length);
    for (const neighbour of neighbours) if (!parents.has(neighbour)) parents.set(neighbour, clusters.length);
    clusters.push({ variables, factors, gatedLike, parent });
  }
}

/** Algorithm 1 of the paper: junction trees for each gate, joined into one. It starts from factors without a gate. */
export function buildTree({ variables, factors }: Structure): JunctionTree {
  if (factors.length === 0) return singleCluster([]);
  const groups = new Map<string, Factor[]>([["", []]]);
  for (const factor of factors) groups.getOrInsertComputed(describeGate(factor), () => []).push(factor);
  const sizes = variables.map(({ size }) => size);
  const clusters: Cluster[] = [];
  const holders = new Map<number, number[]>();
  const parts = [...groups.values()].flatMap((group) => partsOf(sizes, group));
  for (const part of inOrderOfOverlap(parts)) attach(clusters, holders, part);
  return new JunctionTree(clusters);
}
