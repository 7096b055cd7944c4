import { type ErrorClass, type Path, textOf } from "@liftpgm/core";
import {
  boolCoreTag,
  CORE_SCHEMA,
  defineMappingTag,
  EVENT_ID,
  type Event,
  floatCoreTag,
  getScalarValue,
  intCoreTag,
  loadAll,
  mapTag,
  mergeTag,
  NOT_RESOLVED,
  nullCoreTag,
  parseEvents,
  type ScalarTagDefinition,
  type Schema,
  YAMLException,
} from "js-yaml";
import { checkLimit, LIMITS } from "../limits";
import { countLineEnds, countOf, quote, type TextFile } from "../text";
import { keepSpelling, spellingOf } from "./spelling";

function keepingSpelling(tag: ScalarTagDefinition): ScalarTagDefinition {
  return {
    ...tag,
    resolve(source, isExplicit, tagName) {
      const value = tag.resolve(source, isExplicit, tagName);
      const printsAsTyped = source === "" || (value !== null && String(value) === source);
      return value === NOT_RESOLVED || printsAsTyped ? value : keepSpelling(source);
    },
  };
}

function spellingSchema(): Schema {
  const keyOf = (key: unknown): unknown => (typeof key === "string" ? spellingOf(key) : key);
  const textKeys = defineMappingTag<Record<string, unknown>>(mapTag.tagName, {
    ...mapTag,
    finalize: undefined,
    addPair: (map, key, value) => mapTag.addPair(map, keyOf(key), value),
    has: (map, key) => mapTag.has(map, keyOf(key)),
  });
  const scalars = [nullCoreTag, boolCoreTag, intCoreTag, floatCoreTag].map(keepingSpelling);
  return CORE_SCHEMA.withTags(scalars, mergeTag, textKeys);
}

function checkSize({ name, text }: TextFile): void {
  checkLimit(text.length, LIMITS.yamlCharacters, "characters of YAML, or of JSON with a fault", name);
  const entries = countOf(text, ",") + countLineEnds(text);
  checkLimit(entries, LIMITS.yamlEntries, "entries of YAML, or of JSON with a fault", name);
}

export function parseYaml(file: TextFile, Fault: ErrorClass): unknown {
  checkSize(file);
  const source = file.name;
  try {
    const documents = loadAll(file.text, {
      schema: spellingSchema(),
      maxDepth: LIMITS.nesting,
      maxTotalMergeKeys: LIMITS.aliasedValues,
    });
    const filled = documents.filter((document) => document !== null);
    if (filled.length === 1) return filled[0];
    throw new Fault(filled.length === 0 ? "the file is empty" : "the file holds several YAML documents", { source });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const { reason, mark } = error;
    const rest = mark && /^.*/.exec(file.text.slice(mark.position))?.[0].trim();
    const place = { source, line: mark && mark.line + 1, column: mark && mark.column + 1 };
    throw new Fault(rest ? `${reason}, at ${quote(rest)}` : reason, place);
  }
}

/** The events that begin the children of the node at `events[parent]`: in a map, keys and values by turns. */
function childrenOf(events: readonly Event[], parent: number): number[] {
  const opens = ({ type }: Event): boolean => type === EVENT_ID.MAPPING || type === EVENT_ID.SEQUENCE;
  const children: number[] = [];
  for (let at = parent + 1, depth = Number(opens(events[parent])); depth > 0; at++) {
    if (events[at].type === EVENT_ID.POP) depth--;
    else if (depth === 1) children.push(at);
    if (opens(events[at])) depth++;
  }
  return children;
}

function offsetOf(event: Event): number {
  return "start" in event ? event.start : "valueStart" in event ? event.valueStart : -1;
}

const ROOT = 1;

/** Where the key or item at `path` begins, or else the nearest above it. Undefined if the file is too large to tell. */
export function offsetOfPath(file: TextFile, path: Path): number | undefined {
  let events: Event[];
  try {
    checkSize(file);
    events = parseEvents(file.text, {});
  } catch {
    return undefined;
  }
  const isKey = (event: Event, key: string): boolean =>
    event.type === EVENT_ID.SCALAR && textOf(getScalarValue(file.text, event)) === textOf(key);
  let [node, offset] = [ROOT, offsetOf(events[ROOT])];
  for (const step of path) {
    const children = childrenOf(events, node);
    const inMap = events[node].type === EVENT_ID.MAPPING;
    const index = inMap ? children.findIndex((at, i) => i % 2 === 0 && isKey(events[at], String(step))) : Number(step);
    if (children[index] === undefined) break;
    offset = Math.max(offset, offsetOf(events[children[index]]));
    node = children[index + Number(inMap)];
  }
  return offset;
}

/** Where each item of the file's list begins. */
export function itemOffsets(text: string): number[] {
  const events = parseEvents(text, {});
  let offset = 0;
  return childrenOf(events, ROOT).map((at) => {
    offset = Math.max(offset, offsetOf(events[at]));
    return offset;
  });
}
