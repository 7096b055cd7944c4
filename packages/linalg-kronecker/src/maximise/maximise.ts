import { type Dense, dense } from "../dense/dense";
import { Curvature, type LocalModel } from "./curvature";
import { escapeSaddle, lineSearch, snapToBounds } from "./moves";
import { Objective, type Point, type Problem, roundingOf } from "./problem";
import { newtonStep, type Step } from "./quadratic";

export interface Maximum {
  /** The last call of `evaluate` was at this point. */
  readonly x: Float64Array;
  /** -Infinity if the start was refused. */
  readonly value: number;
  readonly converged: boolean;
  readonly iterations: number;
  readonly evaluations: number;
  /** The coordinates that were still moving, if the search didn't converge. */
  readonly unsettled: readonly number[];
  /** The coordinates that lie exactly on a bound. */
  readonly atBound: readonly number[];
  /** Minus the Hessian, or the stand-in that was supplied, at or next to `x`. `uncertainty` reads it. */
  readonly information: Dense;
}

/** A search that can find no gain has converged if the model promises less than this: 1/70 of a standard error. */
const NEGLIGIBLE: number = 1e-4;

/** Dampings. Along a ridge, errors in the derivatives promise the bold step a gain that never comes. */
const BOLD: number = 1e-8;
const CAUTIOUS: number = 1e-4;

/** Finds a local maximum within bounds, by Newton steps with a line search. */
export async function maximise(problem: Problem): Promise<Maximum> {
  const { tolerance = 1e-10, maxIterations = 200, onIteration } = problem;
  const objective = new Objective(problem);
  const curvature = new Curvature(objective);
  let iterations = 0;
  const finish = (point: Point, information: Dense, unsettled: number[]): Maximum => {
    const { x, value } = objective.current(point);
    const atBound = [...x.keys()].filter((i) => objective.onBound(point, i));
    const converged = unsettled.length === 0 && value > -Infinity;
    return { x, value, converged, iterations, evaluations: objective.evaluations, unsettled, atBound, information };
  };

  const start = objective.at(problem.start);
  if (start.value === -Infinity) return finish(start, dense(start.x.length, start.x.length), [...start.x.keys()]);
  let model = curvature.at(start);
  let gained = Infinity;
  for (;;) {
    const { point } = model;
    const bold = newtonStep(objective, point, model, BOLD);
    const cautious = newtonStep(objective, point, model, CAUTIOUS);
    const negligible = cautious.gain <= Math.max(NEGLIGIBLE, 1e3 * roundingOf(point));
    const arrived = negligible && Math.min(bold.gain, 10 * gained) <= Math.max(tolerance, roundingOf(point));
    const exhausted = iterations >= maxIterations;
    const search = (step: Step): Point | undefined =>
      arrived || exhausted ? undefined : lineSearch(objective, point, model, step);
    let next = search(bold) ?? search(cautious);
    if (!next && (arrived || (negligible && !exhausted))) {
      const best = polish(objective, model, model.supplied ? bold : cautious);
      // Only at the very top is the curvature along a ridge zero.
      if (!model.supplied) model = curvature.at(best);
      next = escapeSaddle(objective, best, model);
      const blind = [...best.x.keys()].filter((i) => Number.isNaN(model.gradient[i]));
      // Curvature that was only carried over may have hidden a gain.
      if (!next && !model.supplied) {
        const fresh = newtonStep(objective, best, model, BOLD);
        if (fresh.gain > Math.max(1e3 * tolerance, 1e3 * roundingOf(best)))
          next = lineSearch(objective, best, model, fresh);
        if (next && next.value - best.value < fresh.gain / 10) next = undefined;
      }
      if (!next) return finish(best, model.measured ?? model.information, blind);
    }
    if (!next || exhausted) {
      if (model.measured) return finish(point, model.measured, stillMoving(model, bold));
      model = curvature.measure(point, model.gradient);
      continue;
    }
    iterations++;
    gained = next.value - point.value;
    await onIteration?.({ iteration: iterations, value: next.value, x: next.x });
    model = curvature.at(next, model, bold.gain);
  }
}

/** Takes a last step that is too short for the line search to judge. */
function polish(objective: Objective, model: LocalModel, { direction }: Step): Point {
  const { point } = model;
  const stepped = objective.along(point, direction, 1);
  return snapToBounds(objective, stepped.value >= point.value - roundingOf(point) ? stepped : point, model);
}

/** The coordinates that carry a fair part of the gain still promised; all of them if that is not a number. */
function stillMoving({ gradient }: LocalModel, { direction }: Step): number[] {
  const gains = direction.map((move, i) => Math.abs(move * gradient[i]));
  const largest = Math.max(...gains);
  return [...gains.keys()].filter((i) => !(gains[i] < 1e-3 * largest));
}
