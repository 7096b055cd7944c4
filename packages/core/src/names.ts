import { distance } from "fastest-levenshtein";

/** A member or a discrete value as a model may spell it. It is compared as text. */
export type Label = string | number | boolean;

/** The text by which a name is compared: composed and decomposed accents are the same, as are plain and no-break spaces. */
export function textOf(label: Label): string {
  return String(label)
    .normalize()
    .replace(/[\u00a0\u202f]/g, " ");
}

/** The candidate that `name` most likely misspells, if any is close. */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let best: string | undefined;
  let least = Math.max(2, Math.floor(name.length / 2)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(name.length - candidate.length) >= least) continue;
    const edits = distance(wanted, candidate.toLowerCase());
    if (edits < least && edits < Math.max(name.length, candidate.length)) [best, least] = [candidate, edits];
  }
  return best;
}

const LISTED_NAMES = 8;

/** The first few names, for a message. */
export function listNames(names: readonly string[]): string {
  const rest = names.length - LISTED_NAMES;
  return names.slice(0, LISTED_NAMES).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** The reason for an error about a name, such as `unknown variable "Yeild"; did you mean "Yield"?`. */
export function unknownName(what: string, name: string, known: Iterable<string>): string {
  const names = [...known];
  const nearest = nearestName(name, names);
  const advice = nearest === undefined ? `known: ${listNames(names) || "none"}` : `did you mean "${nearest}"?`;
  return `unknown ${what} "${name}"; ${advice}`;
}

/** The index of a discrete value, or -1. Letter case is ignored unless it tells two values apart. */
export function findValue(values: readonly string[], label: Label): number {
  const text = textOf(label);
  const exact = values.indexOf(text);
  if (exact >= 0) return exact;
  const folded = values.map((value) => value.toLowerCase());
  const first = folded.indexOf(text.toLowerCase());
  return first === folded.lastIndexOf(text.toLowerCase()) ? first : -1;
}
