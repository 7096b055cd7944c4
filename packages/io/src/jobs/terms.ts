import { type CompiledModel, parseTerm, textOf } from "@liftpgm/core";
import { isMap } from "../documents/spelling";
import type { AnyModel } from "../model";
import type { TextFile } from "../text";

/** What a table of answers must know before the first one is made. */
export interface TermLayout {
  /** For each queried variable that has arguments, their domains, or `time`. */
  readonly argumentNames: ReadonlyMap<string, readonly string[]>;
  /** Whether an answer may stand for many members. */
  readonly hasUnnamedMembers: boolean;
}

export function termLayout({ model, columns }: CompiledModel<AnyModel>, terms: readonly string[] = []): TermLayout {
  const { domains, variables = {}, selectors = {}, inputs = [] } = model;
  const queried = new Set(terms.flatMap((term) => (term.includes("(") ? [textOf(term.split("(")[0].trim())] : [])));
  if (!domains) {
    // In a series every variable takes the `by` columns and then the time.
    const names = columns.filter(({ role }) => role === "argument").map(({ name }) => name);
    names.sort((a, b) => Number(a === "time") - Number(b === "time"));
    const entries = names.length > 0 ? [...queried].map((name) => [name, names] as const) : [];
    return { argumentNames: new Map(entries), hasUnnamedMembers: false };
  }
  const signatures = [...Object.keys(variables), ...Object.keys(selectors), ...inputs].map((key) => parseTerm(key));
  const argumentNames = new Map(
    signatures.filter(({ name }) => queried.has(name)).map(({ name, args }) => [name, args.map(String)]),
  );
  const isUnnamed = (form: unknown): boolean => typeof form === "number" || (isMap(form) && "groups" in form);
  return {
    argumentNames,
    hasUnnamedMembers: [...argumentNames.values()].flat().some((name) => isUnnamed(domains[name])),
  };
}

/** Reads one term a line, leaving out blank lines and those that start with `#`. */
export function readTerms({ text }: TextFile): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#"));
}
