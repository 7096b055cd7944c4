import { formatPath, ModelError, type Path } from "./errors";
import type { EvidenceMap, SourcedMap } from "./evidence";
import { copyOf } from "./schema";

export interface FitProgress {
  readonly iteration: number;
  readonly logLikelihood: number;
}

export interface FitOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: FitProgress) => void;
  /** Values that replace the evidence's own for the same terms. */
  readonly set?: EvidenceMap | SourcedMap;
  /** In a Gaussian network, maximise the restricted likelihood. */
  readonly reml?: boolean;
  /** For fits that draw their own starting values. Default 1. */
  readonly seed?: number;
  readonly maxIterations?: number;
  /** As in `condition`, for one evaluation of the likelihood. */
  readonly maxCost?: number;
}

export interface Estimate {
  /** The number's path in the model, such as `variables.base(Chick).variance`. */
  readonly name: string;
  readonly value: number;
  /** Null at a bound, where the data don't determine the number, and where the method gives none. */
  readonly standardError: number | null;
}

export interface FitResult<Model> {
  /** The model as it was given, with a plain number for each `{ fit }`. */
  readonly model: Model;
  readonly logLikelihood: number;
  readonly converged: boolean;
  readonly iterations: number;
  readonly estimates: readonly Estimate[];
  readonly aic: number;
  readonly bic: number;
  /** Sentences that name the parameters that didn't settle, or that the data can't tell apart. */
  readonly warnings: readonly string[];
}

export function informationCriteria(
  logLikelihood: number,
  parameters: number,
  observations: number,
): { aic: number; bic: number } {
  return {
    aic: 2 * parameters - 2 * logLikelihood,
    bic: parameters * Math.log(Math.max(observations, 1)) - 2 * logLikelihood,
  };
}

/** A number of a model that is written `{ fit: START }`. */
export interface FreeParameter {
  readonly path: Path;
  readonly name: string;
  readonly start: number;
}

export function isFree(value: unknown): value is { readonly fit: number } {
  return typeof (value as { fit?: unknown } | null)?.fit === "number" && Object.keys(value as object).length === 1;
}

/** A number, or the starting value of a free one. */
export const startOf = (value: number | { readonly fit: number }): number =>
  typeof value === "number" ? value : value.fit;

/** The keys whose maps hold the user's names, where `{ fit: 1 }` is about a variable or member called fit. */
const NAME_MAPS: readonly unknown[] = ["parents", "previous", "fixed", "domains", "groups", "columns"];

/** The `{ fit }` numbers of a model, in the order in which they are written. */
export function freeParameters(model: unknown, path: Path = []): FreeParameter[] {
  if (typeof model !== "object" || model === null || (path.length === 1 && path[0] === "derived")) return [];
  const holdsNames = NAME_MAPS.includes(path.at(-1)) && !NAME_MAPS.includes(path.at(-2));
  if (isFree(model) && !holdsNames) return [{ path, name: formatPath(path), start: model.fit }];
  const found: FreeParameter[] = [];
  const entries: Iterable<[string | number, unknown]> = Array.isArray(model) ? model.entries() : Object.entries(model);
  for (const [key, value] of entries) {
    if (typeof value === "object") for (const parameter of freeParameters(value, [...path, key])) found.push(parameter);
  }
  return found;
}

/** A copy of `model` with `values[i]` at the place of `parameters[i]`. */
export function withValues<Model>(
  model: Model,
  parameters: readonly { readonly path: Path }[],
  values: ArrayLike<number>,
): Model {
  type Node = Record<string | number, unknown>;
  const copy = copyOf(model);
  parameters.forEach(({ path }, i) => {
    const holder = path.slice(0, -1).reduce<Node>((node, key) => node[key] as Node, copy as Node);
    holder[path[path.length - 1]] = values[i];
  });
  return copy;
}

/** Refuses to answer from starting values, which are guesses. */
export function requireFitted(parameters: readonly { readonly path: Path }[]): void {
  if (parameters.length === 0) return;
  throw new ModelError("is still to be estimated; fit the model first, or write a plain number", {
    path: parameters[0].path,
  });
}

const MILLISECONDS_BETWEEN_PAUSES = 50;

/** A function for a fit to await after each iteration: it reports progress, and lets an abort get through. */
export function fitCheckpoint({ signal, onProgress }: FitOptions): (progress: FitProgress) => Promise<void> {
  signal?.throwIfAborted();
  let lastPause = Date.now();
  return async (progress) => {
    onProgress?.(progress);
    if (signal && Date.now() - lastPause > MILLISECONDS_BETWEEN_PAUSES) {
      await new Promise((resume) => setTimeout(resume));
      lastPause = Date.now();
    }
    signal?.throwIfAborted();
  };
}
