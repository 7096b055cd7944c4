import { pick } from "@liftpgm/core";
import { indicesWhere } from "../columns";
import { type Graph, HIDDEN, OBSERVED } from "../lifting/graph";
import { checkEntries } from "../limits";
import type { Network } from "../model/network";

/** A sparse matrix with a row per node and a column per hidden node that has noise. */
export interface LoadingMatrix {
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  readonly entries: Float64Array;
}

/**
 * How each node depends on the standard normal noise of the hidden nodes, along paths that no known node interrupts.
 * In these coordinates the prior is the identity, so a variance may be 0 or tiny. The pattern is found once.
 */
export class Loadings {
  /** By column: its hidden node, ascending, and the slot of that node's variance. */
  readonly sources: Int32Array;
  readonly variances: Int32Array;
  readonly starts: Int32Array;
  readonly columns: Int32Array;

  constructor(
    private readonly graph: Graph,
    { variables, parameters }: Network,
  ) {
    const hasNoise = variables.map(({ variance }) => !parameters.isAlwaysZero(variance));
    this.sources = indicesWhere(
      graph.count,
      (node) => graph.states[node] === HIDDEN && hasNoise[graph.variables[node]],
    );
    this.variances = pick(graph.variables, this.sources).map((variable) => variables[variable].variance);
    this.starts = new Int32Array(graph.count + 1);
    this.columns = this.findPattern();
  }

  get width(): number {
    return this.sources.length;
  }

  lengthOf(node: number): number {
    return this.starts[node + 1] - this.starts[node];
  }

  /** A node's own column, if it has one, comes first. */
  private findPattern(): Int32Array {
    const { count, states, edgeStarts, parents } = this.graph;
    const { starts, sources } = this;
    const lastUser = new Int32Array(sources.length).fill(-1);
    let columns = new Int32Array(2 * sources.length + parents.length);
    for (let node = 0, own = 0, length = 0; node < count; node++) {
      if (length + sources.length > columns.length) {
        checkEntries(length, "dependencies of terms on their hidden ancestors");
        const larger = new Int32Array(2 * length + sources.length);
        larger.set(columns);
        columns = larger;
      }
      if (own < sources.length && sources[own] === node) columns[length++] = own++;
      for (let edge = edgeStarts[node]; states[node] <= OBSERVED && edge < edgeStarts[node + 1]; edge++) {
        const parent = parents[edge];
        for (let i = starts[parent]; states[parent] === HIDDEN && i < starts[parent + 1]; i++) {
          if (lastUser[columns[i]] === node) continue;
          lastUser[columns[i]] = node;
          columns[length++] = columns[i];
        }
      }
      starts[node + 1] = length;
    }
    return columns.subarray(0, starts[count]);
  }

  /** @param leastVariance Stands in for a smaller variance of a hidden node. */
  at(values: Float64Array, leastVariance = 0): LoadingMatrix {
    const { count, states, edgeStarts, parents, weights, factors } = this.graph;
    const { starts, columns, sources, variances } = this;
    const entries = new Float64Array(columns.length);
    const placeOf = new Int32Array(sources.length);
    for (let own = 0; own < sources.length; own++) {
      entries[starts[sources[own]]] = Math.sqrt(Math.max(values[variances[own]], leastVariance));
    }
    for (let node = 0; node < count; node++) {
      if (starts[node] === starts[node + 1]) continue;
      for (let i = starts[node]; i < starts[node + 1]; i++) placeOf[columns[i]] = i;
      for (let edge = edgeStarts[node]; edge < edgeStarts[node + 1]; edge++) {
        const parent = parents[edge];
        if (states[parent] !== HIDDEN) continue;
        const weight = values[weights[edge]] * factors[edge];
        for (let i = starts[parent]; i < starts[parent + 1]; i++) entries[placeOf[columns[i]]] += weight * entries[i];
      }
    }
    return { starts, columns, entries };
  }
}

/** A node's row times `vector`. */
export function rowTimes({ starts, columns, entries }: LoadingMatrix, node: number, vector: Float64Array): number {
  let sum = 0;
  for (let i = starts[node]; i < starts[node + 1]; i++) sum += entries[i] * vector[columns[i]];
  return sum;
}

/** Adds `factor` times a node's row to `vector`. */
export function addRow(matrix: LoadingMatrix, node: number, factor: number, vector: Float64Array): void {
  const { starts, columns, entries } = matrix;
  for (let i = starts[node]; i < starts[node + 1]; i++) vector[columns[i]] += factor * entries[i];
}

/** The columns that have a number in `renumbering`, under that number. */
export function selectColumns({ starts, columns, entries }: LoadingMatrix, renumbering: Int32Array): LoadingMatrix {
  const kept = indicesWhere(columns.length, (i) => renumbering[columns[i]] >= 0);
  let next = 0;
  const keptStarts = starts.map((start) => {
    while (next < kept.length && kept[next] < start) next++;
    return next;
  });
  return { starts: keptStarts, columns: pick(renumbering, pick(columns, kept)), entries: pick(entries, kept) };
}
