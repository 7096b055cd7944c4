import { EvidenceError, type Place } from "./errors";
import type { Label } from "./names";
import type { EvidenceTable } from "./table";

/** Values by term, such as `{ "H(john)": 1.5, "Sick(*)": false }`. A null value is unobserved. */
export type EvidenceMap = Readonly<Record<string, Label | null>> | ReadonlyMap<string, Label | null>;

/** A map that knows where it came from, for error messages. */
export interface SourcedMap {
  readonly source: string;
  readonly values: EvidenceMap;
}

export type EvidencePart = EvidenceMap | SourcedMap | EvidenceTable;

/** Maps for a few values, tables for many. Two parts that give one term different values are an error. */
export type Evidence = EvidencePart | readonly EvidencePart[];

/** One entry of a map. */
export interface Assignment {
  readonly term: string;
  readonly value: Label | null;
  readonly place: Place;
}

const holdsObject = (part: EvidencePart, key: string): boolean => {
  const value: unknown = Object.hasOwn(part, key) && (part as Record<string, unknown>)[key];
  return typeof value === "object" && value !== null;
};

export const isTable = (part: EvidencePart): part is EvidenceTable => holdsObject(part, "columns");
const isSourced = (part: EvidencePart): part is SourcedMap => holdsObject(part, "values");

export function partsOf(evidence: Evidence | undefined): readonly EvidencePart[] {
  return evidence === undefined ? [] : Array.isArray(evidence) ? evidence : [evidence as EvidencePart];
}

/** The entries of a map, in order. */
export function assignmentsOf(map: EvidenceMap | SourcedMap | undefined): Assignment[] {
  if (map === undefined) return [];
  const [values, place] = isSourced(map) ? [map.values, { source: map.source }] : [map, {}];
  const entries: [string, Label | null][] = values instanceof Map ? [...values] : Object.entries(values);
  return entries.map(([term, value]) => {
    if (typeof value === "object" && value !== null) {
      throw new EvidenceError(`${term} needs a single value; a table is written { columns: { ... } }`, place);
    }
    return { term, value: value === undefined || Number.isNaN(value) ? null : value, place };
  });
}

const DECIMAL = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;

/** The finite number that `value` is or spells, or NaN. */
export function numberOf(value: Label): number {
  const number = typeof value === "number" ? value : DECIMAL.test(String(value)) ? Number(value) : Number.NaN;
  return Number.isFinite(number) ? number : Number.NaN;
}
