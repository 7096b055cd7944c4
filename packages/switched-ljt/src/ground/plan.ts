import type { Random } from "@liftpgm/core";
import { costOf, largestOf } from "../budget";
import { once } from "../memo";
import { evaluate, pendingSteps } from "../tables/evaluate";
import { productOf } from "../tables/indexing";
import { drawValues, expectedCounts, normalised } from "../tables/passes";
import { probe, Table } from "../tables/table";
import { ZERO } from "../tables/wide";
import { eliminateInOrder, groundFactor } from "./buckets";
import { eliminationOrder } from "./order";

/** A table per scope, the last variable fastest, with finite entries or -Infinity. They are left unchanged. */
export type LogTables = readonly ArrayLike<number>[];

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
   */
  run(logTables: LogTables): Float64Array;
  /**
   * Every variable's distribution, for about twice the cost of a run, and the log of the sum over all variables.
   * Where that is -Infinity, the distributions are all 0.
   */
  marginals(logTables: LogTables): { readonly logTotal: number; readonly marginals: Float64Array[] };
  /** Each variable's value in `count` joint draws. Some world must have weight. */
  draw(logTables: LogTables, count: number, random: Random): Int32Array[];
}

/** Planning gives up at a table that no typed array could hold. */
const HOPELESS = 2 ** 32;

/**
 * Plans to sum all variables but `keep` out of a product of factors. Makes no table, so look at the cost before a run.
 * @param sizes How many values each variable has. A run doesn't sum over one that is in no scope.
 * @param scopes Each factor's variables.
 */
export function planElimination(
  sizes: readonly number[],
  scopes: readonly (readonly number[])[],
  keep: readonly number[] = [],
): EliminationPlan {
  const goal = { keep, maxTableSize: HOPELESS };
  const order = eliminationOrder(sizes, scopes, goal);
  const factors = scopes.map((scope) =>
    groundFactor(sizes, scope, new Table(productOf(scope.map((variable) => sizes[variable])))),
  );
  const steps = pendingSteps([eliminateInOrder(sizes, factors, order, goal)]);
  const runOn = (own: readonly Table[], logTables: LogTables): Table => {
    factors.forEach(({ table }, i) => {
      table.fill(new Float64Array(logTables[i]), ZERO);
    });
    evaluate(own);
    return own[own.length - 1];
  };
  const probes = sizes.map(probe);
  const probedSteps = once(() => {
    const marks = probes.map((table, variable) => groundFactor(sizes, [variable], table));
    const ordered = new Set(order);
    const rest = sizes.map((_, variable) => variable).filter((variable) => !ordered.has(variable));
    return pendingSteps([eliminateInOrder(sizes, [...factors, ...marks], [...order, ...rest])]);
  });
  const logsOf = ({ logs, offset }: Table): Float64Array => logs.map((log) => log + offset[1] + offset[0]);
  return {
    order,
    cost: costOf(steps),
    largestTable: largestOf(steps)?.extent ?? 0,
    run: (logTables) => logsOf(runOn(steps, logTables)),
    marginals(logTables) {
      const root = runOn(probedSteps(), logTables);
      const [logTotal] = logsOf(root);
      const counts = expectedCounts(root);
      const marginals = probes.map((table) => counts.get(table) as Float64Array);
      return { logTotal, marginals: logTotal > -Infinity ? marginals.map(normalised) : marginals };
    },
    draw(logTables, count, random) {
      const drawn = drawValues(runOn(probedSteps(), logTables), count, random);
      return probes.map((table) => drawn.get(table) as Int32Array);
    },
  };
}
