import { formatCount, TooCostlyError } from "@liftpgm/core";
import { type Budget, costOf } from "../budget";
import { eliminateInOrder, groundFactor } from "../ground/buckets";
import { eliminationOrder } from "../ground/order";
import { cached } from "../memo";
import { isVariable } from "../model/structure";
import { pendingSteps } from "../tables/evaluate";
import type { Table } from "../tables/table";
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

/** A planned elimination. */
export interface Elimination {
  readonly root: Table;
  /** The counts that it makes, for people. */
  readonly counted: readonly string[];
  /** The cells that it splits into single members because no lifted operator applies. */
  readonly grounded: readonly Cell[];
}

/** A sum up to this size is made without a look at the other operators. */
const SMALL_SUM = 2 ** 16;
/** A plan that counts is compared with one that grounds only above this cost. */
const CHEAP_PLAN = 2 ** 22;
/** Grounding gets this share of the limit on parfactors, which keeps a refusal quick. */
const GROUNDING_SHARE = 1 / 8;

const histogramsOf = ({ cell, types }: Census): number => histogramCount(cell.size, types);

function least<T>(items: readonly T[], measure: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>((best, item) => (best && measure(best) <= measure(item) ? best : item), undefined);
}

/** The origin of the parfactor with the most logical variables. */
function originOf(parfactors: readonly Parfactor[]): number {
  return least(parfactors, ({ logvars, table }) => (table.origin < 0 ? 1 : -logvars.length))?.table.origin ?? -1;
}

function groundSmallestCell(workspace: Workspace, lifted: readonly Parfactor[], budget: Budget): Cell {
  const tangled = lifted.filter(({ logvars }) => logvars.length > 1);
  const cells = (tangled.length > 0 ? tangled : lifted).flatMap(({ logvars }) => logvars);
  const cell = least(cells, ({ size }) => size) as Cell;
  const users = lifted.filter(({ logvars }) => logvars.includes(cell));
  const copies = users.reduce(
    (sum, { logvars }) => sum + cell.size ** logvars.filter((other) => other === cell).length,
    workspace.parfactors.size,
  );
  const activity = `it has no lifted solution, and grounding ${cell.domain}`;
  budget.check(activity, copies, "factors", budget.maxParfactors * GROUNDING_SHARE, originOf(users));
  const singles = Array.from({ length: cell.size }, () => singleOf(cell, true));
  workspace.replace(users, split(users, new Map([[cell, singles]]), budget));
  return cell;
}

function eliminateGround(workspace: Workspace, { budget, keep = [] }: EliminationOptions): Table {
  const numbers = new Map<string, number>();
  const sizes: number[] = [];
  const numberOf = ({ key, variable }: Block): number => cached(numbers, key, () => sizes.push(variable.size) - 1);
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
  const order = sizes.length - kept.length > 1 ? eliminationOrder(sizes, scopes, kept, budget.maxTableSize) : [];
  return eliminateInOrder(sizes, factors, order, kept);
}

/** Applies operators until every parfactor is ground. Each count is noted in `counted`; without that, none is made. */
function plan(parfactors: readonly Parfactor[], options: EliminationOptions, counted?: string[]): Elimination {
  const { budget, maximise = false } = options;
  const workspace = new Workspace(parfactors, ({ logvars }) => logvars.length > 0);
  const grounded: Cell[] = [];
  for (let looked = 0; ; ) {
    const sum = workspace.cheapestSum();
    if (sum && sum.size <= SMALL_SUM) {
      workspace.sumOut(sum);
      continue;
    }
    const lifted = [...workspace.parfactors].filter(({ logvars }) => logvars.length > 0);
    if (lifted.length === 0) return { root: eliminateGround(workspace, options), counted: counted ?? [], grounded };
    looked += lifted.length;
    budget.checkCopies(looked, originOf(lifted));
    const census = counted && least(censusesOf(unitsOf(workspace), maximise), histogramsOf);
    if (sum && !(census && histogramsOf(census) < sum.size)) workspace.sumOut(sum);
    else if (census) {
      const what = `${formatCount(census.cell.size)} members of ${census.cell.domain} by ${formatCount(census.types)} types`;
      counted.push(`${what}: ${formatCount(histogramsOf(census))} histograms`);
      budget.checkTable(`counting ${what}`, histogramsOf(census), originOf(census.links));
      count(workspace, census, maximise);
    } else grounded.push(groundSmallestCell(workspace, lifted, budget));
  }
}

function attempt(make: () => Elimination, budget: Budget): { outcome: Elimination | TooCostlyError; cost: number } {
  try {
    const outcome = make();
    const steps = pendingSteps([outcome.root]);
    budget.checkSteps(steps);
    return { outcome, cost: costOf(steps) };
  } catch (error) {
    if (error instanceof TooCostlyError) return { outcome: error, cost: Infinity };
    throw error;
  }
}

/**
 * Plans to average every variable but the kept ones out of the parfactors' product.
 * @throws {@link TooCostlyError} unless the plan is within the budget.
 */
export function eliminate(parfactors: readonly Parfactor[], options: EliminationOptions): Elimination {
  const counted: string[] = [];
  let best = attempt(() => plan(parfactors, options, counted), options.budget);
  if (counted.length > 0 && best.cost > CHEAP_PLAN) {
    const grounding = attempt(() => plan(parfactors, options), options.budget);
    if (grounding.cost < best.cost) best = grounding;
  }
  if (best.outcome instanceof TooCostlyError) throw best.outcome;
  return best.outcome;
}
