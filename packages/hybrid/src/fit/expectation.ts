import { type PlainRows, valuesOfRow } from "@liftpgm/core";
import { internals } from "@liftpgm/gmm-approx";
import type { Block } from "../block";
import { CERTAIN } from "../configurations";
import type { Inference } from "../inference";
import { assignConfiguration, configurationOf, type Network } from "../network";
import { newStatistics, type Statistics } from "./statistics";

/** The statistics of each variable, from those of the rows that observe it and all its parents. */
export function observedStatistics(network: Network, { columns }: PlainRows, rows: Int32Array): Statistics[] {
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

/** Adds one row's expected statistics. Variables that are no ancestors of its evidence say nothing, and are left out. */
export function addExpected(statistics: readonly Statistics[], inference: Inference): void {
  const { structure, tables } = inference;
  const { sizes } = structure.network;
  const { scratch } = tables;
  tables.foresee(structure.elimination.scopes);
  for (const { variable, scope, family } of structure.factors) {
    const { counts } = statistics[variable];
    const table = scope.length > 0 ? tables.distribution(scope) : CERTAIN.weights;
    for (let index = 0; index < table.length; index++) {
      assignConfiguration(sizes, scope, index, scratch);
      counts[configurationOf(sizes, family, scratch)] += table[index];
    }
  }
  for (const block of structure.smallBlocks) addBlock(statistics, inference, block);
}

function addBlock(statistics: readonly Statistics[], { structure, tables }: Inference, block: Block): void {
  const { nodes, sizes } = structure.network;
  const { scratch } = tables;
  const { members, switches, hidden } = block;
  const table = switches.length > 0 ? tables.distribution(switches) : CERTAIN.weights;
  for (let index = 0; index < table.length; index++) {
    if (table[index] === 0) continue;
    assignConfiguration(sizes, switches, index, scratch);
    const covariance = hidden.length > 0 ? block.fillIn(scratch) : undefined;
    for (const member of members) {
      const moments = statistics[member].moments[configurationOf(sizes, nodes[member].given, scratch)];
      moments.add(table[index], scratch);
      if (covariance) moments.addCovariance(table[index], covariance, hidden);
    }
  }
}

/** Rows in which no missing cell is an ancestor of an observed one are settled: they need no inference. */
export function splitRows(
  { nodes }: Network,
  table: PlainRows,
): { settled: Int32Array; open: Int32Array; count: number } {
  const settled: number[] = [];
  const open: number[] = [];
  for (const { rows, observedCount } of internals.groupByPattern(table)) {
    if (observedCount === 0) continue;
    const isMissing = Array.from(valuesOfRow(table, rows[0]), Number.isNaN);
    const isOpen = nodes.some(
      ({ given, parents }, i) => !isMissing[i] && [...given, ...parents].some((p) => isMissing[p]),
    );
    for (const row of rows) (isOpen ? open : settled).push(row);
  }
  return { settled: Int32Array.from(settled), open: Int32Array.from(open), count: settled.length + open.length };
}
