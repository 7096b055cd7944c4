import { isMap, keepSpelling } from "./spelling";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
/** Those with a trailing zero, an exponent or more digits than a double holds. */
const RESPELT_NUMBER = /(?<![\d.eE+-])-?(?:\d+\.\d*0|\d+(?:\.\d+)?[eE][+-]?\d+|\d{16,})(?![\d.eE])/.source;

function countKeys(root: unknown): number {
  let count = 0;
  for (const pending = [root]; pending.length > 0; ) {
    const value = pending.pop();
    const children = isMap(value) ? Object.values(value) : Array.isArray(value) ? value : [];
    if (isMap(value)) count += children.length;
    for (const child of children) if (typeof child === "object") pending.push(child);
  }
  return count;
}

/** Many times faster than the YAML parser, to which it leaves, by returning undefined, any fault or repeated key. */
export function parseJson(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const tokens = new RegExp(`${STRING}(\\s*:)?|${RESPELT_NUMBER}`, "g");
  const pieces: string[] = [];
  let [keys, copied] = [0, 0];
  try {
    for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
      if (token[1]) keys++;
      if (token[0][0] === '"') continue;
      pieces.push(text.slice(copied, token.index), JSON.stringify(keepSpelling(token[0])));
      copied = tokens.lastIndex;
    }
    const value: unknown = JSON.parse(pieces.join("") + text.slice(copied));
    return countKeys(value) === keys ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Where each record of a list of flat records begins. */
export function recordOffsets(text: string): number[] {
  const offsets: number[] = [];
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(new RegExp(`${STRING}|[{}]`, "g"))) {
    if (token === "{" && depth++ === 0) offsets.push(index);
    else if (token === "}") depth--;
  }
  return offsets;
}
