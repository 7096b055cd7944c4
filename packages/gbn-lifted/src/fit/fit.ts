import {
  EvidenceError,
  type FitOptions,
  type FitResult,
  fitCheckpoint,
  fitWarnings,
  freeParameters,
  informationCriteria,
  type Population,
  withValues,
} from "@liftpgm/core";
import { checkAffordable } from "../inference/plan";
import { Solution } from "../inference/solution";
import { type Strategy, structureOf } from "../lifting/structure";
import { checkCost } from "../limits";
import { compile } from "../model/compile";
import type { GaussianNetworkModel } from "../model/schema";
import { isAddedConstant, removeConstant, withEachConstant } from "./constants";
import { freeLoadings } from "./coordinates";
import { needsObservedInformation, observedInformation } from "./observed-information";
import { Profile } from "./profile";
import { search } from "./search";
import { uncertaintiesOf } from "./uncertainty";

/** Estimates the model's free numbers by maximum likelihood, or by restricted maximum likelihood. */
export async function fitNetwork(
  given: GaussianNetworkModel,
  population: Population,
  options: FitOptions,
  strategy: Strategy,
): Promise<FitResult<GaussianNetworkModel>> {
  const template = withEachConstant(given, compile(given), population);
  const network = compile(template);
  const structure = structureOf(network, population, strategy);
  checkAffordable(structure, strategy.maxCost);
  if (structure.strata[0].system.height === 0)
    throw new EvidenceError("there is nothing to fit to: no variable is observed");
  const profile = new Profile(structure, options.reml ?? false);
  const perSolve = structure.strata[0].system.solveCost;
  checkCost(
    structure.cost + profile.linear.length * perSolve,
    strategy.maxCost,
    "too many constants are free; give a fixed variable a variance instead",
  );

  const found = await search(profile, freeLoadings(structure.lifting, profile.searched), options);
  const { value, values, regression } = found.point;
  const checkpoint = fitCheckpoint({ signal: options.signal });
  const pause = (): Promise<void> => checkpoint({ iteration: found.iterations, logLikelihood: value });
  const observed = needsObservedInformation(profile) ? await observedInformation(profile, found, pause) : undefined;
  const { standardErrors, unidentified, rank } = uncertaintiesOf(profile, found, observed);
  const observations = profile.samples.reduce(
    (sum, { multiplicity, conditioning }) => sum + multiplicity * conditioning.rank,
    0,
  );
  // Evidence that other evidence determines is left out of the likelihood, so a posterior has to check it.
  if (profile.samples.some(({ conditioning }) => conditioning.dependentRows.length > 0))
    new Solution(structure, values, strategy.maxCost);

  const { free } = network.parameters;
  const model = withValues(
    template,
    free,
    free.map(({ slot }) => values[slot]),
  );
  // A member without data gets no constant, as a later query would take the starting value for an estimate.
  const unused = new Set(
    profile.linear.filter(({ path }, j) => regression.information.get(j, j) === 0 && isAddedConstant(given, path)),
  );
  for (const { path } of unused) removeConstant(model, path);
  const written = new Map(freeParameters(template).map(({ name }, place) => [name, place]));
  const estimates = free
    .filter((parameter) => !unused.has(parameter))
    .sort((a, b) => (written.get(a.name) as number) - (written.get(b.name) as number))
    .map((parameter) => ({
      name: parameter.name,
      value: values[parameter.slot],
      standardError: standardErrors.get(parameter) ?? null,
    }));
  return {
    model,
    logLikelihood: value,
    converged: found.converged,
    iterations: found.iterations,
    estimates,
    ...informationCriteria(value, rank, observations),
    warnings: fitWarnings(
      found.unsettled.map((k) => profile.searched[k]),
      unidentified.filter(([first]) => !unused.has(first)),
    ),
  };
}
