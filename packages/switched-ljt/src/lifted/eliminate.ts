import { formatCount, TooCostlyError } from "@liftpgm/core";
import { type Budget, costOf } from "../budget";
import { eliminateInOrder, groundFactor } from "../ground/buckets";
import { eliminationOrder } from "../ground/order";
import { isVariable } from "../model/structure";
import { pendingSteps } from "../tables/evaluate";
import type { Remark, Table } from "../tables/table";
import { type Census, unitsOf } from "./census";
import { count } from "./count";
import { histogramCount } from "./histograms";
import type { Block, Cell, Parfactor } from "./parfactor";
import { censusesOf } from "./pool";
import { singleOf, split } from "./split";
import { Workspace } from "./workspace";

export interface EliminationOptions {
  readonly budget: Budget;
  /** Ground blocks that are left as the result's axes. */
  readonly keep?: readonly Block[];
  readonly maximise?: boolean;
}

/** A sum up to this size is made without a look at the other operators. */
const SMALL_SUM = 2 ** 16;
/** A plan that counts is compared with one that grounds only above this cost. */
const CHEAP_PLAN = 2 ** 22;

const histogramsOf = ({ cell, types }: Census): number => histogramCount(cell.size, types);

function least<T>(items: readonly T[], measure: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>((best, item) => (best && measure(best) <= measure(item) ? best : item), undefined);
}

/** The origin of the parfactor with the most logical variables. */
function originOf(parfactors: readonly Parfactor[]): number {
  return least(parfactors, ({ logvars, table }) => (table.origin < 0 ? 1 : -logvars.length))?.table.origin ?? -1;
}

function groundSmallestCell(workspace: Workspace, lifted: readonly Parfactor[], budget: Budget): Remark {
  const tangled = lifted.filter(({ logvars }) => logvars.length > 1);
  const cells = (tangled.length > 0 ? tangled : lifted).flatMap(({ logvars }) => logvars);
  const cell = least(cells, ({ size }) => size) as Cell;
  const users = lifted.filter(({ logvars }) => logvars.includes(cell));
  const copies = users.reduce(
    (sum, { logvars }) => sum + cell.size ** logvars.filter((other) => other === cell).length,
    workspace.parfactors.size,
  );
  const activity = `it has no lifted solution, and grounding ${cell.domain}`;
  budget.check(activity, copies, "factors", budget.maxGroundings, originOf(users));
  const singles = Array.from({ length: cell.size }, () => singleOf(cell, true));
  workspace.replace(users, split(users, new Map([[cell, singles]]), budget));
  return { text: `grounds ${formatCount(cell.size)} members of ${cell.domain}`, grounded: cell.domain };
}

function eliminateGround(workspace: Workspace, { budget, keep = [] }: EliminationOptions): Table {
  const numbers = new Map<string, number>();
  const sizes: number[] = [];
  const numberOf = ({ key, variable }: Block): number =>
    numbers.getOrInsertComputed(key, () => sizes.push(variable.size) - 1);
  const kept = keep.map(numberOf);
  for (const { block, parfactors } of workspace.usages.values()) {
    if (parfactors.size > 0 && numberOf(block) >= kept.length && isVariable(block.variable)) workspace.average(block);
  }
  const factors = workspace.result().map(({ atoms, table, power }) =>
    groundFactor(
      sizes,
      atoms.map(({ block }) => numberOf(block)),
      table,
      power,
    ),
  );
  const scopes = factors.map(({ scope }) => scope);
  const goal = { keep: kept, maxTableSize: budget.maxTableSize };
  const order = sizes.length - kept.length > 1 ? eliminationOrder(sizes, scopes, goal) : [];
  return eliminateInOrder(sizes, factors, order, goal);
}

/** Applies operators until every parfactor is ground, noting each count and each grounding in `remarks`. */
function plan(
  parfactors: readonly Parfactor[],
  options: EliminationOptions,
  mayCount: boolean,
  remarks: Remark[],
): Table {
  const { budget, maximise = false } = options;
  const kept = new Set(options.keep?.map(({ key }) => key));
  const workspace = new Workspace(
    parfactors,
    ({ key }) => !kept.has(key),
    ({ logvars }) => logvars.length > 0,
  );
  for (let looked = 0; ;) {
    const sum = workspace.cheapestSum();
    if (sum && sum.size <= SMALL_SUM) {
      workspace.sumOut(sum);
      continue;
    }
    const lifted = [...workspace.parfactors].filter(({ logvars }) => logvars.length > 0);
    if (lifted.length === 0) return eliminateGround(workspace, options);
    looked += lifted.length;
    budget.check("choosing the operators", looked, "looks at a parfactor", budget.maxParfactors, originOf(lifted));
    const census = mayCount ? least(censusesOf(unitsOf(workspace), maximise), histogramsOf) : undefined;
    if (sum && !(census && histogramsOf(census) < sum.size)) workspace.sumOut(sum);
    else if (census) {
      const { cell, types, units } = census;
      const what = `${formatCount(cell.size)} members of ${cell.domain} by ${formatCount(types)} types`;
      const pooled = units.length > 1 ? `, for ${formatCount(units.length)} cells at once` : "";
      remarks.push({ text: `counts ${what}: ${formatCount(histogramsOf(census))} histograms${pooled}` });
      budget.checkTable(`counting ${what}`, histogramsOf(census), originOf(units[0].parfactors));
      count(workspace, census, maximise);
    } else remarks.push(groundSmallestCell(workspace, lifted, budget));
  }
}

interface Attempt {
  readonly outcome: Table | TooCostlyError;
  readonly cost: number;
  readonly remarks: readonly Remark[];
}

function attempt(parfactors: readonly Parfactor[], options: EliminationOptions, mayCount: boolean): Attempt {
  const remarks: Remark[] = [];
  try {
    const root = plan(parfactors, options, mayCount, remarks);
    root.remarks = remarks;
    const steps = pendingSteps([root]);
    options.budget.checkSteps(steps);
    return { outcome: root, cost: costOf(steps), remarks };
  } catch (error) {
    if (error instanceof TooCostlyError) return { outcome: error, cost: Infinity, remarks };
    throw error;
  }
}

/** As {@link eliminate}, but it returns its refusal. */
export function tryToEliminate(parfactors: readonly Parfactor[], options: EliminationOptions): Table | TooCostlyError {
  const counting = attempt(parfactors, options, true);
  if (counting.cost <= CHEAP_PLAN || counting.remarks.every(({ grounded }) => grounded)) return counting.outcome;
  const grounding = attempt(parfactors, options, false);
  return (grounding.cost < counting.cost ? grounding : counting).outcome;
}

/**
 * Plans to average every variable but the kept ones out of the parfactors' product. Returns the table over those.
 * @throws {@link TooCostlyError} unless the plan is within the budget.
 */
export function eliminate(parfactors: readonly Parfactor[], options: EliminationOptions): Table {
  const outcome = tryToEliminate(parfactors, options);
  if (outcome instanceof TooCostlyError) throw outcome;
  return outcome;
}
