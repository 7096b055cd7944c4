import { ascending, pick } from "@liftpgm/core";
import { ascends, indexAfter, orderBy } from "../evidence/order";
import type { Events, Requests } from "../solver";

/** Asked times without a row. Time k belongs in `series[k]`, before the event `positions[k]`. */
export interface Extras {
  readonly series: number[];
  readonly steps: number[];
  readonly positions: number[];
}

/** The events with one more at each asked time that had none, and requests that refer to them. */
export interface Placed {
  readonly events: Events;
  readonly requests: Requests;
  /** The number that an observed event had before. */
  original(event: number): number;
}

function sortedByEvent(requests: Requests): Requests {
  if (ascends(requests.events)) return requests;
  const order = orderBy(requests.events);
  const [events, channels, slots] = [requests.events, requests.channels, requests.slots].map((column) =>
    pick(column, order),
  );
  return { events, channels, slots };
}

/** A request for extra time k has the event ~k, which this overwrites. Linear in the number of events. */
export function place(events: Events, requests: Requests, extras: Extras): Placed {
  const { series, steps, positions } = extras;
  if (steps.length === 0) return { events, requests: sortedByEvent(requests), original: (event) => event };

  const compare = (a: number, b: number): number => series[a] - series[b] || steps[a] - steps[b];
  const eventOfExtra = new Int32Array(steps.length);
  const distinct: number[] = [];
  const order = ascending(steps.length);
  if (order.some((extra) => extra > 0 && compare(extra - 1, extra) > 0)) order.sort(compare);
  for (const extra of order) {
    if (distinct.length === 0 || compare(distinct[distinct.length - 1], extra) !== 0) distinct.push(extra);
    eventOfExtra[extra] = positions[extra] + distinct.length - 1;
  }
  const before = new Int32Array(distinct.length).map((_, k) => positions[distinct[k]]);
  const inSeries = before.map((_, k) => series[distinct[k]]);
  const added = before.map((position, k) => position + k);

  const widen = <Column extends Float64Array | Int32Array>(
    column: Column,
    wide: Column,
    fill: (extra: number) => number,
  ): Column => {
    for (let k = 0, from = 0; k <= distinct.length; k++) {
      const to = k < distinct.length ? before[k] : column.length;
      if (to > from) wide.set(column.subarray(from, to), from + k);
      if (k < distinct.length) wide[added[k]] = fill(distinct[k]);
      from = to;
    }
    return wide;
  };
  const length = events.steps.length + distinct.length;
  const asked = requests.events;
  for (let k = 0; k < asked.length; k++) {
    asked[k] = asked[k] < 0 ? eventOfExtra[~asked[k]] : asked[k] + indexAfter(before, 0, before.length, asked[k]);
  }
  return {
    events: {
      bounds: events.bounds.map((bound, index) => bound + indexAfter(inSeries, 0, inSeries.length, index - 1)),
      steps: widen(events.steps, new Float64Array(length), (extra) => steps[extra]),
      values: widen(events.values, new Float64Array(length), () => Number.NaN),
      channels: widen(events.channels, new Int32Array(length), () => 0),
    },
    requests: sortedByEvent(requests),
    original: (event) => event - indexAfter(added, 0, added.length, event),
  };
}
