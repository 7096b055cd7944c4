import type { Place } from "@liftpgm/core";
import type { TextFile } from "@liftpgm/io";

/** What the page asks of the worker. The lists of terms and values are text, one a line. */
export interface Request {
  readonly model: TextFile;
  readonly data: readonly File[];
  readonly query: string;
  readonly set: string;
  readonly do: string;
  readonly plotWidth: number;
}

/** What the model lets the user flip or slide. */
export interface Knobs {
  /** A selector with arguments is set for all members at once, as `Isolated(*)`. */
  readonly selectors: readonly { readonly term: string; readonly values: readonly string[] }[];
  /** The domains and groups that are given as a number of members. */
  readonly counts: readonly string[];
}

/** As much as was found out before any error. */
export interface Reply {
  knobs?: Knobs;
  /** Sentences on the reading of the data and on the fit. */
  readonly notes: string[];
  fitted?: string;
  plan?: string;
  answers?: string;
  svg?: string;
  error?: { readonly message: string; readonly place: Place };
  milliseconds?: number;
}

export interface Example {
  readonly title: string;
  readonly model: TextFile;
  readonly data: readonly TextFile[];
  readonly query: readonly string[];
  readonly set?: readonly string[];
}
