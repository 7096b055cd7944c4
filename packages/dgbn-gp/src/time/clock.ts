import { ModelError, numberOf } from "@liftpgm/core";
import type { CALENDAR_UNITS, TimeOptions } from "../model/schema";
import { DAY, dateFormatter, monthsAfter, parseDate } from "./dates";

/** Converts between steps since the start and stamps: times as users give them, with dates in milliseconds since 1970. */
export interface Clock {
  readonly dates: boolean;
  /** The stamp of step 0, if earlier times are refused. */
  readonly start?: number;
  /** NaN for text that is no time. */
  parse(text: string): number;
  format(stamp: number): string;
  /** May return `stamps` itself. */
  stepsOf(stamps: Float64Array): Float64Array;
  stampOf(step: number): number;
}

type Unit = (typeof CALENDAR_UNITS)[number];

const MILLISECONDS: Partial<Record<Unit, number>> = { second: 1e3, minute: 6e4, hour: 3.6e6, day: DAY, week: 7 * DAY };
const MONTHS: Partial<Record<Unit, number>> = { month: 1, quarter: 3, year: 12 };
const MEAN_MONTH = (365.2425 * DAY) / 12;
/** Rounding alone moves a time by up to this share of itself or of the start. */
const ROUNDING = 4 * 2 ** -52;

export function stepOf(clock: Clock, stamp: number): number {
  return clock.stepsOf(Float64Array.of(stamp))[0];
}

function allWhole(numbers: Float64Array): boolean {
  for (let i = 0; i < numbers.length; i++) if (Math.floor(numbers[i]) !== numbers[i]) return false;
  return true;
}

function evenSteps(start: number, step: number, snap: number): Pick<Clock, "stepsOf" | "stampOf"> {
  const stepsOf = (stamps: Float64Array): Float64Array => {
    if (start === 0 && step === 1 && allWhole(stamps)) return stamps;
    const steps = new Float64Array(stamps.length);
    const least = Math.max(snap * step, ROUNDING * Math.abs(start));
    for (let i = 0; i < steps.length; i++) {
      const exact = (stamps[i] - start) / step;
      const whole = Math.floor(exact + 0.5);
      const distance = Math.abs(stamps[i] - (start + whole * step));
      steps[i] = distance <= least || distance <= ROUNDING * Math.abs(stamps[i]) ? whole : exact;
    }
    return steps;
  };
  return { stepsOf, stampOf: (steps) => tidy(start + steps * step, start) };
}

/** 0.3 for 0.30000000000000004: the shorter number, if it is the same time. */
function tidy(stamp: number, start: number): number {
  if (Number.isInteger(stamp)) return stamp;
  const short = Number(stamp.toPrecision(14));
  return Math.abs(short - stamp) <= (ROUNDING / 2) * Math.max(Math.abs(stamp), Math.abs(start)) ? short : stamp;
}

/** Steps of `months` each. A time between two steps lies the same share of the way in days. */
function calendarSteps(start: number, months: number, snap: number): Pick<Clock, "stepsOf" | "stampOf"> {
  const after = monthsAfter(start);
  const stepAt = (stamp: number): number => {
    const nearest = Math.round((stamp - start) / (months * MEAN_MONTH));
    const mark = after(months * nearest);
    if (stamp === mark) return nearest + 0;
    const share = (stamp - mark) / Math.abs(after(months * (nearest + Math.sign(stamp - mark))) - mark);
    return (Math.abs(share - Math.round(share)) <= snap ? Math.round(share) : share) + nearest + 0;
  };
  return {
    stepsOf: (stamps) => stamps.map(stepAt),
    stampOf(step) {
      const whole = Math.floor(step);
      const mark = after(months * whole);
      return mark + Math.round((step - whole) * (after(months * (whole + 1)) - mark));
    },
  };
}

/** The clock of a model's `time` key. Without one, a process takes any number as it is, and a network steps from 0 by 1. */
export function clockOf(time: TimeOptions | undefined, stepped: boolean): Clock {
  const { start = 0, step = 1, snap = 0 } = time ?? {};
  const numbers = { dates: false, parse: numberOf, format: String };
  if (!time && !stepped) return { ...numbers, stepsOf: (stamps) => stamps, stampOf: (steps) => tidy(steps, 0) };
  if (typeof step === "number") {
    if (typeof start === "number") {
      return {
        ...numbers,
        ...evenSteps(start, step, snap),
        start: stepped || time?.start !== undefined ? start : undefined,
      };
    }
    throw new ModelError(`must be a number, or a date with a step such as day or month (found "${start}")`, {
      path: ["time", "start"],
    });
  }
  const first = parseDate(String(start));
  if (Number.isNaN(first)) {
    throw new ModelError(`a step of one ${step} needs a start that is a date, such as 2024-03-01`, {
      path: time?.start === undefined ? ["time"] : ["time", "start"],
    });
  }
  const length = MILLISECONDS[step];
  return {
    dates: true,
    start: first,
    parse: parseDate,
    format: dateFormatter((length ?? DAY) >= DAY),
    ...(length ? evenSteps(first, length, snap) : calendarSteps(first, MONTHS[step] as number, snap)),
  };
}
