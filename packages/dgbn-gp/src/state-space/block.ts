import { factorOf } from "./factor";
import type { Gaussian, Move } from "./move";

/**
 * Moves with plain covariances, one a slot, for the filters that run on flat arrays.
 * A slot holds F (size × size, row-major), then Q likewise, then the drift.
 */
export interface Slots {
  readonly size: number;
  readonly stride: number;
  readonly data: Float64Array;
  /** The steps that each slot's move spans. */
  readonly gaps: Float64Array;
}

export const slotLength = (size: number): number => size * (2 * size + 1);

export function slotsIn(size: number, data: Float64Array): Slots {
  const stride = slotLength(size);
  return { size, stride, data, gaps: new Float64Array(data.length / stride) };
}

/** Writes a block's part of the slots `from` to `to` - 1. Its states begin at `at`. Entries that are always 0 may be left. */
export type Fill = (slots: Slots, from: number, to: number, at: number) => void;

/**
 * The moves of one state that relaxes or grows: with e = exp(rate · gap) − 1, F = 1 + e, Q = spread · e (e + 2) and
 * the drift is pull · e. At the rate 0 it is a random walk, with Q = spread · gap and a drift of pull · gap.
 */
export interface Relaxation {
  readonly rate: number;
  readonly spread: number;
  readonly pull: number;
}

/** States that move independently of all others. Time is counted in steps. */
export interface Block {
  readonly size: number;
  /** Whether the prior is the same at all times. */
  readonly stationary: boolean;
  /** Whether a move depends on its gap alone. */
  readonly homogeneous: boolean;
  prior(step: number): Gaussian;
  /** From the step `from`, over a gap above 0. */
  move(gap: number, from: number): Move;
  /** The same moves in bulk, where they have a closed form. */
  readonly fill?: Fill;
  readonly relaxation?: Relaxation;
  /** Why there is no state between whole steps, if there is none. */
  obstacleBetweenSteps?(): string | undefined;
}

/** The `move` of a block with a closed form. */
export function moveFrom(size: number, fill: Fill): (gap: number) => Move {
  const slots = slotsIn(size, new Float64Array(slotLength(size)));
  const { data } = slots;
  const square = size * size;
  return (gap) => {
    slots.gaps[0] = gap;
    fill(slots, 0, 1, 0);
    return {
      transition: data.slice(0, square),
      mean: data.slice(2 * square),
      covariance: factorOf(size, data.slice(square, 2 * square)),
    };
  };
}

/** Keeps the results for recent arguments: by default, up to about 8 MB for moves of `size` states. */
export function remembered<Result>(
  size: number,
  compute: (key: number) => Result,
  limit: number = Math.min(256, Math.max(4, 5e5 / (size * size))),
): (key: number) => Result {
  const results = new Map<number, Result>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      if (results.size >= limit) results.clear();
      result = compute(key);
      results.set(key, result);
    }
    return result;
  };
}
