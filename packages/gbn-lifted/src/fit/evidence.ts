import type { Population } from "@liftpgm/core";
import { checkAffordable } from "../inference/plan";
import { Solution } from "../inference/solution";
import { HIDDEN, OBSERVED } from "../lifting/graph";
import { Projections } from "../lifting/projection";
import { type Strategy, structureOf } from "../lifting/structure";
import { checkCost } from "../limits";
import type { Network, Variable } from "../model/network";
import { GroupedSample } from "./groups/sample";
import { groupedTable } from "./groups/table";
import type { Sample } from "./sample";
import { StratumSample } from "./stratum-sample";

/** The evidence, read for the last time: evaluations work on its summaries. */
export interface FitEvidence {
  readonly samples: readonly Sample[];
  /** The random variables that have no evidence. */
  readonly hidden: ReadonlySet<Variable>;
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
  const table = strategy.shareCells === undefined ? groupedTable(network, population, hidden) : undefined;
  if (table) {
    const samples = [new GroupedSample(table, network.parameters)];
    return { samples, hidden, mayBeConfounded: false, checkDetermined: () => undefined };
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
  const hasObservedParent = network.variables.some(({ links }) =>
    links.some(({ parent }) => parent.kind === "random" && !hidden.has(parent)),
  );
  return {
    samples,
    hidden,
    mayBeConfounded: hasObservedParent && states.includes(HIDDEN) && parents.some((node) => states[node] === OBSERVED),
    checkDetermined(values: Float64Array): void {
      if (samples.some(({ conditioning }) => conditioning.dependentRows.length > 0))
        new Solution(structure, values, strategy.maxCost);
    },
  };
}
