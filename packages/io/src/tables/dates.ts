import { quote } from "../text";
import type { CellReader, TableContext } from "./cells";
import type { Passage } from "./passage";
import { isTotal, totalsReason } from "./totals";

export type DateOrder = "day-first" | "month-first";

const MONTHS = "january february march april may june july august september october november december".split(" ");

/** A time of day at the end of a cell, with its offset from UTC. */
const CLOCK = /(?:T|,? )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])m)? ?(?:z|utc|gmt|([+-])(\d\d):?(\d\d)?)?$/i;
/** 2024.5 is more likely the middle of the year than May. */
const YEAR_FIRST = /^(\d{4})(?!\.\d$)(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/;
const QUARTER = /^(\d{4})[- ]?Q([1-4])$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const NAMED_MONTH = /^(?:(\d\d?)(?:st|nd|rd|th|\.)?[- ])?([a-z]{3,9})\.?[- ](?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})$/i;
const DAY = 86_400_000;

/** Milliseconds since 1970, or NaN for a day that the calendar lacks. */
function startOfDay(year: number, month: number, day: number): number {
  // Date.UTC takes years below 100 to be in the 1900s, and the calendar repeats every 400 years.
  const time = Date.UTC(year + 400, month - 1, day);
  const exists = month >= 1 && month <= 12 && day >= 1 && (day <= 28 || time < Date.UTC(year + 400, month, 1));
  return exists ? time - 146_097 * DAY : Number.NaN;
}

/** A date whose parts can be read in one way only, or NaN. */
function plainDate(text: string): number {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return startOfDay(Number(iso[1] ?? iso[4]), Number(iso[2] ?? iso[5] ?? 1), Number(iso[3] ?? iso[6] ?? 1));
  const quarter = QUARTER.exec(text);
  if (quarter) return startOfDay(Number(quarter[1]), 3 * Number(quarter[2]) - 2, 1);
  const [, dayBefore, name, dayAfter, year] = NAMED_MONTH.exec(text.replace(WEEKDAY, "")) ?? [];
  if (!name || (dayBefore && dayAfter)) return Number.NaN;
  const month = MONTHS.findIndex((full) => full.startsWith(name.toLowerCase())) + 1;
  return startOfDay(Number(year), month, Number(dayBefore ?? dayAfter ?? 1));
}

export function looksLikeDate(cell: string): boolean {
  const date = cell.replace(CLOCK, "");
  return YEAR_LAST.test(date) || !Number.isNaN(plainDate(date));
}

function millisecondsOf([, hour, minute, second = "0", half, sign, zoneHour, zoneMinute]: RegExpExecArray): number {
  const seconds = Number(second.replace(",", "."));
  if (Number(hour) > (half ? 12 : 24) || Number(minute) > 59 || seconds >= 61) return Number.NaN;
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour);
  const zone = sign ? Number(`${sign}1`) * (60 * Number(zoneHour) + Number(zoneMinute ?? 0)) : 0;
  return (60 * hours + Number(minute) - zone) * 60_000 + Math.round(1000 * seconds);
}

const ISO_CLOCK = /[T ](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{3})?)?(?:Z|\+00:00)?/y;

/** The short way for the usual time of day, from `start` to `end`, in milliseconds; else NaN. */
function isoClock(text: string, start: number, end: number): number {
  ISO_CLOCK.lastIndex = start;
  if (!ISO_CLOCK.test(text) || ISO_CLOCK.lastIndex !== end) return Number.NaN;
  const digit = (at: number): number => text.charCodeAt(start + at) - 48;
  const minutes = 600 * digit(1) + 60 * digit(2) + 10 * digit(4) + digit(5);
  if (text[start + 6] !== ":") return 60_000 * minutes;
  const fraction = text[start + 9] === "." ? 100 * digit(10) + 10 * digit(11) + digit(12) : 0;
  return 60_000 * minutes + 10_000 * digit(7) + 1000 * digit(8) + fraction;
}

/** Dates as milliseconds since 1970 UTC. Those like 03/01/2024 wait until a row has settled which part is the day. */
export class DateReader implements CellReader {
  private readonly values: Float64Array;
  /** The rows that were read day first, each with its value if the month comes first. */
  private readonly waiting: { row: number; cell: string; otherwise: number }[] = [];
  private settledBy = "the model's data.dates";
  private lastDate = "";
  private lastStart = Number.NaN;

  constructor(
    private readonly context: TableContext,
    private readonly name: string,
    private order: DateOrder | undefined,
  ) {
    this.values = new Float64Array(context.capacity);
  }

  read({ text }: Passage, start: number, end: number, row: number): void {
    const { lastDate, lastStart } = this;
    const isSameDay = !Number.isNaN(lastStart) && text.startsWith(lastDate, start) && end > start + lastDate.length;
    const quick = isSameDay ? lastStart + isoClock(text, start + lastDate.length, end) : Number.NaN;
    this.values[row] = Number.isNaN(quick) ? this.parse(text.slice(start, end).trim(), row) : quick;
  }

  finish(rows: number): Float64Array {
    if (!this.order && this.waiting.length > 0) {
      const [{ cell, row }] = this.waiting;
      const advice = "add data: { dates: day-first } or data: { dates: month-first } to the model";
      this.context.refuse(`no row settles whether the day or the month comes first in ${quote(cell)}; ${advice}`, row);
    }
    if (this.order === "month-first") for (const { row, otherwise } of this.waiting) this.values[row] = otherwise;
    return this.values.subarray(0, rows);
  }

  private parse(cell: string, row: number): number {
    const clock = cell.length > 10 ? CLOCK.exec(cell) : null;
    const date = clock ? cell.slice(0, clock.index) : cell;
    const time = clock ? millisecondsOf(clock) : 0;
    if (date !== this.lastDate) {
      this.lastDate = date;
      this.lastStart = plainDate(date);
    }
    const value = time + (Number.isNaN(this.lastStart) ? this.yearLast(date, time, row) : this.lastStart);
    if (Number.isNaN(value) && !this.context.isMissing(cell)) {
      if (isTotal(cell)) this.context.refuse(totalsReason(this.name, cell), row);
      const example = "such as 2024-01-31 or 2024-01-31 14:30, with all four digits of the year";
      this.context.refuse(`${this.name} must be a date ${example}, not ${quote(cell)}`, row);
    }
    return value;
  }

  private yearLast(cell: string, time: number, row: number): number {
    const parts = YEAR_LAST.exec(cell);
    if (!parts) return Number.NaN;
    const [first, second, year] = [Number(parts[1]), Number(parts[3]), Number(parts[4])];
    const [dayFirst, monthFirst] = [startOfDay(year, second, first), startOfDay(year, first, second)];
    if (Number.isNaN(dayFirst) !== Number.isNaN(monthFirst)) {
      const order = Number.isNaN(dayFirst) ? "month-first" : "day-first";
      if (!this.order) [this.order, this.settledBy] = [order, quote(cell)];
      if (order !== this.order) this.context.refuse(`${quote(cell)} is ${order}, but ${this.settledBy} is not`, row);
    } else if (!this.order && first !== second) this.waiting.push({ row, cell, otherwise: monthFirst + time });
    return this.order === "month-first" ? monthFirst : dayFirst;
  }
}
