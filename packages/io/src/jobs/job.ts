import { type ConditionOptions, type EvidencePart, listNames } from "@liftpgm/core";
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

function noteOn({ source, ignored }: ReadTable): string[] {
  if (ignored.length === 0) return [];
  const names = ignored.map(({ name }) => (name === "" ? "one without a header" : quote(name)));
  return [`${source}: ignored ${names.length === 1 ? "column" : "columns"}: ${listNames(names)}`];
}

/** Runs a step that may find a fault in the model, so that the error names its line. */
export function located<T>({ file }: LoadedModel, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw locateError(error, file);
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
  return { ...model, evidence, options, notes: parts.filter(isReadTable).flatMap(noteOn) };
}
