import type { Parameter } from "../model/parameters";

/**
 * A hidden variance of 0 is evaluated here instead. That changes no digit of the likelihood, and leaves its
 * derivative a quotient of two numbers that aren't 0.
 */
export const LEAST_VARIANCE = 1e-120;

/**
 * An independent part of the data: one or more sets, whose residuals r all have the covariance V. It keeps the factors
 * of the point that was evaluated last.
 */
export interface Sample {
  readonly setCount: number;
  /** By slot, whether the sample has that number. */
  readonly uses: Uint8Array;
  /** Room for r and for V⁻¹r. */
  readonly residuals: Float64Array;
  readonly weighted: Float64Array;
  /** How many observed terms have a density. */
  readonly observations: number;
  /** The part of the log-likelihood that the residuals play no part in. */
  readonly normaliser: number;
  /** Adds, by slot, how many independent terms have that variance. */
  countLevels(levels: Float64Array): void;
  /** Factors V, and says whether the data have a density there. */
  factorAt(values: Float64Array): boolean;
  /** Selects a set of data, and returns how many times it counts. With its inputs alone, residuals are −Xβ. */
  select(set: number, inputsOnly: boolean): number;
  /** Writes the residuals of the selected set. */
  findResiduals(values: Float64Array, out: Float64Array): void;
  /** Returns vᵀV⁻¹v, and writes V⁻¹v to `out` if that is given. */
  solve(vector: Float64Array, out?: Float64Array): number;
  /** How V changes with each of these variances and weights, at the values that it was factored at. */
  changes(parameters: readonly Parameter[], values: Float64Array): (Change | undefined)[];
}

/** The derivative dV by one parameter. */
export interface Change {
  /** tr(V⁻¹dV), over all observations. */
  readonly trace: number;
  /** dV times the sample's `weighted`, right after `solve` wrote that. Nothing where dV is 0. */
  timesWeighted(): Float64Array | undefined;
}
