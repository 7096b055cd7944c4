import { normalQuantile, type PlainRows, seededRandom } from "@liftpgm/core";
import { assignConfiguration, configurationOf, countConfigurations, type Network, type Values } from "../network";
import type { ReadModel } from "../read-model";
import { maximisation } from "./maximisation";
import { keyOf } from "./numbers";
import { withBorrowedRows } from "./rare-cases";

/** The share of rows whose made-up value is drawn at random, so that no configuration starts without rows. */
const SHUFFLED = 0.2;

export const isNeverObserved = ({ columns }: PlainRows, variable: number): boolean =>
  !columns[variable]?.some((cell) => !Number.isNaN(cell));

/**
 * Where EM starts: each variable is fitted to the rows that observe it with its parents. If a variable is never
 * observed and starts without any effect, EM could never give it one, so it first gets made-up values that follow one
 * of its children.
 */
export function firstGuess(read: ReadModel, table: PlainRows, seed: number | undefined): Network {
  const { network, declarations } = read;
  const random = seededRandom(seed);
  const { nodes, sizes } = network;
  const rows = new Int32Array(table.count).map((_, row) => row);
  const used = new Set<number>();
  const columns = table.columns.map((column, variable) => {
    if (!isNeverObserved(table, variable)) return column;
    const children = [...nodes.keys()].filter((i) => [...nodes[i].given, ...nodes[i].parents].includes(variable));
    if (children.length === 0 || children.some((child) => hasEffect(network, variable, child))) return column;
    const child = children.find((own) => !used.has(own) && !isNeverObserved(table, own)) ?? children[0];
    used.add(child);
    const guide = table.columns[child] ?? new Float64Array(table.count).fill(Number.NaN);
    const sorted = rows.filter((row) => !Number.isNaN(guide[row])).sort((a, b) => guide[a] - guide[b]);
    const shares = new Float64Array(table.count).map(
      () => (Math.floor(table.count * random.uniform()) + 0.5) / table.count,
    );
    sorted.forEach((row, rank) => {
      if (random.uniform() >= SHUFFLED) shares[row] = (rank + 0.5) / sorted.length;
    });
    const { values, cases } = nodes[variable];
    return shares.map((share) =>
      values
        ? Math.floor(sizes[variable] * share)
        : cases[0].intercept + Math.sqrt(cases[0].variance) * normalQuantile(share),
    );
  });
  return maximisation(network, declarations, withBorrowedRows(read, { ...table, columns }), true);
}

/** Whether the child's distribution depends on this parent. */
function hasEffect({ nodes, sizes }: Network, parent: number, child: number): boolean {
  const { given, cases, table } = nodes[child];
  if (!given.includes(parent)) {
    return cases.some(({ parents }) => parents.some(([other, weight]) => other === parent && weight !== 0));
  }
  const numbersOf = (c: number): string =>
    cases[c] ? keyOf(cases[c]) : table.subarray(c * sizes[child], (c + 1) * sizes[child]).join();
  const values: Values = {};
  for (let c = 0; c < countConfigurations(sizes, given); c++) {
    assignConfiguration(sizes, given, c, values);
    values[parent] = 0;
    if (numbersOf(c) !== numbersOf(configurationOf(sizes, given, values))) return true;
  }
  return false;
}
