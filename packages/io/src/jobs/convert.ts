import { assignmentsOf, isTable, ModelError } from "@liftpgm/core";
import type { GroundModel } from "../formats";
import { type AnyModel, type LoadedModel, locateError } from "../model";
import { dataJson } from "../output/json";
import { modelText } from "../output/model";

export const MODEL_FORMATS = ["yaml", "json", "bif", "uai"] as const;
export type ModelFormat = (typeof MODEL_FORMATS)[number];

/** BIF and UAI take a checked model whose variables are all discrete and have no arguments. */
export async function writeModel(model: AnyModel, format: ModelFormat): Promise<string> {
  if (format === "yaml") return modelText(model);
  if (format === "json") return dataJson(model);
  if (model.kind !== "parfactor-model" && model.kind !== "hybrid-network") {
    throw new ModelError(`a .${format} file holds a discrete network, not a ${model.kind}`, { path: ["kind"] });
  }
  return (await import("../formats")).writeFormat(format, model as GroundModel);
}

/** As {@link writeModel}, with the file's line in any error. */
export function convertModel({ compiled, file }: LoadedModel, format: ModelFormat): Promise<string> {
  return writeModel(compiled.model, format).catch((error: unknown) => Promise.reject(locateError(error, file)));
}

/** The evidence that a model file holds, as a YAML map, if there is any. */
export function evidenceText({ evidence }: LoadedModel): string | undefined {
  const assignments = evidence.flatMap((part) => (isTable(part) ? [] : assignmentsOf(part)));
  if (assignments.length === 0) return undefined;
  return modelText(Object.fromEntries(assignments.map(({ term, value }) => [term, value])));
}
