import { formatCount, listNames, TooCostlyError } from "@liftpgm/core";
import type { Block } from "./block";
import type { Elimination } from "./elimination";
import type { Group, Structure } from "./structure";

/** Some seconds of work. */
export const DEFAULT_MAX_COST = 1e10;
/** Entries in the largest table over discrete variables. */
const LARGEST_TABLE = 2 ** 24;

export const namesOf = ({ network }: Structure, variables: readonly number[]): string =>
  listNames(variables.map((variable) => network.nodes[variable].name));

export function tooManyConfigurations(structure: Structure, block: Block, limit: number): TooCostlyError {
  const { members, switches, configurations, costEach } = block;
  const cost = configurations * costEach;
  const cause =
    configurations > 1
      ? `depend together on ${formatCount(configurations)} configurations of ${namesOf(structure, switches)}`
      : "form one Gaussian";
  const advice = configurations > 1 ? "observe some of those, or allow an error with epsilon" : "observe some of them";
  return new TooCostlyError(
    `${namesOf(structure, members)} ${cause}, which takes about ${formatCount(cost)} operations, ` +
      `and the limit is ${formatCount(limit)}; ${advice}`,
    cost,
    limit,
  );
}

/** What planning takes for each table of an elimination, counted as operations. */
const PLANNING_PER_TABLE = 10_000;

/** A covariance takes an elimination for each pair of groups that have discrete parents. */
export function checkPairs(structure: Structure, groups: readonly Group[], limit: number): void {
  const switching = groups.filter(({ block }) => block.switches.length > 0).length;
  const cost = ((switching * (switching - 1)) / 2) * structure.network.nodes.length * PLANNING_PER_TABLE;
  if (cost <= limit) return;
  throw new TooCostlyError(
    `the covariance of ${formatCount(switching)} terms with discrete parents of their own takes about ` +
      `${formatCount(cost)} operations, and the limit is ${formatCount(limit)}; query fewer together, or sample them`,
    cost,
    limit,
  );
}

export function isAffordable({ plan }: Elimination, limit: number): boolean {
  return plan.cost <= limit && plan.largestTable <= LARGEST_TABLE;
}

export function checkElimination(elimination: Elimination, limit: number): void {
  if (isAffordable(elimination, limit)) return;
  const { cost, largestTable } = elimination.plan;
  throw new TooCostlyError(
    `summing out the discrete variables takes at least ${formatCount(cost)} operations and a table of ` +
      `${formatCount(largestTable)} entries, and the limits are ${formatCount(limit)} and ${formatCount(LARGEST_TABLE)}; ` +
      "observe some that many others depend on, or query fewer together",
    cost,
    limit,
  );
}
