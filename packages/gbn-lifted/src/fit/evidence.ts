import type { Population } from "@liftpgm/core";
import { checkAffordable } from "../inference/plan";
import { Solution } from "../inference/solution";
import { HIDDEN, OBSERVED } from "../lifting/graph";
import { Projections } from "../lifting/projection";
import { type Strategy, structureOf } from "../lifting/structure";
import { checkCost } from "../limits";
import type { Network, Variable } from "../model/network";
import { backfitVariances, suitsBackfitting } from "./backfitting";
import { GroupedSample } from "./groups/sample";
import { groupedTable } from "./groups/table";
import type { Sample } from "./sample";
import { StratumSample } from "./stratum-sample";

/** The evidence, read for the last time: evaluations work on its summaries. */
export interface FitEvidence {
  readonly samples: readonly Sample[];
  /** The random variables that have no evidence. */
  readonly hidden: ReadonlySet<Variable>;
  /** By slot, where the search begins. */
  readonly start: Float64Array;
  /** Whether an observed parent and its child can share a hidden cause. */
  readonly mayBeConfounded: boolean;
  /** Evidence that other evidence determines is left out of the likelihood. This refuses it if it disagrees. */
  checkDetermined(values: Float64Array): void;
}

export function summariseEvidence(network: Network, population: Population, strategy: Strategy): FitEvidence {
  const hidden = new Set(
    network.variables.filter(({ kind, name }) => {
      const given = population.observations.get(name);
      return kind === "random" && !given?.values.length && !given?.defaults.length;
    }),
  );
  // At a variance of 0 the data may have no density, and the weights on it have no slope.
  const start = Float64Array.from(network.parameters.all, (own) =>
    own.isFree && own.role === "variance" && own.start === 0 ? 1 : own.start,
  );
  const table = strategy.shareCells === undefined ? groupedTable(network, population, hidden) : undefined;
  if (table) {
    const samples = [new GroupedSample(table, network.parameters)];
    return { samples, hidden, start, mayBeConfounded: false, checkDetermined: () => undefined };
  }

  const structure = structureOf(network, population, strategy);
  checkAffordable(structure, strategy.maxCost);
  const linear = network.parameters.free.filter(({ role }) => role === "linear");
  checkCost(
    structure.cost + linear.length * structure.strata[0].system.solveCost,
    strategy.maxCost,
    "too many constants are free; give a fixed variable a variance instead",
  );
  const projections = new Projections(structure.lifting);
  const samples = structure.strata.map(({ stratum, system }) => new StratumSample(stratum, system, projections));
  const { states, parents } = structure.graph;
  const isCostly = samples.length === 1 && suitsBackfitting(samples[0]);
  return {
    samples,
    hidden,
    start: isCostly ? backfitVariances(samples[0], network.parameters, start) : start,
    mayBeConfounded: states.includes(HIDDEN) && parents.some((node) => states[node] === OBSERVED),
    checkDetermined(values: Float64Array): void {
      if (samples.some(({ conditioning }) => conditioning.dependentRows.length > 0))
        new Solution(structure, values, strategy.maxCost);
    },
  };
}
