import type { ErrorClass } from "@liftpgm/core";
import { checkLimit, LIMITS } from "../limits";
import { linesAt, type TextFile } from "../text";
import { parseJson } from "./json";
import { itemOffsets, parseYaml } from "./yaml";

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

/** Text copied from a web page has no-break spaces, which YAML doesn't take for layout. */
function withPlainLayout({ name, text }: TextFile): TextFile {
  const plain = text.includes("\u00A0")
    ? text.replace(/(?:^|[:,-])[ \u00A0]+/gm, (gap) => gap.replaceAll("\u00A0", " "))
    : text;
  return { name, text: plain.replace(/^\uFEFF/, "") };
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
