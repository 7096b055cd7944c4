import * as v from "valibot";
import { formatPath, ModelError, type Path } from "./errors";
import { unknownName } from "./names";

/*
 * Building blocks of the model schemas. A schema only checks: it has no defaults and no transformations, so a
 * model stays the plain data that the user wrote, and the same schema gives its type and its JSON Schema.
 */

export const real = v.pipe(v.number(), v.finite("must be a finite number"));
export const nonNegative = v.pipe(real, v.minValue(0, "must be 0 or more"));
export const positive = v.pipe(real, v.gtValue(0, "must be above 0"));
export const wholeNumber = v.pipe(v.number(), v.safeInteger("must be a whole number below 2^53"));
export const positiveInteger = v.pipe(wholeNumber, v.minValue(1, "must be 1 or more"));

/** A member or a discrete value. Readers keep `007` and `1.10` as typed wherever this schema stands. */
export const label = v.union([v.string(), v.number(), v.boolean()]);

/** A number, or `{ fit: START }` for one that is to be estimated. */
export function fittable(schema: v.GenericSchema<number>): v.GenericSchema<number | { fit: number }> {
  return v.union([schema, v.strictObject({ fit: schema })]);
}

const KEYS_THAT_RECORDS_SKIP = ["__proto__", "constructor", "prototype"];

/** A map from the user's names to `value`. Read it with `Object.entries`, since any name is allowed. */
export function dictionary<T>(value: v.GenericSchema<T>): v.GenericSchema<Record<string, T>> {
  const record = v.record(v.string(), value);
  return v.lazy((input) =>
    input instanceof Object && KEYS_THAT_RECORDS_SKIP.some((key) => Object.hasOwn(input, key))
      ? v.strictObject(Object.fromEntries(Object.keys(input).map((key) => [key, value])))
      : record,
  ) as v.GenericSchema<Record<string, T>>;
}

/** The `data` key of every kind: how the model's tables are read. */
export const dataSchema = v.strictObject({
  /** The header of each column that isn't headed by the model's own name. */
  columns: v.optional(dictionary(label)),
  /** Further marks for a missing value. */
  missing: v.optional(v.array(label)),
  /** Rows to leave out, by a column and its cells. */
  skip: v.optional(dictionary(v.array(label))),
  /** Columns that are left unread on purpose. */
  ignore: v.optional(v.array(label)),
  /** The decimal mark, for a table whose numbers don't settle it. */
  decimal: v.optional(v.picklist([".", ","])),
  /** What comes first in a date such as 03/01/2024, for a table whose rows don't settle it. */
  dates: v.optional(v.picklist(["day-first", "month-first"])),
  /** Leaves out observations whose input is missing. */
  incomplete: v.optional(v.literal("drop")),
});
export type DataOptions = v.InferInput<typeof dataSchema>;

/** The keys that every kind has, to spread into its `strictObject`. */
export function modelHeader<const Kind extends string>(kind: Kind) {
  return {
    $schema: v.optional(v.string()),
    kind: v.literal(kind),
    version: v.literal(1, "must be 1, the only version of the format that this release reads"),
    data: v.optional(dataSchema),
  };
}

interface Fault {
  readonly issue: v.BaseIssue<unknown>;
  readonly steps: readonly v.IssuePathItem[];
}

const isKeyFault = ({ steps }: Fault): boolean => steps.at(-1)?.origin === "key";
const isUnknownKey = (fault: Fault): boolean => isKeyFault(fault) && fault.issue.expected === "never";
const depthOf = (fault: Fault): number =>
  fault.steps.length - (isKeyFault(fault) ? 0.5 : 0) + (fault.issue.kind === "validation" ? 0.25 : 0);

