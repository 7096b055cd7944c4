import {
  type CompiledModel,
  EvidenceError,
  type Label,
  ModelError,
  type SourcedMap,
  textOf,
  unknownName,
} from "@liftpgm/core";
import { parseDocument } from "./documents/document";
import { hasSpelling, isMap, meaningOf, spellingOf } from "./documents/spelling";
import type { AnyModel } from "./model";
import { delimitedGrid } from "./tables/delimited";
import { HeaderNames, type TableLayout } from "./tables/header";
import { checkMembers } from "./tables/members";
import { recordGrid } from "./tables/records";
import { type ReadTable, readGrid } from "./tables/table";
import { extensionOf, quote, type TextFile } from "./text";

export type ReadEvidence = ReadTable | SourcedMap;

export const isReadTable = (part: object): part is ReadTable => "scan" in part;

type Compiled = Pick<CompiledModel, "model" | "columns">;

function layoutOf(compiled: Compiled): TableLayout {
  const { data, domains = {} } = compiled.model as AnyModel;
  const nestings = Object.entries(domains).flatMap(([name, form]) =>
    isMap(form) && typeof form.within === "string" ? [[textOf(name), textOf(form.within)] as const] : [],
  );
  return { columns: compiled.columns, data, rowWise: "rows" in compiled, nestings };
}

/** By its extension, or for standard input and the like by its first lines. */
function isDocument({ name, text }: TextFile): boolean {
  const extension = extensionOf(name);
  if (["json", "yaml", "yml"].includes(extension)) return true;
  if (["csv", "tsv"].includes(extension)) return false;
  const lines = text.slice(0, 65_536).match(/^[ \t]*[^#\s].*/gm) ?? [];
  return /^\s*[[{]/.test(lines[0] ?? "") || (lines.length > 0 && lines.every((line) => /:\s|:$|^-/.test(line)));
}

function mapOf(source: string, map: Record<string, unknown>): SourcedMap {
  const values = new Map<string, Label | null>();
  for (const term of Object.keys(map)) {
    const value = map[term];
    const meaning = meaningOf(value);
    if (meaning === null || Number.isNaN(meaning)) values.set(term, null);
    else if (typeof value !== "object") values.set(term, hasSpelling(value) ? spellingOf(value) : (value as Label));
    else
      throw new EvidenceError(`${term} needs a single value; write a table as CSV or as a list of records`, { source });
  }
  return { source, values };
}

function readPart(file: TextFile, names: HeaderNames, layout: TableLayout): ReadEvidence {
  if (!isDocument(file)) {
    const grid = delimitedGrid(file, (header) => names.isKnown(header));
    return readGrid(grid, names, layout);
  }
  const document = parseDocument(file, EvidenceError);
  if (Array.isArray(document.value)) return readGrid(recordGrid(file.name, document), names, layout);
  if (isMap(document.value)) return mapOf(file.name, document.value);
  throw new EvidenceError("evidence must be a map from terms to values, or a list of records", { source: file.name });
}

function checkSkippedColumns(tables: readonly ReadTable[], { columns, data }: TableLayout): void {
  if (tables.length === 0) return;
  const known = [...columns.map(({ name }) => name), ...tables.flatMap(({ header }) => header)];
  for (const name of Object.keys(data?.skip ?? {})) {
    if (known.some((header) => textOf(header).toLowerCase() === textOf(name).toLowerCase())) continue;
    throw new ModelError(unknownName("column", name, new Set(known)), { path: ["data", "skip", name] });
  }
}

/** Reads tables (CSV and its kin, or lists of records) and maps (YAML or JSON) as evidence for a compiled model. */
export function readEvidence(files: readonly TextFile[], compiled: Compiled): ReadEvidence[] {
  const layout = layoutOf(compiled);
  const names = new HeaderNames(layout);
  const parts = files.map((file) => readPart(file, names, layout));
  const tables = parts.filter(isReadTable);
  checkSkippedColumns(tables, layout);
  checkMembers(tables, layout);
  return parts;
}

/** Reads `TERM=VALUE` texts. `source` names them in messages. */
export function readAssignments(texts: readonly string[], source: string): SourcedMap | undefined {
  if (texts.length === 0) return undefined;
  const values = new Map<string, Label | null>();
  for (const text of texts) {
    const [, term, value] = (/^([^=(]+(?:\(.*?\)\s*)?)=(.*)$/s.exec(text) ?? []).map((part) => part.trim());
    if (!term || !value) throw new EvidenceError(`write TERM=VALUE, not ${quote(text)}`, { source });
    const earlier = values.getOrInsert(term, value);
    if (earlier !== value) throw new EvidenceError(`${term} is given as both ${earlier} and ${value}`, { source });
  }
  return { source, values };
}
