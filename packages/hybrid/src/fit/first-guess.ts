import { type PlainRows, seededRandom } from "@liftpgm/core";
import type { Network } from "../network";
import type { ReadModel } from "../read-model";
import { observedStatistics } from "./expectation";
import { maximisation } from "./maximisation";

/** The share of rows whose made-up value is drawn at random, so that no configuration starts without rows. */
const SHUFFLED = 0.2;

export const isNeverObserved = ({ columns }: PlainRows, variable: number): boolean =>
  !columns[variable]?.some((cell) => !Number.isNaN(cell));

/**
 * Where EM starts: each variable is fitted to the rows that observe it with its parents. A discrete variable that is
 * never observed, and whose values all start alike, first gets made-up ones that split the rows by one of its children.
 */
export function firstGuess({ network, declarations }: ReadModel, table: PlainRows, seed: number | undefined): Network {
  const random = seededRandom(seed);
  const rows = new Int32Array(table.count).map((_, row) => row);
  const used = new Set<number>();
  const columns = table.columns.map((column, variable) => {
    const children = [...network.nodes.keys()].filter((child) => network.nodes[child].given.includes(variable));
    const startsAlike = children.length > 0 && children.every((child) => declarations[child].isTemplate);
    if (!startsAlike || !isNeverObserved(table, variable)) return column;
    const child = children.find((own) => !used.has(own) && !isNeverObserved(table, own)) ?? children[0];
    used.add(child);
    const guide = table.columns[child] ?? new Float64Array(table.count).fill(Number.NaN);
    const sorted = rows.filter((row) => !Number.isNaN(guide[row])).sort((a, b) => guide[a] - guide[b]);
    const size = network.sizes[variable];
    const madeUp = new Float64Array(table.count).map(() => Math.floor(size * random.uniform()));
    sorted.forEach((row, rank) => {
      if (random.uniform() >= SHUFFLED) madeUp[row] = Math.floor((size * rank) / sorted.length);
    });
    return madeUp;
  });
  return maximisation(network, declarations, observedStatistics(network, { ...table, columns }, rows), true);
}
