import {
  EvidenceError,
  type FitOptions,
  type FitResult,
  informationCriteria,
  isFree,
  ModelError,
  type PlainRows,
  valuesOfRow,
} from "@liftpgm/core";
import { internals } from "@liftpgm/gmm-approx";
import { DEFAULT_MAX_COST } from "../cost";
import { Inference } from "../inference";
import type { Network } from "../network";
import type { ReadModel } from "../read-model";
import type { HybridNetworkModel } from "../schema";
import { structuresFor } from "../structure";
import { addExpected, observedStatistics, splitRows } from "./expectation";
import { firstGuess, isNeverObserved } from "./first-guess";
import { logLikelihoodOf, maximisation } from "./maximisation";
import { numbersOf, withNumbers } from "./numbers";
import { strayRowFilter } from "./rare-cases";
import { report } from "./report";
import { newStatistics, type Statistics } from "./statistics";

export async function fitNetwork(
  read: ReadModel,
  table: PlainRows,
  options: FitOptions,
): Promise<FitResult<HybridNetworkModel>> {
  const em = internals.emOptions(options);
  const { maxCost = DEFAULT_MAX_COST } = options;
  checkStarts(read);
  const { settled, open, count } = splitRows(read.network, table);
  if (count === 0) throw new EvidenceError("no row has a value, so there is nothing to fit to");
  const observed = observedStatistics(read.network, table, settled);
  const isComplete = open.size === 0;
  const withoutStrayRows = isComplete ? undefined : strayRowFilter(read, table);
  const expectation = (network: Network): { statistics: Statistics[]; logLikelihood: number } => {
    const statistics = newStatistics(network, observed);
    const structureOf = structuresFor(network, maxCost);
    let logLikelihood = logLikelihoodOf(network, observed);
    for (const [row, copies] of open) {
      const values = valuesOfRow(table, row);
      const inference = new Inference(structureOf(values), values, {
        epsilon: undefined,
        maxCost,
        place: table.placeOf(row),
      });
      addExpected(statistics, inference, copies);
      logLikelihood += copies * inference.logLikelihood;
    }
    return { statistics: withoutStrayRows?.(statistics) ?? statistics, logLikelihood };
  };

  const maximise = (network: Network, statistics: readonly Statistics[]): Network =>
    maximisation(network, read.declarations, statistics, false);
  const steps: internals.EmSteps<Network, Statistics[]> = {
    rows: count,
    expect: expectation,
    maximise: (network, statistics) => ({ model: maximise(network, statistics), isPartial: false }),
    numbersOf,
    withNumbers,
  };

  const start = isComplete ? maximise(read.network, observed) : firstGuess(read, table, options.seed);
  const outcome = isComplete
    ? { model: start, ...expectation(start), converged: true, iterations: 0 }
    : await internals.iterate(start, steps, em);
  const { model: network, logLikelihood, statistics, converged, iterations } = outcome;
  const { model, estimates, parameters, warnings } = report(read, network, statistics, isComplete);
  const unseen = network.nodes.filter((_, variable) => !isComplete && isNeverObserved(table, variable));
  return {
    model,
    logLikelihood,
    converged,
    iterations,
    estimates,
    ...informationCriteria(logLikelihood, parameters, count),
    warnings: [
      ...unseen.map(({ name }) => `No row has a value of ${name}, so other starting values may give other estimates.`),
      ...warnings,
      ...(converged ? [] : [internals.unsettled(iterations)]),
    ],
  };
}

/** EM can't move a variance away from 0. */
function checkStarts({ declarations }: ReadModel): void {
  for (const { key, cases, isTemplate } of declarations) {
    const c = cases.findIndex(({ variance }) => isFree(variance) && variance.fit === 0);
    const path = ["variables", key, "cases", isTemplate ? "each" : c, "variance"];
    if (c >= 0) throw new ModelError("must start above 0", { path });
  }
}
