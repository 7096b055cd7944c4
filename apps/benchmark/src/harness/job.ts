import type { Agreement } from "./agreement";
import type { PeerName } from "./peers";
import type { Timing } from "./timing";

/** One size or variant of a job. */
export interface Part {
  readonly label: string;
  /** The place on a scaling plot. Parts with the same `plot` are drawn together. */
  readonly size?: number;
  readonly plot?: string;
  readonly ours: Timing;
  /** The job's baseline. A part without one is shown, but has no ratio. */
  readonly baseline?: Timing;
  /** For baselines such as "12 × our time at 1e6": the 12. */
  readonly allowance?: number;
  /** Further methods shown beside the two, by name. */
  readonly others?: Readonly<Record<string, Timing>>;
  /** Further results, such as the components kept. */
  readonly facts?: Readonly<Record<string, number | string>>;
  /** From `agree`, against the baseline's answer or another independent one. */
  readonly agreement: Agreement;
}

export interface JobContext {
  readonly seed: number;
  /** Whether to use the full sizes. Otherwise a job takes a few seconds. */
  readonly full: boolean;
  /** An empty folder that is removed afterwards. */
  readonly scratch: string;
  record(part: Part): void;
}

export interface Job {
  readonly name: string;
  readonly work: string;
  readonly baseline: string;
  /** The least ratio wanted. An experiment that only reports has none. */
  readonly target?: number;
  /** The most memory that our side may take, in bytes. */
  readonly memoryLimit?: number;
  /** The job is skipped if one of these is missing. */
  readonly peers?: readonly PeerName[];
  /** What the parts' `size` counts. */
  readonly sizeLabel?: string;
  run(context: JobContext): void | Promise<void>;
}
