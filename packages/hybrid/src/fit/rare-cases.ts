import { isFree, type PlainRows } from "@liftpgm/core";
import type { Network } from "../network";
import type { ReadModel } from "../read-model";
import type { CaseDeclaration } from "../schema";
import { observedStatistics } from "./expectation";
import { keyOf } from "./numbers";
import { regress } from "./regression";
import { Moments, type Statistics } from "./statistics";

/* Cases that have too few rows of their own, in a table with missing cells. */

const ROUNDING = 1e-6;

/** The observed statistics, if each continuous variable had no parents of one sort. */
function statisticsWith(network: Network, table: PlainRows, change: { given: [] } | { parents: [] }): Statistics[] {
  const nodes = network.nodes.map((node) => (node.values ? node : { ...node, ...change }));
  return observedStatistics({ ...network, nodes }, table);
}

/**
 * For the first guess: a case that its rows don't settle borrows those of all its variable's cases. A start that all
 * cases share says nothing of the data's units, yet it would decide which rows EM gives to this one.
 */
export function withBorrowedRows({ network, declarations }: ReadModel, table: PlainRows): Statistics[] {
  const pooled = statisticsWith(network, table, { given: [] });
  return observedStatistics(network, table).map(({ counts, moments }, variable) => {
    const { cases, given, parents } = network.nodes[variable];
    const mayGetRows = given.some((parent) => table.columns[parent]?.some(Number.isNaN) ?? true);
    if (new Set(cases.map(keyOf)).size > 1) return { counts, moments };
    const borrows = (own: Moments, c: number): boolean =>
      own.weight > 0
        ? regress(cases[c], declarations[variable].cases[c], parents, own).equation.variance === 0
        : mayGetRows;
    return { counts, moments: moments.map((own, c) => (borrows(own, c) ? pooled[variable].moments[0] : own)) };
  });
}

/** The fewest rows that leave the case a variance. */
function rowsNeeded({ intercept, variance, parents = {} }: CaseDeclaration): number {
  return isFree(variance) ? 1 + [intercept, ...Object.values(parents)].filter(isFree).length : 0;
}

/**
 * A configuration that no row shows, though others occur, gets only shares of rows that miss a parent. Fitted to those,
 * it would shrink onto one of them. The returned function takes them away until they add up to enough rows.
 */
export function strayRowFilter(
  { network, declarations }: ReadModel,
  table: PlainRows,
): (statistics: readonly Statistics[]) => Statistics[] {
  const needed = statisticsWith(network, table, { parents: [] }).map(({ moments }, variable) => {
    const isShown = moments.some(({ weight }) => weight > 0);
    return moments.map(({ weight }, c) => (isShown && weight === 0 ? rowsNeeded(declarations[variable].cases[c]) : 0));
  });
  return (statistics) =>
    statistics.map(({ counts, moments }, variable) => ({
      counts,
      moments: moments.map((own, c) => (own.weight < needed[variable][c] - ROUNDING ? new Moments([]) : own)),
    }));
}
