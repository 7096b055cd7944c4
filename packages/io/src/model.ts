import {
  alternativesOf,
  type CompiledModel,
  type DataOptions,
  type EvidencePart,
  LiftpgmError,
  ModelError,
  textOf,
  unknownName,
} from "@liftpgm/core";
import { parseDocument, positionOfPath } from "./documents/document";
import { settle } from "./documents/settle";
import { isMap, spellingOf } from "./documents/spelling";
import { amended } from "./errors";
import type { FormatName } from "./formats";
import { ENGINES, type Engine } from "./kinds";
import { extensionOf, type TextFile } from "./text";

/** The keys that io reads itself. Each engine's model type has the rest. */
export interface AnyModel {
  readonly kind: string;
  readonly data?: DataOptions;
  readonly domains?: Readonly<Record<string, unknown>>;
  readonly variables?: object;
  readonly selectors?: object;
  readonly inputs?: readonly string[];
}

export interface LoadedModel {
  readonly file: TextFile;
  readonly compiled: CompiledModel<AnyModel>;
  /** The evidence that the model file itself holds, as a BLOG file may. */
  readonly evidence: readonly EvidencePart[];
}

const FOREIGN_FORMATS = ["bif", "uai", "mln", "blog"] as const;

const foreignFormatOf = ({ name }: TextFile): FormatName | undefined =>
  FOREIGN_FORMATS.find((format) => format === extensionOf(name));

/** An error that has a path into the model gains the file's name, line and column. Any other is returned as it is. */
export function locateError(error: unknown, file: TextFile): unknown {
  if (!(error instanceof LiftpgmError) || !error.place.path || error.place.source) return error;
  const position = foreignFormatOf(file) ? {} : positionOfPath(file, error.place.path);
  return amended(error, error.reason, { ...error.place, source: file.name, ...position });
}

function engineOf(model: unknown): Promise<Engine> {
  const kinds = Object.keys(ENGINES);
  if (!isMap(model) || model.kind === undefined) {
    throw new ModelError(`a model is a map with the key "kind", which is one of ${kinds.join(", ")}`, { path: [] });
  }
  const kind = typeof model.kind === "object" ? JSON.stringify(model.kind) : spellingOf(model.kind);
  if (!kinds.includes(kind)) throw new ModelError(unknownName("kind", kind, kinds), { path: ["kind"] });
  return ENGINES[kind]();
}

function checkRenamedColumns({ model, columns }: CompiledModel<AnyModel>): void {
  const names = new Set(columns.map(({ name }) => name));
  const stray = Object.keys(model.data?.columns ?? {}).find((name) => !names.has(textOf(name)));
  if (stray === undefined) return;
  throw new ModelError(unknownName("variable or domain", stray, names), { path: ["data", "columns", stray] });
}

async function parseModel(file: TextFile): Promise<{ model: unknown; evidence?: EvidencePart }> {
  const format = foreignFormatOf(file);
  if (format) return (await import("./formats")).readFormat(format, file.text, file.name);
  const { value } = parseDocument(file, ModelError);
  return { model: settle(value, alternativesOf((await engineOf(value)).schema)) };
}

/** Reads, checks and compiles a model of any kind: BIF, UAI, MLN or BLOG by its extension, and else YAML or JSON. */
export async function loadModel(file: TextFile): Promise<LoadedModel> {
  try {
    const { model, evidence } = await parseModel(file);
    const compiled = (await engineOf(model)).compile(model as never) as CompiledModel<AnyModel>;
    checkRenamedColumns(compiled);
    return { file, compiled, evidence: evidence ? [evidence] : [] };
  } catch (error) {
    throw locateError(error, file);
  }
}
