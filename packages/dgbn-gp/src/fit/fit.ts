import {
  checkFitOptions,
  EvidenceError,
  type FitOptions,
  type FitResult,
  type FreeParameter,
  fitCheckpoint,
  fitWarnings,
  freeParameters,
  informationCriteria,
  LiftpgmError,
  withValues,
} from "@liftpgm/core";
import { uncertainty } from "@liftpgm/linalg-kronecker";
import type { Timeline } from "../evidence/timeline";
import { Inference } from "../inference";
import type { Prior } from "../model/prior";
import { DEFAULT_MAX_COST } from "../plan";
import { climb, roleOf, type Surface } from "./coordinates";
import { inUnitsOfData, withoutZeros } from "./start";

/** Noise below this share of the values is their rounding. */
const ROUNDING = 1e-14;
const EXACT_FIT =
  "The model fits the data exactly, so the likelihood grows without bound as the variances shrink; write a plain number for the noise.";

/** Whether the free variances have sunk to the rounding of the data. */
function isExactFit(variances: Float64Array, { events }: Timeline): boolean {
  const largest = events.values.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);
  const deviation = Math.sqrt(Math.max(0, ...variances));
  return deviation > 0 && deviation < ROUNDING * (largest || 1);
}

/** Maximum likelihood for the `{ fit }` numbers of a model. Values at which it is refused count as impossible. */
export async function fitSeries<Model extends { readonly kind: string }>(
  model: Model,
  priorOf: (model: Model) => Prior,
  timeline: Timeline,
  options: FitOptions,
): Promise<FitResult<Model>> {
  const { maxCost = DEFAULT_MAX_COST, maxIterations } = options;
  checkFitOptions(model.kind, options);
  const checkpoint = fitCheckpoint(options);
  const parameters = freeParameters(model);
  const roles = parameters.map((parameter) => roleOf(parameter, timeline.shape.inputs));
  const logLikelihoodOf = (values: Float64Array): number =>
    new Inference(priorOf(withValues(model, parameters, values)), timeline, maxCost, false).logLikelihood;
  const surface: Surface = {
    roles,
    at(values) {
      try {
        return logLikelihoodOf(values);
      } catch (error) {
        if (error instanceof LiftpgmError) return -Infinity;
        throw error;
      }
    },
  };

  const given = withoutZeros(
    roles,
    Float64Array.from(parameters, ({ start }) => start),
  );
  // At the start a refusal is the user's to see.
  const logLikelihood = logLikelihoodOf(given);
  const observations = timeline.observations;
  if (observations === 0) throw new EvidenceError("there is no observed value to fit the model to");
  const quietly = fitCheckpoint({ signal: options.signal });
  const start = await inUnitsOfData(surface, given, () => quietly({ iteration: 0, logLikelihood }));
  const { maximum, values, slopes } = await climb(surface, start, {
    maxIterations,
    onIteration: ({ iteration, value }) => checkpoint({ iteration, logLikelihood: value }),
  });
  const { standardErrors, unidentified } = uncertainty(maximum);
  const isExact = isExactFit(
    values.filter((_, i) => roles[i] === "variance"),
    timeline,
  );
  const named = (indices: readonly number[]): FreeParameter[] => indices.map((i) => parameters[i]);
  return {
    model: withValues(model, parameters, values),
    logLikelihood: maximum.value,
    converged: maximum.converged && !isExact,
    iterations: maximum.iterations,
    estimates: parameters.map(({ name }, i) => {
      const error = standardErrors[i];
      return {
        name,
        value: values[i],
        standardError: error === null ? null : error * slopes[i],
      };
    }),
    ...informationCriteria(maximum.value, parameters.length, observations),
    warnings: isExact ? [EXACT_FIT] : fitWarnings(named(maximum.unsettled), unidentified.map(named)),
  };
}
