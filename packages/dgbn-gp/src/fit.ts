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
import { maximise, uncertainty } from "@liftpgm/linalg-kronecker";
import type { Timeline } from "./evidence/timeline";
import { Inference } from "./inference";
import type { Prior } from "./model/prior";
import { DEFAULT_MAX_COST } from "./plan";

/** The coordinate in which a parameter is searched. */
interface Coordinate {
  readonly start: number;
  readonly lower: number;
  readonly maxStep: number;
  value(x: number): number;
  slope(x: number): number;
}

const VARIANCES: readonly unknown[] = ["variance", "offsetVariance", "noise", "factor"];
const LENGTHS: readonly unknown[] = ["lengthscale", "period"];

function coordinateOf({ path, start }: FreeParameter): Coordinate {
  // Under these keys stand the user's names, of which "noise" is a likely one.
  const isWeight = (path.at(-2) === "parents" || path.at(-2) === "previous") && path.at(-3) !== "variables";
  const key = isWeight ? "weight" : path.at(-1);
  if (LENGTHS.includes(key))
    return { start: Math.log(start), lower: -Infinity, maxStep: 1, value: Math.exp, slope: Math.exp };
  if (!VARIANCES.includes(key)) return { start, lower: -Infinity, maxStep: Infinity, value: (x) => x, slope: () => 1 };
  // Like a logarithm for large variances, which a poor start needs, and like a standard deviation near 0, which may be the maximum.
  const knee = (start || 1) * 1e-3;
  return {
    start: Math.asinh(Math.sqrt(start / knee)),
    lower: 0,
    maxStep: 1,
    value: (x) => knee * Math.sinh(x) ** 2,
    slope: (x) => knee * Math.sinh(2 * x),
  };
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
  const coordinates = parameters.map(coordinateOf);
  const valuesAt = (x: Float64Array): Float64Array => x.map((position, i) => coordinates[i].value(position));
  const logLikelihoodOf = (candidate: Model): number =>
    new Inference(priorOf(candidate), timeline, maxCost, false).logLikelihood;

  // At the start a refusal is the user's to see.
  logLikelihoodOf(model);
  const observations = timeline.observations;
  if (observations === 0) throw new EvidenceError("there is no observed value to fit the model to");
  const maximum = await maximise({
    start: coordinates.map(({ start }) => start),
    lower: coordinates.map(({ lower }) => lower),
    maxStep: coordinates.map(({ maxStep }) => maxStep),
    maxIterations,
    onIteration: ({ iteration, value }) => checkpoint({ iteration, logLikelihood: value }),
    evaluate(x) {
      try {
        return logLikelihoodOf(withValues(model, parameters, valuesAt(x)));
      } catch (error) {
        if (error instanceof LiftpgmError) return -Infinity;
        throw error;
      }
    },
  });
  const values = valuesAt(maximum.x);
  const { standardErrors, unidentified } = uncertainty(maximum);
  const named = (indices: readonly number[]): FreeParameter[] => indices.map((i) => parameters[i]);
  return {
    model: withValues(model, parameters, values),
    logLikelihood: maximum.value,
    converged: maximum.converged,
    iterations: maximum.iterations,
    estimates: parameters.map(({ name }, i) => {
      const error = standardErrors[i];
      return {
        name,
        value: values[i],
        standardError: error === null ? null : error * coordinates[i].slope(maximum.x[i]),
      };
    }),
    ...informationCriteria(maximum.value, parameters.length, observations),
    warnings: fitWarnings(named(maximum.unsettled), unidentified.map(named)),
  };
}
