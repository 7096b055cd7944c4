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
import type { Strategy } from "../lifting/structure";
import { compile } from "../model/compile";
import type { Network } from "../model/network";
import type { Parameter } from "../model/parameters";
import type { GaussianNetworkModel } from "../model/schema";
import { dot } from "../system/vectors";
import { isAddedConstant, removeConstant, withEachConstant } from "./constants";
import { freeLoadings } from "./coordinates";
import { summariseEvidence } from "./evidence";
import { observedInformation } from "./observed-information";
import { Profile } from "./profile";
import { search } from "./search";
import { uncertaintiesOf } from "./uncertainty";

/** Noise below this share of the values is their rounding. */
const ROUNDING = 1e-14;

/** The free variances of observed variables that have sunk to the rounding of their data. */
function exactlyFitted({ variables, parameters }: Network, population: Population, values: Float64Array): Parameter[] {
  return variables.flatMap(({ kind, name, variance }) => {
    const data = population.observations.get(name)?.values;
    if (kind !== "random" || !data?.length || !parameters.all[variance].isFree || values[variance] === 0) return [];
    const meanSquare = dot(data, data) / data.length;
    return values[variance] < ROUNDING ** 2 * meanSquare ? [parameters.all[variance]] : [];
  });
}

function exactFitWarning({ name }: Parameter): string {
  return `The model fits the data exactly, so the likelihood grows without bound as ${name} shrinks; write a plain number for it.`;
}

/** Estimates the model's free numbers by maximum likelihood, or by restricted maximum likelihood. */
export async function fitNetwork(
  given: GaussianNetworkModel,
  population: Population,
  options: FitOptions,
  strategy: Strategy,
): Promise<FitResult<GaussianNetworkModel>> {
  const template = withEachConstant(given, compile(given), population);
  const network = compile(template);
  const { samples, hidden, start, mayBeConfounded, checkDetermined } = summariseEvidence(network, population, strategy);
  if (samples.every(({ residuals }) => residuals.length === 0))
    throw new EvidenceError("there is nothing to fit to: no variable is observed");
  const profile = new Profile(network, hidden, samples, options.reml ?? false);

  const found = await search(profile, start, freeLoadings(network, hidden, profile.searched), options);
  const { value, values, regression } = found.point;
  const checkpoint = fitCheckpoint({ signal: options.signal });
  const pause = (): Promise<void> => checkpoint({ iteration: found.iterations, logLikelihood: value });
  const hasWeights = profile.searched.some(({ role }) => role !== "variance");
  const observed = mayBeConfounded && hasWeights ? await observedInformation(profile, found, pause) : undefined;
  const { standardErrors, unidentified, rank } = uncertaintiesOf(profile, found, observed);
  const observations = samples.reduce((sum, sample) => sum + sample.observations, 0);
  checkDetermined(values);

  const vanished = exactlyFitted(network, population, values);

  const { free } = network.parameters;
  const model = withValues(
    template,
    free,
    free.map(({ slot }) => values[slot]),
  );
  // A member without data gets no constant, as a later query would take the starting value for an estimate.
  const unused = new Set(
    profile.linear.filter(({ path }, j) => regression.lengths[j] === 0 && isAddedConstant(given, path)),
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
    converged: found.converged && vanished.length === 0,
    iterations: found.iterations,
    estimates,
    ...informationCriteria(value, rank, observations),
    warnings:
      vanished.length > 0
        ? vanished.map(exactFitWarning)
        : fitWarnings(
            found.unsettled.map((k) => profile.searched[k]),
            unidentified.filter(([first]) => !unused.has(first)),
          ),
  };
}
