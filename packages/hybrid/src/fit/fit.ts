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
import { report } from "./report";
import { newStatistics, type Statistics } from "./statistics";

export async function fitNetwork(
  read: ReadModel,
  table: PlainRows,
  options: FitOptions,
): Promise<FitResult<HybridNetworkModel>> {
  const { tolerance, maxIterations, checkpoint } = internals.emOptions(options);
  const { maxCost = DEFAULT_MAX_COST } = options;
  checkStarts(read);
  const { settled, open, count } = splitRows(read.network, table);
  if (count === 0) throw new EvidenceError("no row has a value, so there is nothing to fit to");
  const observed = observedStatistics(read.network, table, settled);
  const expectation = (network: Network): { statistics: Statistics[]; logLikelihood: number } => {
    const statistics = newStatistics(network, observed);
    const structureOf = structuresFor(network, maxCost);
    let logLikelihood = logLikelihoodOf(network, observed);
    for (const row of open) {
      const values = valuesOfRow(table, row);
      const inference = new Inference(structureOf(values), values, {
        epsilon: undefined,
        maxCost,
        place: table.placeOf(row),
      });
      addExpected(statistics, inference);
      logLikelihood += inference.logLikelihood;
    }
    return { statistics, logLikelihood };
  };

  let converged = open.length === 0;
  let network = converged
    ? maximisation(read.network, read.declarations, observed, false)
    : firstGuess(read, table, options.seed);
  let expected = expectation(network);
  let iterations = 0;
  while (!converged && iterations < maxIterations) {
    const before = expected.logLikelihood;
    network = maximisation(network, read.declarations, expected.statistics, false);
    expected = expectation(network);
    converged = expected.logLikelihood - before < tolerance * count;
    await checkpoint({ iteration: ++iterations, logLikelihood: expected.logLikelihood });
  }

  const { logLikelihood, statistics } = expected;
  const { model, estimates, parameters, warnings } = report(read, network, statistics, open.length === 0);
  const unseen = network.nodes.filter((_, variable) => open.length > 0 && isNeverObserved(table, variable));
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
