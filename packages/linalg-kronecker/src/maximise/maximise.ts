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

/** A step that promises less is shorter than a twentieth of a standard error. */
const SHORT: number = 1e-3;

/** Dampings. Along a ridge, errors in the derivatives promise the bold step a gain that never comes. */
const BOLD: number = 1e-8;
const CAUTIOUS: number = 1e-4;

/** Finds a local maximum within bounds, by Newton steps with a line search. */
export async function maximise(problem: Problem): Promise<Maximum> {
  const { maxIterations = 200, onIteration } = problem;
  const objective = new Objective(problem);
  let iterations = 0;
  const finish = ({ point, information, unsettled }: Stop): Maximum => {
    const { x, value } = objective.current(point);
    const atBound = [...x.keys()].filter((i) => objective.onBound(point, i));
    const converged = unsettled.length === 0 && value > -Infinity;
    return { x, value, converged, iterations, evaluations: objective.evaluations, unsettled, atBound, information };
  };

  const count = async ({ value, x }: Point): Promise<void> => {
    iterations++;
    await onIteration?.({ iteration: iterations, value, x });
  };

  const start = objective.at(problem.start);
  const size = start.x.length;
  if (start.value === -Infinity)
    return finish({ point: start, information: dense(size, size), unsettled: [...start.x.keys()] });
  const search = new Search(objective, start, problem.tolerance ?? 1e-10, problem.shortfall ?? Infinity);
  for (;;) {
    const next = search.propose();
    if ("unsettled" in next) {
      // A search that ends with its first step has still taken one.
      if (iterations === 0 && maxIterations > 0 && next.point.value > start.value) await count(next.point);
      return finish(next);
    }
    if (iterations >= maxIterations) return finish(search.giveUp());
    await count(next);
    search.accept(next);
  }
}

interface Stop {
  readonly point: Point;
  readonly information: Dense;
  readonly unsettled: readonly number[];
}

/** Decides, at each point, between a step and a stop. */
class Search {
  private readonly curvature: Curvature;
  private model: LocalModel;
  private promised: number = 0;
  private gained: number = Infinity;

  constructor(
    private readonly objective: Objective,
    start: Point,
    private readonly tolerance: number,
    private readonly shortfall: number,
  ) {
    this.curvature = new Curvature(objective);
    this.model = this.curvature.at(start);
  }

  /** A higher point, or the end of the search. */
  propose(): Point | Stop {
    const { objective, model } = this;
    const bold = newtonStep(objective, model, BOLD);
    const cautious = newtonStep(objective, model, CAUTIOUS);
    const rounding = roundingOf(model.point);
    const negligible = cautious.gain <= Math.max(NEGLIGIBLE, 1e3 * rounding);
    const arrived = negligible && Math.min(bold.gain, 10 * this.gained) <= Math.max(this.tolerance, rounding);
    this.promised = bold.gain;
    const next = arrived ? undefined : (lineSearch(objective, model, bold) ?? lineSearch(objective, model, cautious));
    if (next) return this.leavesNothing(next, negligible) ? this.confirm(next) : next;
    if (negligible) {
      // The last step is too short for a line search to judge.
      const last = objective.along(model.point, (model.supplied ? bold : cautious).direction, 1);
      return this.confirm(last.value >= model.point.value - rounding ? last : model.point);
    }
    if (model.measured) return this.giveUp();
    this.model = this.curvature.measure(model);
    return this.propose();
  }

  accept(point: Point): void {
    this.gained = point.value - this.model.point.value;
    this.model = this.curvature.at(point, this.model, this.promised);
  }

  giveUp(): Stop {
    const model = this.model.measured ? this.model : this.curvature.measure(this.model);
    const unsettled = stillMoving(model, newtonStep(this.objective, model, BOLD));
    return { point: model.point, information: model.measured ?? model.information, unsettled };
  }

  /** Whether the step gained as promised and can have left so little that derivatives at `next` could only confirm the arrival. */
  private leavesNothing(next: Point, negligible: boolean): boolean {
    const { model, promised, gained } = this;
    const surprise = (next.value - model.point.value) / promised - 1;
    const shrinking = negligible && gained < Infinity ? promised / gained : Infinity;
    const left = promised * Math.max(surprise ** 2, Math.min(shrinking, promised < SHORT ? this.shortfall : Infinity));
    return model.supplied === true && left <= Math.max(this.tolerance, 10 * roundingOf(next));
  }

  /** Stops at the top, unless a closer look finds a way up. */
  private confirm(top: Point): Point | Stop {
    const { objective } = this;
    const point = snapToBounds(objective, top, this.model);
    // Measured again, because the curvature along a ridge is zero only at its very top.
    if (!this.model.supplied) this.model = this.curvature.at(point);
    const { gradient, information, measured = information } = this.model;
    const unsettled = [...gradient.keys()].filter((i) => Number.isNaN(gradient[i]));
    return (
      escapeSaddle(objective, point, this.model) ?? this.hiddenGain() ?? { point, information: measured, unsettled }
    );
  }

  /** A step that fresh curvature shows, and that curvature carried over from earlier points had hidden. */
  private hiddenGain(): Point | undefined {
    const { objective, model } = this;
    const step = newtonStep(objective, model, BOLD);
    if (model.supplied || step.gain <= 1e3 * Math.max(this.tolerance, roundingOf(model.point))) return undefined;
    const next = lineSearch(objective, model, step);
    return next && next.value - model.point.value > step.gain / 10 ? next : undefined;
  }
}

/** The coordinates that carry a fair part of the gain still promised; all of them if that is not a number. */
function stillMoving({ gradient }: LocalModel, { direction }: Step): number[] {
  const gains = direction.map((move, i) => Math.abs(move * gradient[i]));
  const largest = Math.max(...gains);
  return [...gains.keys()].filter((i) => !(gains[i] < 1e-3 * largest));
}
