import { stridesOf } from "../tables/indexing";
import { type Operand, sumProduct } from "../tables/product";
import type { Table } from "../tables/table";
import type { Goal } from "./order";

/** A table over numbered variables. */
export interface GroundFactor extends Operand {
  /** The variable of each stride. */
  readonly scope: readonly number[];
}

export function groundFactor(
  sizes: readonly number[],
  scope: readonly number[],
  table: Table,
  power = 1,
): GroundFactor {
  return { table, strides: stridesOf(scope.map((variable) => sizes[variable])), power, start: 0, scope };
}

/**
 * Plans to sum the variables out of the factors' product in this order, and any others but `keep` in one last step.
 * Returns the table over `keep`, not yet evaluated. A variable in no factor is not summed. Planning ends at a table
 * above `maxTableSize`, and returns that one for the caller to refuse.
 */
export function eliminateInOrder(
  sizes: readonly number[],
  factors: readonly GroundFactor[],
  order: readonly number[],
  { keep = [], maxTableSize = Infinity }: Goal = {},
): Table {
  const last = order.length;
  const turnOf = sizes.map(() => last);
  order.forEach((variable, turn) => {
    turnOf[variable] = turn;
  });
  const buckets: GroundFactor[][] = [];
  for (let turn = 0; turn <= last; turn++) buckets.push([]);
  const file = (factor: GroundFactor): void => {
    let first = last;
    for (const variable of factor.scope) first = Math.min(first, turnOf[variable]);
    buckets[first].push(factor);
  };
  factors.forEach(file);
  for (let turn = 0; turn < last; turn++) {
    if (buckets[turn].length === 0) continue;
    const scope = variablesOf(buckets[turn], [order[turn]]);
    const table = multiply(sizes, buckets[turn], [...scope, order[turn]], 1);
    if (table.size > maxTableSize) return table;
    file(groundFactor(sizes, scope, table));
  }
  const rest = variablesOf(buckets[last], keep);
  return multiply(sizes, buckets[last], [...keep, ...rest], rest.length);
}

function variablesOf(factors: readonly GroundFactor[], except: readonly number[]): number[] {
  const variables = new Set(except);
  for (const { scope } of factors) for (const variable of scope) variables.add(variable);
  return [...variables].slice(except.length);
}

function multiply(
  sizes: readonly number[],
  factors: readonly GroundFactor[],
  axes: readonly number[],
  summed: number,
): Table {
  const operands = factors.map(({ table, strides, power, start, scope }): Operand => {
    const along = axes.map(() => 0);
    for (let own = 0; own < scope.length; own++) along[axes.indexOf(scope[own])] += strides[own];
    return { table, strides: along, power, start };
  });
  return sumProduct(
    axes.map((variable) => sizes[variable]),
    operands,
    summed,
  );
}
