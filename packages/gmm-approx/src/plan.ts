import { formatCount, type PlainRows, type Plan, TooCostlyError } from "@liftpgm/core";
import { divide, groupByPattern } from "./batch/groups";
import type { Mixture } from "./mixture";

/** Some minutes of work. */
const DEFAULT_MAX_COST = 1e13;

/** What the cost of a job depends on, besides its evidence. */
export interface Shape {
  readonly components: number;
  /** The number of variables. */
  readonly size: number;
  readonly epsilon?: number;
}

export function shapeOf({ weights, names }: Mixture, epsilon?: number): Shape {
  return { components: weights.length, size: names.length, epsilon };
}

/** For one query on e observed and q unobserved variables, of whose components at most `kept` have weight. */
export function planOf({ components, size, epsilon }: Shape, e: number, q: number, kept: number = components): Plan {
  const lines = [
    `components: ${formatCount(components)}, of which at most ${formatCount(kept)} are conditioned`,
    `variables: ${formatCount(size)}, of which ${formatCount(e)} are observed and ${formatCount(q)} predicted`,
  ];
  return {
    method: epsilon === undefined ? "exact-mixture" : "pruned-mixture",
    reason:
      epsilon === undefined
        ? "Every component is weighed by the evidence and conditioned on it."
        : `Every component is weighed, and only the heaviest that leave out at most ${epsilon} are conditioned.`,
    groundSize: size,
    liftedSize: e + q,
    cost: components * (e ** 3 / 3 + e * e + 1) + kept * q * (e + 1) ** 2,
    details: [{ title: "Mixture", lines }],
  };
}

/** For a table, whose rows are grouped by their missing cells. */
export function planOfRows(shape: Shape, table: PlainRows, queried: number): Plan {
  const { components, size } = shape;
  const groups = groupByPattern(table);
  const { shared, scattered } = divide(groups, size);
  let cost = scattered.length * 5 * size * size;
  for (const { rows, observedCount: e } of shared) {
    const q = Math.min(queried, size - e);
    cost += e * e * (e + 3 * q) + rows.length * (e * e + 2 * e * q + 1);
  }
  const lines = [
    `components: ${formatCount(components)}`,
    `rows: ${formatCount(table.count)}`,
    `patterns of missing cells: ${formatCount(groups.length)}`,
    `patterns with factors of their own: ${formatCount(shared.length)}`,
    `rows of rare patterns, filled in through the precision matrices: ${formatCount(scattered.length)}`,
  ];
  return { ...planOf(shape, 0, size), cost: components * cost, details: [{ title: "Table", lines }] };
}

export function checkCost({ cost, details }: Plan, maxCost: number = DEFAULT_MAX_COST): void {
  if (cost <= maxCost) return;
  const sizes = details[0].lines.slice(0, 2).join("; ");
  const reason = `the job needs about ${formatCount(cost)} operations, and the limit is ${formatCount(maxCost)} (${sizes})`;
  throw new TooCostlyError(reason, cost, maxCost);
}

/** Groups the rows only if the job might be too costly. */
export function checkCostOfRows(
  shape: Shape,
  table: PlainRows,
  queried: number,
  maxCost: number = DEFAULT_MAX_COST,
): void {
  const mostPerRow = shape.components * 3 * (shape.size + 1) ** 3;
  if (table.count * mostPerRow > maxCost) checkCost(planOfRows(shape, table, queried), maxCost);
}
