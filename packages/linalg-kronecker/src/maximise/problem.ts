import type { Dense } from "../dense/dense";

export interface Derivatives {
  readonly gradient: ArrayLike<number>;
  /** Minus the Hessian, or a stand-in for it such as the expected or the average information. */
  readonly information?: Dense;
}

export interface Evaluation {
  readonly value: number;
  /** Called only before the next evaluation, and mostly at accepted points, so it may use that evaluation's buffers. */
  readonly derivatives?: () => Derivatives;
}

/** A function to maximise. Tolerances suit a log-likelihood, for which a loss of 1/2 is one standard error. */
export interface Problem {
  readonly start: ArrayLike<number>;
  /** A value that is not finite marks a refused point. `x` is always within the bounds, and must not be changed. */
  readonly evaluate: (x: Float64Array) => number | Evaluation;
  readonly lower?: ArrayLike<number>;
  readonly upper?: ArrayLike<number>;
  /** The most that each coordinate moves in one step. Give logarithms about 2, which keeps them off far plateaus. */
  readonly maxStep?: ArrayLike<number>;
  /** The search ends when a Newton step promises less gain than this. Default 1e-10. */
  readonly tolerance?: number;
  /** The share of its gain that a short step on the supplied information may leave, if that is known. */
  readonly shortfall?: number;
  /** Default 200. */
  readonly maxIterations?: number;
  /** Awaited after each step. What it throws ends the search. */
  readonly onIteration?: (progress: { iteration: number; value: number; x: Float64Array }) => void | Promise<void>;
}

export interface Point extends Evaluation {
  readonly x: Float64Array;
}

/** A problem with its defaults filled in, which counts evaluations and keeps them within the bounds. */
export class Objective {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly maxStep: Float64Array;
  evaluations: number = 0;
  private latest: Point | undefined;

  constructor(private readonly problem: Problem) {
    const filled = (given: ArrayLike<number> | undefined, otherwise: number): Float64Array =>
      Float64Array.from(problem.start, (_, i) => given?.[i] ?? otherwise);
    this.lower = filled(problem.lower, -Infinity);
    this.upper = filled(problem.upper, Infinity);
    this.maxStep = filled(problem.maxStep, Infinity);
  }

  at(position: ArrayLike<number>): Point {
    const x = Float64Array.from(position, (value, i) => Math.min(Math.max(value, this.lower[i]), this.upper[i]));
    if (!x.every(Number.isFinite)) return { x, value: -Infinity };
    this.evaluations++;
    const result = this.problem.evaluate(x);
    const { value, derivatives }: Evaluation = typeof result === "number" ? { value: result } : result;
    this.latest = { x, value: Number.isFinite(value) ? value : -Infinity, derivatives };
    return this.latest;
  }

  along({ x }: Point, direction: ArrayLike<number>, length: number): Point {
    return this.at(x.map((value, i) => value + length * direction[i]));
  }

  /** `point` with coordinate i set to `value`. */
  with({ x }: Point, i: number, value: number): Point {
    return this.at(x.with(i, value));
  }

  /** `point`, evaluated again unless it was the last. */
  current(point: Point): Point {
    return point === this.latest ? point : this.at(point.x);
  }

  onBound({ x }: Point, i: number): boolean {
    return x[i] === this.lower[i] || x[i] === this.upper[i];
  }

  /** A guess at the size of coordinate i, for where the curvature gives none. */
  magnitude({ x }: Point, i: number): number {
    return Math.min(this.maxStep[i], Math.max(Math.abs(x[i]), Math.abs(this.problem.start[i])) || 1);
  }
}

/** The change in a value that rounding alone may cause. */
export function roundingOf({ value }: Point): number {
  return 1e-14 * Math.max(Math.abs(value), 1);
}

export function dot(a: Float64Array, b: ArrayLike<number>): number {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}
