import { evaluate, pendingSteps } from "../tables/evaluate";
import { productOf } from "../tables/indexing";
import { Table } from "../tables/table";
import { ZERO } from "../tables/wide";
import { eliminateInOrder, groundFactor } from "./buckets";
import { eliminationOrder } from "./order";

/** Variable elimination for one shape of problem, to be run on any number of tables. */
export interface EliminationPlan {
  /** The variables in the order in which they are summed out. */
  readonly order: readonly number[];
  /** Arithmetic operations of one run. */
  readonly cost: number;
  /** Entries of the largest table that a run makes. */
  readonly largestTable: number;
  /**
   * Returns the log of the summed product for each joint value of the kept variables, the last one fastest. It is not
   * normalised, and never NaN.
   * @param logTables A table per scope, the last variable fastest, with finite entries or -Infinity. Left unchanged.
   */
  run(logTables: readonly ArrayLike<number>[]): Float64Array;
}

/** Planning gives up at a table that no typed array could hold. */
const HOPELESS = 2 ** 32;

/**
 * Plans to sum all variables but `keep` out of a product of factors. Makes no table, so look at the cost before a run.
 * @param sizes How many values each variable has. One that is in no scope is not summed over.
 * @param scopes Each factor's variables.
 */
export function planElimination(
  sizes: readonly number[],
  scopes: readonly (readonly number[])[],
  keep: readonly number[] = [],
): EliminationPlan {
  const order = eliminationOrder(sizes, scopes, keep, HOPELESS);
  const factors = scopes.map((scope) =>
    groundFactor(sizes, scope, new Table(productOf(scope.map((variable) => sizes[variable])))),
  );
  const root = eliminateInOrder(sizes, factors, order, keep);
  const steps = pendingSteps([root]);
  return {
    order,
    cost: steps.reduce((cost, step) => cost + step.cost, 0),
    largestTable: steps.reduce((most, step) => Math.max(most, step.recipe?.jointSize ?? 0), 0),
    run(logTables) {
      factors.forEach(({ table }, i) => {
        table.fill(new Float64Array(logTables[i]), ZERO);
      });
      evaluate(steps);
      const [high, low] = root.offset;
      return (root.values as Float64Array).map((log) => log + low + high);
    },
  };
}
