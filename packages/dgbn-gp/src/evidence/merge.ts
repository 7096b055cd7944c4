import { EvidenceError, formatPlace, type Place, pick } from "@liftpgm/core";
import { channelOf } from "../model/prior";
import type { Shape } from "../model/shape";
import type { Events } from "../solver";
import { termName } from "../time/terms";
import { forEachTime, type SortedRows } from "./rows";
import type { SeriesNames } from "./series-names";
import { fieldsOf, type Stack, TAKEN_BACK } from "./sheet";

/** Events with what the rows said of them. Every time that has a row has at least one event. */
export interface Merged extends Events {
  readonly stamps: Float64Array;
  /** For each input that some row has, its value at the time of each event. */
  readonly inputs: readonly (Float64Array | undefined)[];
  /** Each event's row in the stack. Absent if that is its own number. */
  readonly rows?: Int32Array;
  /** Whether some events share a time. */
  readonly repeats: boolean;
}

export function placeIn(stack: Stack, row: number): Place {
  const [sheet, own] = stack.origin(row);
  return sheet.placeOf(own);
}

/** Rows with one observed variable and nothing to reconcile are the events. */
function rowsAsEvents(shape: Shape, stack: Stack, rows: SortedRows, variable: number): Merged {
  const { bounds, steps, order, repeats, stampsAreSteps } = rows;
  const sorted = (column: Float64Array): Float64Array => (order ? pick(column, order) : column);
  const channels = new Int32Array(steps.length);
  if (variable > 0) channels.fill(channelOf(variable, 1));
  for (let series = 0; series + 1 < bounds.length; series++) {
    if (bounds[series] < bounds[series + 1]) channels[bounds[series]] = channelOf(variable, steps[bounds[series]]);
  }
  return {
    bounds,
    steps,
    channels,
    values: sorted(stack.fields[variable] as Float64Array),
    stamps: stampsAreSteps ? steps : sorted(stack.stamps),
    inputs: stack.fields.slice(shape.variables.length).map((column) => column && sorted(column)),
    rows: order,
    repeats,
  };
}

/** Settles the rows of each time: equal values count once, overrides win, and measurements all count. */
function reconcile(
  shape: Shape,
  names: SeriesNames,
  stack: Stack,
  sorted: SortedRows,
  observed: readonly number[],
): Merged {
  const { order } = sorted;
  const variables = shape.variables.length;
  const capacity = sorted.steps.length * Math.max(1, observed.length);
  const [steps, values, stamps] = [0, 0, 0].map(() => new Float64Array(capacity));
  const [channels, rows] = [0, 0].map(() => new Int32Array(capacity));
  const inputs = stack.fields.slice(variables).map((column) => column && new Float64Array(capacity));
  const bounds = new Int32Array(sorted.bounds.length);
  /** The rows whose values count for the field last settled. */
  const standing: number[] = [];
  let [count, repeats] = [0, false];

  const conflict = (field: number, series: number, row: number): EvidenceError => {
    const column = stack.fields[field] as Float64Array;
    const term = termName(fieldsOf(shape)[field], names.keys[series], shape.clock.format(stack.stamps[row]));
    const elsewhere = formatPlace(placeIn(stack, standing[0])) || "an earlier entry";
    return new EvidenceError(
      `${term} is ${column[row]} here, but ${column[standing[0]]} at ${elsewhere}`,
      placeIn(stack, row),
    );
  };

  const settle = (field: number, series: number, from: number, to: number): number => {
    const column = stack.fields[field] as Float64Array;
    let standingCount = 0;
    for (let at = from; at < to; at++) {
      const row = order ? order[at] : at;
      if (Number.isNaN(column[row])) continue;
      if (column[row] === TAKEN_BACK) standingCount = 0;
      else if (standingCount === 0 || (shape.measured && field < variables)) standing[standingCount++] = row;
      else if (row >= stack.firstOverride) standing[0] = row;
      else if (column[row] !== column[standing[0]]) throw conflict(field, series, row);
    }
    return standingCount;
  };

  forEachTime(sorted, (series, from, to) => {
    const [first, firstRow, step] = [count, order ? order[from] : from, sorted.steps[from]];
    for (const variable of observed) {
      for (let k = 0, found = settle(variable, series, from, to); k < found; k++, count++) {
        values[count] = (stack.fields[variable] as Float64Array)[standing[k]];
        channels[count] = channelOf(variable, step);
        rows[count] = standing[k];
      }
    }
    if (count === first) {
      values[count] = Number.NaN;
      rows[count++] = firstRow;
    }
    for (let event = first; event < count; event++) {
      steps[event] = step;
      stamps[event] = stack.stamps[firstRow];
    }
    for (let input = 0; input < inputs.length; input++) {
      const [known, column] = [inputs[input], stack.fields[variables + input]];
      if (!known || !column) continue;
      const value = settle(variables + input, series, from, to) > 0 ? column[standing[0]] : Number.NaN;
      for (let event = first; event < count; event++) known[event] = value;
    }
    repeats ||= count > first + 1;
    bounds[series + 1] = count;
  });
  for (let series = 1; series < bounds.length; series++) bounds[series] = Math.max(bounds[series], bounds[series - 1]);
  return {
    bounds,
    steps: steps.subarray(0, count),
    values: values.subarray(0, count),
    channels: channels.subarray(0, count),
    stamps: stamps.subarray(0, count),
    inputs: inputs.map((column) => column?.subarray(0, count)),
    rows,
    repeats,
  };
}

export function mergeRows(shape: Shape, names: SeriesNames, stack: Stack, sorted: SortedRows): Merged {
  const observed = shape.variables.flatMap((_, variable) => (stack.fields[variable] ? variable : []));
  const settled =
    stack.firstOverride === stack.stamps.length && (!sorted.repeats || (shape.measured && shape.inputs.length === 0));
  return observed.length === 1 && settled
    ? rowsAsEvents(shape, stack, sorted, observed[0])
    : reconcile(shape, names, stack, sorted, observed);
}
