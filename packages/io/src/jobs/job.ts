import { type ConditionOptions, EvidenceError, type EvidencePart, listNames } from "@liftpgm/core";
import { amended } from "../errors";
import { isReadTable, readAssignments, readEvidence } from "../evidence";
import { type LoadedModel, loadModel, locateError } from "../model";
import type { ReadTable } from "../tables/table";
import { quote, type TextFile } from "../text";

/** A model and its evidence, as text. */
export interface JobInput {
  readonly model: TextFile;
  readonly evidence?: readonly TextFile[];
  /** Each `TERM=VALUE`, replacing the evidence's own value. */
  readonly set?: readonly string[];
  /** Each `TERM=VALUE`, an intervention. */
  readonly do?: readonly string[];
  readonly epsilon?: number;
  readonly maxCost?: number;
}

/** A compiled model with the evidence read, ready for any number of questions. */
export interface Job extends LoadedModel {
  readonly options: ConditionOptions;
  /** What the user should know about the reading, such as columns that were ignored. */
  readonly notes: readonly string[];
}

function ignoredColumns({ ignored }: ReadTable): string {
  const names = ignored.map(({ name }) => (name === "" ? "one without a header" : quote(name)));
  return `ignored ${names.length === 1 ? "column" : "columns"}: ${listNames(names)}`;
}

/** Adds to an engine's error the line in the model file, or the headers that may be the column that it misses. */
export function jobError(error: unknown, { file, evidence }: LoadedModel): unknown {
  if (!(error instanceof EvidenceError && /columns? headed|has no column/.test(error.reason)))
    return locateError(error, file);
  const table = evidence.filter(isReadTable).find(({ source }) => source === error.place.source);
  if (!table?.ignored.length) return error;
  const advice = "to read one of those, add data: { columns: { NAME: HEADER } } to the model";
  return amended(error, `${error.reason} (${ignoredColumns(table)}; ${advice})`, error.place);
}

/** Runs a step whose errors {@link jobError} is to complete. */
export function located<T>(model: LoadedModel, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw jobError(error, model);
  }
}

export async function openJob(input: JobInput): Promise<Job> {
  const model = await loadModel(input.model);
  const parts = located(model, () => readEvidence(input.evidence ?? [], model.compiled));
  const evidence: EvidencePart[] = [...model.evidence, ...parts];
  const options = {
    set: readAssignments(input.set ?? [], "--set"),
    do: readAssignments(input.do ?? [], "--do"),
    epsilon: input.epsilon,
    maxCost: input.maxCost,
  };
  const noted = parts.filter(isReadTable).filter(({ ignored }) => ignored.length > 0);
  return { ...model, evidence, options, notes: noted.map((table) => `${table.source}: ${ignoredColumns(table)}`) };
}
