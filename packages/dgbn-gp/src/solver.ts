import type { Random } from "@liftpgm/core";
import { indexAfter } from "./evidence/order";

/** Scalar observations, ordered by series and then by time. Several may share a time. */
export interface Events {
  /** Series s has the events `bounds[s]` to `bounds[s + 1]` - 1. */
  readonly bounds: Int32Array;
  readonly steps: Float64Array;
  /** NaN marks a time at which nothing is observed. */
  readonly values: Float64Array;
  readonly channels: Int32Array;
}

/** How an observation arises: `offset` + the channel's signal + fresh noise of variance `noise`. */
export interface Channel {
  readonly offset: number;
  readonly noise: number;
  /** In a state-space form, the signal is `loading` · state. */
  readonly loading: Float64Array;
}

/** Signals to estimate, ordered by event. Request k is about `channels[k]` at the time of `events[k]`. */
export interface Requests {
  readonly events: Int32Array;
  readonly channels: Int32Array;
  /** Where each answer is written. */
  readonly slots: Int32Array;
}

/** Sums of signals: that of slot s counts `weights[s]` times towards the sum `sums[s]`. */
export interface Sums {
  readonly count: number;
  readonly sums: Int32Array;
  readonly weights: Float64Array;
}

/** Requests, with the arrays that take their answers. */
export interface Task extends Requests {
  readonly means: Float64Array;
  readonly variances: Float64Array;
  /** Use only the events up to each request's own. */
  readonly filtered?: boolean;
  /** The covariance matrix of these sums is added to `covariance`. */
  readonly joint?: Sums & { readonly covariance: Float64Array };
}

/** Adds draws of the sums' deviations from their means to `columns`, one column a sum. */
export interface Sampling extends Sums {
  readonly columns: readonly Float64Array[];
  readonly random: Random;
}

/** The events `from` to `to` - 1 of one series, and its requests `first` to `end` - 1. */
export interface Span {
  readonly series: number;
  readonly from: number;
  readonly to: number;
  readonly first: number;
  readonly end: number;
}

/** Inference on given events and requests, a series at a time. */
export interface Solver {
  /** Answers the span's requests, and returns the log-likelihood of its events. */
  solve(span: Span): number;
  sample(span: Span, sampling: Sampling): void;
}

/** An event that a solver can't take. Its caller knows the term and the row. */
export class EventFault extends Error {
  constructor(
    readonly event: number,
    readonly fault: "contradiction" | "overflow" | "singular",
  ) {
    super(fault);
  }
}

export const NO_TASK: Task = {
  events: new Int32Array(0),
  channels: new Int32Array(0),
  slots: new Int32Array(0),
  means: new Float64Array(0),
  variances: new Float64Array(0),
};

/** The events of the longest series. */
export function longestOf({ bounds }: Events): number {
  let longest = 0;
  for (let series = 1; series < bounds.length; series++)
    longest = Math.max(longest, bounds[series] - bounds[series - 1]);
  return longest;
}

export function spansOf({ bounds }: Events, { events }: Requests): Span[] {
  const spans: Span[] = [];
  for (let series = 0, first = 0; series + 1 < bounds.length; series++) {
    const end = indexAfter(events, first, events.length, bounds[series + 1] - 1);
    spans.push({ series, from: bounds[series], to: bounds[series + 1], first, end });
    first = end;
  }
  return spans;
}
