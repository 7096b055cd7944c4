import {
  type ErrorClass,
  formatCount,
  formatTerm,
  type Place,
  parseTerm,
  TooCostlyError,
  unknownName,
} from "@liftpgm/core";
import type { Prior } from "../model/prior";
import type { Shape } from "../model/shape";
import { type Clock, stepOf } from "./clock";
import { parseDate } from "./dates";

/** A term of a series, such as `price(AAPL,2010-03-01)`, `level(1971..1980)` or `price(*,*)`. */
export interface SeriesTerm {
  /** An index into the names that were allowed. */
  readonly field: number;
  /** The value of each `by` column, or null for `*`. */
  readonly key: readonly (string | null)[];
  /** Absent for `*`. */
  readonly stamps?: Float64Array;
  /** A single time, as it was written. */
  readonly written?: string;
}

const LONGEST_RANGE = 2e7;
/** The `snap` that a refusal suggests. */
const SNAP = 0.01;

export function termName(name: string, key: readonly string[], time: string): string {
  return key.length === 0 ? `${name}(${time})` : formatTerm({ name, args: [...key, time] });
}

export function notATime(clock: Clock, text: string): string {
  if (clock.dates) return `the time "${text}" must be a date such as 2024-03-01 or 2024-03-01T12:30`;
  const advice = Number.isNaN(parseDate(text.split("..")[0]))
    ? ""
    : "; for dates, add time: { start: DATE, step: day }";
  return `the time "${text}" must be a finite number${advice}`;
}

/** The times from `first` on, a step apart, that don't pass `last`. */
function rangeOf(clock: Clock, first: number, last: number, text: string): Float64Array {
  const from = stepOf(clock, first);
  const count = Math.floor(stepOf(clock, last) - from + 1e-9) + 1;
  if (!(count <= LONGEST_RANGE)) {
    const reason = `${text} has ${formatCount(count)} times, and a range may have ${formatCount(LONGEST_RANGE)}`;
    throw new TooCostlyError(reason, count, LONGEST_RANGE);
  }
  return new Float64Array(count).map((_, k) => clock.stampOf(from + k));
}

export function parseSeriesTerm(
  { by, clock }: Shape,
  names: readonly string[],
  text: string,
  Fault: ErrorClass,
  place?: Place,
): SeriesTerm {
  const { name, args } = parseTerm(text, Fault, place);
  const field = names.indexOf(name);
  if (field < 0) throw new Fault(unknownName("variable", name, names), place);
  if (args.length !== by.length + 1)
    throw new Fault(`${text} must be written ${name}(${[...by, "time"].join(",")})`, place);
  const [key, time] = [args.slice(0, -1), args[by.length]];
  if (time === null) return { field, key };
  const ends = time.split("..").map((end) => clock.parse(end));
  if (ends.length > 2 || ends.some(Number.isNaN)) throw new Fault(`${text}: ${notATime(clock, time)}`, place);
  if (ends.length === 1) return { field, key, stamps: Float64Array.from(ends), written: time };
  if (ends[1] < ends[0]) throw new Fault(`${text}: the range ends before it begins`, place);
  return { field, key, stamps: rangeOf(clock, ends[0], ends[1], text) };
}

/** Why the model has no value at a time, if it has none. */
export function obstacleAt({ clock }: Shape, prior: Prior, step: number): string | undefined {
  if (!Number.isFinite(step)) return "is too many steps from the start";
  if (step < 0 && clock.start !== undefined) return `is before the model's start, ${clock.format(clock.start)}`;
  if (step < 0 && prior.startedKernel) return `is before time 0, where the kernel ${prior.startedKernel} begins`;
  const obstacle = Number.isInteger(step) ? undefined : prior.obstacleBetweenSteps();
  if (!obstacle) return undefined;
  const nearest = clock.format(clock.stampOf(Math.round(step)));
  const advice =
    Math.abs(step - Math.round(step)) <= SNAP
      ? `if it is that step rounded, add time: { snap: ${SNAP} }`
      : "to make this time a step, change time.start, time.step or time.snap";
  return `lies between steps, but ${obstacle}. The nearest step is ${nearest}; ${advice}`;
}
