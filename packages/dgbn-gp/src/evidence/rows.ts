import { ascending, Buckets, EvidenceError, pick } from "@liftpgm/core";
import type { Clock } from "../time/clock";
import { ascends, indexAfter, orderBy } from "./order";
import { type Stack, stampOf } from "./sheet";

/** A stack's rows in order of series and time. Rows of one time keep their order. */
export interface SortedRows {
  readonly bounds: Int32Array;
  readonly steps: Float64Array;
  /** Each sorted row's number in the stack. Absent if the stack was in order. */
  readonly order?: Int32Array;
  /** Whether any two rows share a series and a time. */
  readonly repeats: boolean;
  readonly stampsAreSteps: boolean;
}

function trendOf(steps: Float64Array, from: number, to: number): "rising" | "repeating" | "unsorted" {
  let repeats = false;
  for (let i = from + 1; i < to; i++) {
    if (steps[i] > steps[i - 1]) continue;
    if (steps[i] !== steps[i - 1]) return "unsorted";
    repeats = true;
  }
  if (from < to && !Number.isFinite(steps[from] - steps[to - 1])) return "unsorted";
  return repeats ? "repeating" : "rising";
}

function checkTimes(clock: Clock, stack: Stack, steps: Float64Array): void {
  for (let row = 0; row < steps.length; row++) {
    if (Number.isFinite(steps[row])) continue;
    const [sheet, own] = stack.origin(row);
    const stamp = stampOf(clock, stack.stamps[row], sheet.placeOf(own));
    throw new EvidenceError(`the time ${clock.format(stamp)} is too many steps from the start`, sheet.placeOf(own));
  }
}

/** Where each series begins among rows that are in order of series, with the number of rows at the end. */
function boundsInOrder(series: Int32Array | undefined, count: number, rows: number): Int32Array {
  if (!series) return Int32Array.of(0, rows);
  return ascending(count + 1).map((index) => indexAfter(series, 0, rows, index - 1));
}

/** Linear in time, and copies nothing for rows that are in order. */
export function sortRows(clock: Clock, stack: Stack, seriesCount: number): SortedRows {
  const given = clock.stepsOf(stack.stamps);
  const { series } = stack;
  const bySeries = series && !ascends(series) ? new Buckets(series, seriesCount) : undefined;
  const bounds = bySeries?.starts ?? boundsInOrder(series, seriesCount, given.length);
  let order = bySeries?.items;
  let steps = order ? pick(given, order) : given;
  let [repeats, checked] = [false, false];
  for (let index = 0; index < seriesCount; index++) {
    const [from, to] = [bounds[index], bounds[index + 1]];
    let trend = trendOf(steps, from, to);
    if (trend === "unsorted") {
      if (!checked) checkTimes(clock, stack, given);
      checked = true;
      order ??= ascending(given.length);
      if (steps === given) steps = given.slice();
      const own = orderBy(steps.subarray(from, to));
      order.set(pick(order.subarray(from, to), own), from);
      steps.set(pick(steps.subarray(from, to), own), from);
      trend = trendOf(steps, from, to);
    }
    repeats ||= trend !== "rising";
  }
  return { bounds, steps, order, repeats, stampsAreSteps: given === stack.stamps };
}

/** Calls `visit` with the sorted rows `from` to `to` - 1 of each time of each series. */
export function forEachTime(
  { bounds, steps }: Pick<SortedRows, "bounds" | "steps">,
  visit: (series: number, from: number, to: number) => void,
): void {
  for (let series = 0; series + 1 < bounds.length; series++) {
    for (let from = bounds[series], to = from; from < bounds[series + 1]; from = to) {
      while (to < bounds[series + 1] && steps[to] === steps[from]) to++;
      visit(series, from, to);
    }
  }
}
