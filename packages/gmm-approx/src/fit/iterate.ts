import { type FitOptions, type FitProgress, fitCheckpoint } from "@liftpgm/core";

const DEFAULT_MAX_ITERATIONS = 2000;
const GAIN_PER_ROW = 1e-10;
/** Extrapolation begins at this gain a row, when it is settled which maximum EM is heading for. */
const SLOW_GAIN = 1e-5;

export interface EmOptions {
  /** EM stops once an iteration gains less than this a row. */
  readonly tolerance: number;
  readonly maxIterations: number;
  readonly checkpoint: (progress: FitProgress) => Promise<void>;
}

/** What every fit by EM takes from its options. */
export function emOptions(options: FitOptions): EmOptions {
  const { maxIterations = DEFAULT_MAX_ITERATIONS } = options;
  return { tolerance: GAIN_PER_ROW, maxIterations, checkpoint: fitCheckpoint(options) };
}

export const unsettled = (iterations: number): string =>
  `The likelihood was still rising after ${iterations} iterations of EM, so the estimates haven't settled.`;

export interface Expected<Statistics> {
  readonly logLikelihood: number;
  readonly statistics: Statistics;
}

/** What EM needs to know of a kind of model, on one table. */
export interface EmSteps<Model, Statistics> {
  readonly rows: number;
  /** @param isLast Whether no maximisation will follow. */
  expect(model: Model, isLast: boolean): Expected<Statistics>;
  /** A partial step leaves some numbers for the next one, so its gain says nothing about convergence. */
  maximise(model: Model, statistics: Statistics, mayBePartial: boolean): { model: Model; isPartial: boolean };
  /** The model's numbers in a fixed order, and the square of each one's natural unit, or 0 if it has none. */
  numbersOf(model: Model): { values: number[]; squaredUnits: number[] };
  /** A model like `model` with these numbers, unless they aren't those of a model. */
  withNumbers(model: Model, values: readonly number[]): Model | undefined;
}

export interface EmOutcome<Model> {
  readonly model: Model;
  readonly logLikelihood: number;
  readonly converged: boolean;
  readonly iterations: number;
}

/** EM from `start`. Once it is slow, every third iteration is followed by a leap, which is kept if it gains. */
export async function iterate<Model, Statistics>(
  start: Model,
  steps: EmSteps<Model, Statistics>,
  options: EmOptions,
): Promise<EmOutcome<Model> & Expected<Statistics>> {
  let iterations = 0;
  const evaluate = (model: Model): Expected<Statistics> & { model: Model } => ({
    model,
    ...steps.expect(model, iterations >= options.maxIterations),
  });
  let point = evaluate(start);
  let converged = false;
  let wasPartial = false;
  let slowSteps: Model[] = [];
  let reach = 4;
  while (!converged && iterations < options.maxIterations) {
    const step = steps.maximise(point.model, point.statistics, !wasPartial);
    const before = point.logLikelihood;
    iterations++;
    wasPartial = step.isPartial;
    point = evaluate(step.model);
    const gain = (point.logLikelihood - before) / steps.rows;
    converged = !wasPartial && gain < options.tolerance;
    slowSteps = gain < SLOW_GAIN ? [...slowSteps, point.model] : [];
    if (slowSteps.length === 3 && !converged) {
      const leap = extrapolate(slowSteps, steps, reach);
      const there = leap && evaluate(leap);
      if (there && there.logLikelihood > point.logLikelihood) [point, reach] = [there, 2 * reach];
      else reach = Math.max(2, reach / 4);
      slowSteps = [];
    }
    await options.checkpoint({ iteration: iterations, logLikelihood: point.logLikelihood });
  }
  return { ...point, converged, iterations };
}

/**
 * Where three successive models are heading, by squared extrapolation (SQUAREM).
 * With r and v their first and second differences, it is θ₀ + 2αr + α²v for α = |r| / |v|, at most `reach`.
 */
function extrapolate<Model, Statistics>(
  models: readonly Model[],
  steps: EmSteps<Model, Statistics>,
  reach: number,
): Model | undefined {
  const [first, second, third] = models.map(steps.numbersOf);
  const r = first.values.map((value, i) => second.values[i] - value);
  const v = r.map((step, i) => third.values[i] - second.values[i] - step);
  const lengthOf = (vector: readonly number[]): number =>
    Math.sqrt(third.squaredUnits.reduce((sum, unit, i) => (unit > 0 ? sum + vector[i] ** 2 / unit : sum), 0));
  const alpha = Math.min(lengthOf(r) / lengthOf(v), reach);
  if (!(alpha > 1)) return undefined;
  return steps.withNumbers(
    models[2],
    first.values.map((value, i) => value + 2 * alpha * r[i] + alpha * alpha * v[i]),
  );
}
