import type { ErrorClass, Path, Place } from "@liftpgm/core";
import { checkLimit, LIMITS } from "../limits";
import { linesAt, positionOf, type TextFile } from "../text";
import { parseJson } from "./json";
import { itemOffsets, offsetOfPath, parseYaml } from "./yaml";

/** A parsed YAML or JSON file. */
export interface Document {
  /** Its scalars may still carry their spelling. */
  readonly value: unknown;
  /** If it is a list of records, the line of each. */
  recordLines(): number[];
}

function checkExpansion(root: unknown, { name, text }: TextFile): void {
  let values = 0;
  const visit = (node: object, depth: number): void => {
    checkLimit(depth, LIMITS.nesting, "levels of nesting", name);
    const children: unknown[] = Array.isArray(node) ? node : Object.values(node);
    values += children.length;
    checkLimit(values - text.length, LIMITS.aliasedValues, "values added by YAML aliases", name);
    for (const child of children) if (typeof child === "object" && child !== null) visit(child, depth + 1);
  };
  visit([root], 0);
}

/** Undoes what YAML doesn't take for layout: no-break spaces copied from a web page, and JSON's comment lines. */
function withPlainLayout({ name, text }: TextFile): TextFile {
  let plain = text.replace(/^\uFEFF/, "");
  if (plain.includes("\u00A0"))
    plain = plain.replace(/(?:^|[:,-])[ \u00A0]+/gm, (gap) => gap.replaceAll("\u00A0", " "));
  if (plain.includes("//") && /^\s*[[{/]/.test(plain)) plain = plain.replace(/^[ \t]*\/\/.*/gm, "");
  return { name, text: plain };
}

/** The line and column of the key or item at `path`, or nothing if the file is too large to tell. */
export function positionOfPath(given: TextFile, path: Path): Place {
  const file = withPlainLayout(given);
  const offset = offsetOfPath(file, path);
  return offset === undefined ? {} : positionOf(file.text, offset);
}

export function parseDocument(given: TextFile, Fault: ErrorClass): Document {
  checkLimit(given.text.length, LIMITS.jsonCharacters, "characters of JSON or YAML", given.name);
  const file = withPlainLayout(given);
  const { text } = file;
  const json = parseJson(text, file.name);
  const value = json?.value ?? parseYaml(file, Fault);
  if (!json) checkExpansion(value, file);
  return { value, recordLines: () => linesAt(text, json?.itemOffsets ?? itemOffsets(text)) };
}