/** Of a union's alternatives, the faults of those that got furthest into the value; else the issue itself. */
function faultsOf(issue: v.BaseIssue<unknown>, above: readonly v.IssuePathItem[]): Fault[] {
  const own: Fault = { issue, steps: [...above, ...(issue.path ?? [])] };
  const inner = (issue.issues ?? []).flatMap((alternative) => faultsOf(alternative, own.steps));
  const deepest = inner.reduce((depth, fault) => Math.max(depth, depthOf(fault)), 0);
  return deepest > depthOf(own) ? inner.filter((fault) => depthOf(fault) === deepest) : [own];
}

/** The schemas that may stand at `schema`'s place, with unions, options and lazy schemas opened. */
export function alternativesOf(schema: v.GenericSchema): v.GenericSchema[] {
  if (schema === label) return [schema];
  if ("getter" in schema) return alternativesOf((schema as v.LazySchema<v.GenericSchema>).getter(undefined));
  if ("wrapped" in schema) return alternativesOf(schema.wrapped as v.GenericSchema);
  if (schema.type !== "union" && schema.type !== "variant") return [schema];
  return (schema as v.UnionSchema<v.GenericSchema[], undefined>).options.flatMap(alternativesOf);
}

/** The schemas that may stand under `key` of a value that matches one of `schemas`. */
export function schemasBelow(schemas: readonly v.GenericSchema[], key: string | number): v.GenericSchema[] {
  return schemas.flatMap(alternativesOf).flatMap((schema) => {
    const { entries, item, value } = schema as {
      entries?: Record<string, v.GenericSchema>;
      item?: v.GenericSchema;
      value?: v.GenericSchema;
    };
    const below = entries && Object.hasOwn(entries, key) ? entries[key] : typeof key === "number" ? item : value;
    return below ? alternativesOf(below) : [];
  });
}

function keysAt(schema: v.GenericSchema, path: Path): Set<string> {
  const schemas = path.reduce(schemasBelow, alternativesOf(schema));
  return new Set(schemas.flatMap((found) => ("entries" in found ? Object.keys(found.entries as object) : [])));
}

const pathOf = ({ steps }: Fault): Path => steps.map((step) => step.key as string | number);

function plainWords(types: string | null): string {
  const words: Record<string, string> = { Object: "a map", Array: "a list", number: "a number", string: "text" };
  const alternatives = new Set((types ?? "").replace(/^\(|\)$/g, "").split(" | "));
  return [...alternatives].map((type) => (Object.hasOwn(words, type) ? words[type] : type)).join(" or ");
}

function errorOf(schema: v.GenericSchema, faults: readonly Fault[]): ModelError {
  // A misspelt key also shows as a missing one, and the misspelling is the cause.
  for (const path of faults.filter(isUnknownKey).map(pathOf)) {
    const [key, known] = [String(path.at(-1)), keysAt(schema, path.slice(0, -1))];
    if (!known.has(key)) return new ModelError(unknownName("key", key, known), { path });
  }
  const [fault] = faults;
  const { issue } = fault;
  const path = pathOf(fault);
  const key = formatPath(path.slice(-1));
  if (isUnknownKey(fault)) return new ModelError(`"${key}" doesn't go with the keys beside it`, { path });
  if (isKeyFault(fault)) return new ModelError(`the key "${key}" is missing`, { path: path.slice(0, -1) });
  const rule = issue.message.startsWith("Invalid type") ? `must be ${plainWords(issue.expected)}` : issue.message;
  return new ModelError(`${rule} (found ${plainWords(issue.received)})`, { path });
}

/**
 * Returns a private copy of `model` once it matches `schema`.
 * @throws {@link ModelError} for the first fault, with its path.
 */
export function checkModel<Schema extends v.GenericSchema>(schema: Schema, model: unknown): v.InferInput<Schema> {
  const { issues } = v.safeParse(schema, model);
  if (!issues) return copyOf(model);
  throw errorOf(
    schema,
    issues.flatMap((issue) => faultsOf(issue, [])),
  );
}

/** A deep copy of plain data. */
export function copyOf<T>(data: T): T {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return (data.some(isObject) ? data.map(copyOf) : data.slice()) as T;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, copyOf(value)])) as T;
}

const isObject = (value: unknown): boolean => typeof value === "object";
