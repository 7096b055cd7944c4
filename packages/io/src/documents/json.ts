import { checkLimit, LIMITS } from "../limits";
import { isMap, keepSpelling } from "./spelling";

const [QUOTE, MINUS, POINT, ZERO, NINE, COLON, BACKSLASH] = [34, 45, 46, 48, 57, 58, 92];
const [OPEN_LIST, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = [91, 93, 123, 125];

/** A double holds every whole number of this many digits. */
const EXACT_DIGITS = 15;

export interface Json {
  readonly value: unknown;
  /** Where each map or list inside the outermost one begins. */
  readonly itemOffsets: readonly number[];
}

function endOfString(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text.charCodeAt(at) !== QUOTE) at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at;
}

/** Counts the keys, finds the records, and keeps the spelling of numbers such as `1.10` and `1e3`. */
function survey(text: string, source: string): { respelt: string; keys: number; itemOffsets: number[] } {
  const pieces: string[] = [];
  const itemOffsets: number[] = [];
  let [keys, depth, copied] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === COLON) keys++;
    else if (code === CLOSE_MAP || code === CLOSE_LIST) depth--;
    else if (code === OPEN_MAP || code === OPEN_LIST) {
      checkLimit(++depth, LIMITS.nesting, "levels of nesting", source);
      if (depth === 2) itemOffsets.push(at);
    } else if (code === MINUS || (code >= ZERO && code <= NINE)) {
      const start = at;
      let hasPoint = false;
      let hasExponent = false;
      for (; at + 1 < text.length; at++) {
        const next = text.charCodeAt(at + 1);
        if (next === POINT) hasPoint = true;
        else if (next < ZERO || next > NINE) {
          if (!"eE+-".includes(text[at + 1])) break;
          hasExponent = true;
        }
      }
      if (!hasExponent && (hasPoint ? text.charCodeAt(at) !== ZERO : at - start < EXACT_DIGITS)) continue;
      const number = text.slice(start, at + 1);
      if (Number.isNaN(Number(number))) continue;
      pieces.push(text.slice(copied, start), JSON.stringify(keepSpelling(number)));
      copied = at + 1;
    }
  }
  return { respelt: pieces.join("") + text.slice(copied), keys, itemOffsets };
}

function countKeys(value: unknown): number {
  if (typeof value !== "object") return 0;
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += countKeys(item);
  else if (isMap(value)) for (const key of Object.keys(value)) count += 1 + countKeys(value[key]);
  return count;
}

/** Many times faster than the YAML parser, to which it leaves, by returning undefined, any fault or repeated key. */
export function parseJson(text: string, source: string): Json | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const { respelt, keys, itemOffsets } = survey(text, source);
  try {
    const value: unknown = JSON.parse(respelt);
    return countKeys(value) === keys ? { value, itemOffsets } : undefined;
  } catch {
    return undefined;
  }
}
