import { type PlainRows, valuesOfRow } from "@liftpgm/core";
import { internals } from "@liftpgm/gmm-approx";
import type { Block } from "../block";
import type { Inference } from "../inference";
import { configurationOf, type Network } from "../network";
import { newStatistics, type Statistics } from "./statistics";

/** The statistics of each variable, from those of the rows that observe it and all its parents. */
export function observedStatistics(network: Network, { columns }: PlainRows, rows: Int32Array): Statistics[] {
  const { nodes, sizes } = network;
  const statistics = newStatistics(network);
  nodes.forEach(({ given, parents, values: labels }, variable) => {
    const discrete = labels ? [...given, variable] : given;
    const numeric = (labels ? [] : [...parents, variable]).map((member) => columns[member]);
    const { counts, moments } = statistics[variable];
    const point = new Float64Array(numeric.length);
    for (const row of rows) {
      let index = 0;
      for (const member of discrete) index = index * sizes[member] + (columns[member]?.[row] ?? Number.NaN);
      for (let i = 0; i < point.length; i++) point[i] = numeric[i]?.[row] ?? Number.NaN;
      if (Number.isNaN(index) || point.includes(Number.NaN)) continue;
      if (labels) counts[index]++;
      else moments[index].add(1, point);
    }
  });
  return statistics;
}

/** Adds one row's expected statistics. Variables that are no ancestors of its evidence say nothing, and are left out. */
export function addExpected(statistics: readonly Statistics[], inference: Inference): void {
  const { structure, tables } = inference;
  tables.foresee([
    ...structure.factors.map(({ scope }) => scope),
    ...structure.smallBlocks.map(({ switches }) => switches),
  ]);
  const { nodes, sizes } = structure.network;
  const { scratch } = tables;

  for (const { variable, scope } of structure.factors) {
    const family = [...nodes[variable].given, variable];
    const configurations = tables.configurations(scope);
    configurations.weights.forEach((weight, c) => {
      configurations.assign(c, scratch);
      statistics[variable].counts[configurationOf(sizes, family, scratch)] += weight;
    });
  }
  for (const block of structure.smallBlocks) addBlock(statistics, inference, block);
}

function addBlock(statistics: readonly Statistics[], { structure, tables }: Inference, block: Block): void {
  const { nodes, sizes } = structure.network;
  const { scratch } = tables;
  const hidden = block.members.filter(structure.isHidden);
  const configurations = tables.configurations(block.switches);
  const components = hidden.length > 0 ? block.components(hidden, configurations, scratch) : undefined;
  const families = block.members.map((member) => [...nodes[member].parents, member]);
  const places = families.map((family) => family.map((variable) => hidden.indexOf(variable)));

  configurations.weights.forEach((weight, c) => {
    configurations.assign(c, scratch);
    if (components)
      for (const [i, variable] of hidden.entries()) scratch[variable] = components.means[c * hidden.length + i];
    const covariance = components?.covarianceOf(c);
    block.members.forEach((member, m) => {
      const own = places[m];
      statistics[member].moments[configurationOf(sizes, nodes[member].given, scratch)].add(
        weight,
        families[m].map((variable) => scratch[variable]),
        covariance && ((i, j) => (own[i] < 0 || own[j] < 0 ? 0 : covariance.get(own[i], own[j]))),
      );
    });
  });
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
