import { label, numberOf, schemasBelow } from "@liftpgm/core";
import type { GenericSchema } from "valibot";
import { hasSpelling, isMap, meaningOf, spellingOf } from "./spelling";

function settleScalar(value: unknown, schemas: readonly GenericSchema[]): unknown {
  if (value === null) return value;
  if (schemas.includes(label)) return hasSpelling(value) ? spellingOf(value) : value;
  const meaning = meaningOf(value);
  const takes = (type: string): boolean => schemas.some((schema) => schema.type === type);
  if (takes("string")) return takes(typeof meaning) ? meaning : spellingOf(value);
  // Some programs quote every value.
  const quoted = typeof meaning === "string" ? numberOf(meaning) : Number.NaN;
  return Number.isNaN(quoted) ? meaning : quoted;
}

/** Plain data, in which a scalar is text as typed where `schemas` want a name, and otherwise what it means. */
export function settle(value: unknown, schemas: readonly GenericSchema[]): unknown {
  if (Array.isArray(value)) {
    const below = schemasBelow(schemas, 0);
    const takesNumbers = below.some((schema) => schema.type === "number");
    return value.map((item) => (takesNumbers && typeof item === "number" ? item : settle(item, below)));
  }
  if (!isMap(value)) return settleScalar(value, schemas);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, settle(item, schemasBelow(schemas, key))]),
  );
}
