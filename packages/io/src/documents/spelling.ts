/*
 * `007` is the number 7 as a variance and the name 007 as a member, and a parser can't know which. So a bare scalar
 * that wouldn't print as it was typed stays text, behind a mark, until its place in the schema decides.
 */

const MARK = "\0";

export const keepSpelling = (source: string): string => MARK + source;

export const hasSpelling = (value: unknown): value is string => typeof value === "string" && value[0] === MARK;

/** A scalar as it was typed. */
export const spellingOf = (value: unknown): string => (hasSpelling(value) ? value.slice(1) : String(value));

/** The number, boolean or null that a scalar stands for in YAML's core schema. */
export function meaningOf(value: unknown): unknown {
  if (!hasSpelling(value)) return value;
  const number = Number(value.slice(1));
  if (!Number.isNaN(number)) return number;
  const word = value.slice(1).toLowerCase();
  if (word === "true" || word === "false") return word === "true";
  return word === "null" || word === "~" ? null : Number(word.replace(".inf", "Infinity"));
}

export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
