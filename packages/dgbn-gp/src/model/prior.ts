import type { Channel } from "../solver";
import type { Block } from "../state-space/block";
import type { System } from "../state-space/system";

/** Writes k(t, others[j]) to out[j], for every j of `out`. Times are in steps, and `others` ascend. */
export type KernelRow = (t: number, others: Float64Array, out: Float64Array) => void;

/** A kernel as the sum of some straight lines and the rest. */
export interface DenseForm {
  readonly lines: readonly Block[];
  readonly row: KernelRow;
}

/** A model's distribution over its terms, at given values of its parameters. */
export interface Prior {
  /** By {@link channelOf}. */
  readonly channels: readonly Channel[];
  /** The weight of each input, for each variable. */
  readonly inputWeights: readonly Float64Array[];
  /** The state-space form, and the kernel of a process. There is at least one of them. */
  readonly system?: System;
  readonly kernel?: DenseForm;
  /** The kernel that has no state-space form, if one hasn't. */
  readonly denseKernel?: string;
  /** The kernel that has no values before step 0, if one hasn't. */
  readonly startedKernel?: string;
  readonly varianceCut?: number;
  obstacleBetweenSteps(): string | undefined;
}

/** Each variable has two channels, since `initial` gives it another equation at step 0. */
export function channelOf(variable: number, step: number): number {
  return 2 * variable + (step === 0 ? 1 : 0);
}

export function variableOf(channel: number): number {
  return channel >> 1;
}
