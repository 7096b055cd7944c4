import { ascending, type PlainRows, valuesOfRow } from "@liftpgm/core";
import { internals } from "@liftpgm/gmm-approx";
import type { Block } from "../block";
import { CERTAIN } from "../configurations";
import type { Inference } from "../inference";
import { assignConfiguration, configurationOf, type Network } from "../network";
import { newStatistics, type Statistics } from "./statistics";

/** The statistics of each variable, from those of the rows that observe it and all its parents. */
export function observedStatistics(
  network: Network,
  { columns, count }: PlainRows,
  rows: Int32Array = ascending(count),
): Statistics[] {
  const { nodes, sizes } = network;
  const statistics = newStatistics(network);
  const values = new Float64Array(nodes.length);
  nodes.forEach(({ given, parents, values: labels }, variable) => {
    const discrete = labels ? [...given, variable] : given;
    const numeric = labels ? [] : [...parents, variable];
    if ([...discrete, ...numeric].some((member) => !columns[member])) return;
    const cells = columns as readonly Float64Array[];
    const { counts, moments } = statistics[variable];
    for (let r = 0; r < rows.length; r++) {
      let index = 0;
      for (let i = 0; i < discrete.length; i++) index = index * sizes[discrete[i]] + cells[discrete[i]][rows[r]];
      let isComplete = !Number.isNaN(index);
      for (let i = 0; i < numeric.length; i++) {
        values[numeric[i]] = cells[numeric[i]][rows[r]];
        isComplete &&= !Number.isNaN(values[numeric[i]]);
      }
      if (!isComplete) continue;
      if (labels) counts[index]++;
      else moments[index].add(1, values);
    }
  });
  return statistics;
}

/** Adds the expected statistics of a row's copies. Variables that are no ancestors of its evidence say nothing, and are left out. */
export function addExpected(statistics: readonly Statistics[], inference: Inference, copies: number): void {
  const { structure, tables } = inference;
  const { sizes } = structure.network;
  const { scratch } = tables;
  tables.foresee(structure.elimination.scopes);
  for (const { variable, scope, family } of structure.factors) {
    const { counts } = statistics[variable];
    const table = scope.length > 0 ? tables.distribution(scope) : CERTAIN.weights;
    for (let index = 0; index < table.length; index++) {
      assignConfiguration(sizes, scope, index, scratch);
      counts[configurationOf(sizes, family, scratch)] += copies * table[index];
    }
  }
  for (const block of structure.smallBlocks) addBlock(statistics, inference, block, copies);
}

function addBlock(
  statistics: readonly Statistics[],
  { structure, tables }: Inference,
  block: Block,
  copies: number,
): void {
  const { nodes, sizes } = structure.network;
  const { scratch } = tables;
  const { members, switches, hidden } = block;
  const table = switches.length > 0 ? tables.distribution(switches) : CERTAIN.weights;
  for (let index = 0; index < table.length; index++) {
    const weight = copies * table[index];
    if (weight === 0) continue;
    assignConfiguration(sizes, switches, index, scratch);
    const covariance = hidden.length > 0 ? block.fillIn(scratch) : undefined;
    for (const member of members) {
      const moments = statistics[member].moments[configurationOf(sizes, nodes[member].given, scratch)];
      moments.add(weight, scratch);
      if (covariance) moments.addCovariance(weight, covariance, hidden);
    }
  }
}

export interface SplitRows {
  /** Rows in which no missing cell is an ancestor of an observed one. They need no inference. */
  readonly settled: Int32Array;
  /** The others, each with the number of rows that it stands for: rows of categories alone often repeat. */
  readonly open: ReadonlyMap<number, number>;
  /** Of all rows that have a value. */
  readonly count: number;
}

export function splitRows({ nodes }: Network, table: PlainRows): SplitRows {
  const settled: number[] = [];
  const open = new Map<number, number>();
  let count = 0;
  for (const { rows, observedCount } of internals.groupByPattern(table)) {
    if (observedCount === 0) continue;
    count += rows.length;
    const isMissing = Array.from(valuesOfRow(table, rows[0]), Number.isNaN);
    const isOpen = nodes.some(
      ({ given, parents }, i) => !isMissing[i] && [...given, ...parents].some((p) => isMissing[p]),
    );
    const mayRepeat = nodes.every(({ values }, i) => isMissing[i] || values);
    const firsts = new Map<string, number>();
    for (const row of rows) {
      if (!isOpen) {
        settled.push(row);
        continue;
      }
      const first = mayRepeat ? firsts.getOrInsertComputed(valuesOfRow(table, row).join(), () => row) : row;
      open.set(first, (open.get(first) ?? 0) + 1);
    }
  }
  return { settled: Int32Array.from(settled), open, count };
}
