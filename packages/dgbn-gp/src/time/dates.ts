export const DAY = 86_400_000;
/** A date is valid within this many milliseconds of 1970. */
const LATEST = 8.64e15;

const ISO_DATE =
  /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:Z|([+-])(\d\d)(?::?(\d\d))?)?)?)?)?$/i;

/** The start of a day in UTC. Months count from 0 and may overflow. `Date.UTC` would move the years 0 to 99. */
function utcDay(year: number, month: number, day: number): number {
  return new Date(0).setUTCFullYear(year, month, day);
}

/** Milliseconds since 1970 for `2024`, `2024-03`, `2024-03-01` or `2024-03-01T12:30:00+01:00`; otherwise NaN. No offset is UTC. */
export function parseDate(text: string): number {
  const match = ISO_DATE.exec(text.trim());
  if (!match) return Number.NaN;
  const [year, month = 1, day = 1, hour = 0, minute = 0, second = 0, , zoneHours = 0, zoneMinutes = 0] = match
    .slice(1)
    .map((field) => (field === undefined ? undefined : Number(field)));
  const midnight = utcDay(year as number, month - 1, day);
  if (new Date(midnight).getUTCMonth() !== month - 1 || hour > 23 || minute > 59 || second >= 60) return Number.NaN;
  const zone = (match[7] === "-" ? -1 : 1) * (60 * zoneHours + zoneMinutes);
  return midnight + (60 * hour + minute - zone) * 60_000 + Math.round(second * 1e6) / 1e3;
}

/** A function that writes ISO dates, with the time of day unless `daily` and at midnight. It is quick for runs within a day. */
export function dateFormatter(daily: boolean): (stamp: number) => string {
  let [lastDay, date] = [Number.NaN, ""];
  const two = (count: number): string => (count < 10 ? "0" : "") + Math.floor(count);
  return (stamp) => {
    if (!(Math.abs(stamp) <= LATEST)) return String(stamp);
    const day = Math.floor(stamp / DAY);
    if (day !== lastDay) [lastDay, date] = [day, new Date(day * DAY).toISOString().slice(0, -14)];
    const seconds = (stamp - day * DAY) / 1000;
    if (seconds === 0 && daily) return date;
    if (!Number.isInteger(seconds)) return new Date(stamp).toISOString();
    return `${date}T${two(seconds / 3600)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}Z`;
  };
}

/**
 * A function for the time a whole number of months after `start`, on the same day of the month or else its last.
 * From the last day of a month, it gives the last day of each.
 */
export function monthsAfter(start: number): (months: number) => number {
  const date = new Date(start);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
  const midnight = utcDay(year, month, day);
  const fromEnd = midnight === utcDay(year, month + 1, 0);
  const known = new Map<number, number>();
  return (months) => {
    let stamp = known.get(months);
    if (stamp === undefined) {
      const end = utcDay(year, month + months + 1, 0);
      stamp = (fromEnd ? end : Math.min(end, utcDay(year, month + months, day))) + start - midnight;
      if (known.size < 1e5) known.set(months, stamp);
    }
    return stamp;
  };
}
