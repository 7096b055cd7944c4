import { EvidenceError, ImpossibleEvidenceError, isFree, LOG_TWO_PI } from "@liftpgm/core";
import { describeCase, type Network } from "../network";
import type { Declaration, Entry } from "../read-model";
import { meanSquaredError, regress } from "./regression";
import type { Statistics } from "./statistics";

/** Less weight than this in a configuration counts as no rows. */
export const NO_ROWS = 1e-12;

/**
 * The network whose free numbers make the statistics most likely. Configurations without rows keep theirs.
 * @param isFirstGuess Whether to keep a case that its rows fit exactly, or else to refuse it.
 */
export function maximisation(
  network: Network,
  declarations: readonly Declaration[],
  statistics: readonly Statistics[],
  isFirstGuess: boolean,
): Network {
  const nodes = network.nodes.map((node, variable) => {
    const { counts, moments } = statistics[variable];
    const declared = declarations[variable];
    // A probability that starts at 0 would stay there.
    const padded = isFirstGuess ? counts.map((count, i) => count + node.table[i]) : counts;
    const cases = node.cases.map((old, c) => {
      if (moments[c].weight < NO_ROWS) return old;
      const { equation } = regress(old, declared.cases[c], node.parents, moments[c]);
      if (equation.variance > 0 || !isFree(declared.cases[c].variance)) return equation;
      if (isFirstGuess) return old;
      throw new EvidenceError(
        `${describeCase(network, variable, c)} fits its rows exactly (about ${Math.round(moments[c].weight)} of them), ` +
          "so its variance collapses to 0 and the likelihood has no maximum; give that variance a number, or merge the case",
      );
    });
    return { ...node, cases, table: bestTable(node.table, declared.table, padded, network.sizes[variable]) };
  });
  return { ...network, nodes };
}

/** In each row of the table, the free entries share what the others leave, in proportion to their counts. */
function bestTable(old: Float64Array, declared: readonly Entry[], counts: Float64Array, size: number): Float64Array {
  const table = old.slice();
  for (let start = 0; start < table.length; start += size) {
    const { free, mass, count } = freeEntries(old, declared, counts, start, size);
    if (count >= NO_ROWS) for (const at of free) table[at] = (mass * counts[at]) / count;
  }
  return table;
}

/** The free entries in the table's row from `start` on, with their total probability and count. */
export function freeEntries(
  table: Float64Array,
  declared: readonly Entry[],
  counts: Float64Array,
  start: number,
  size: number,
): { free: number[]; mass: number; count: number } {
  const row = Array.from({ length: size }, (_, value) => start + value);
  const free = row.filter((at) => isFree(declared[at]));
  return {
    free,
    mass: row.reduce((rest, at) => (isFree(declared[at]) ? rest : rest - table[at]), 1),
    count: free.reduce((sum, at) => sum + counts[at], 0),
  };
}

/** The log-likelihood of rows that needed no inference, from their statistics. */
export function logLikelihoodOf(network: Network, statistics: readonly Statistics[]): number {
  let total = 0;
  network.nodes.forEach(({ table, cases, parents, values }, variable) => {
    const size = network.sizes[variable];
    const refuse = (c: number, what: string): never => {
      throw new ImpossibleEvidenceError(`the rows are impossible: ${describeCase(network, variable, c)} ${what}`);
    };
    statistics[variable].counts.forEach((count, at) => {
      if (count === 0) return;
      if (table[at] === 0) refuse(Math.floor(at / size), `is ${values?.[at % size]} in some, which has probability 0`);
      total += count * Math.log(table[at]);
    });
    statistics[variable].moments.forEach((moments, c) => {
      if (moments.weight === 0) return;
      const { variance } = cases[c];
      const error = meanSquaredError(cases[c], parents, moments);
      if (variance > 0) total -= (moments.weight * (LOG_TWO_PI + Math.log(variance) + error / variance)) / 2;
      else if (error > 0) refuse(c, "has variance 0, but doesn't follow its equation");
    });
  });
  return total;
}
