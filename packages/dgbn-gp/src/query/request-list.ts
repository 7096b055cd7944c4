import { channelOf } from "../model/prior";
import type { Requests } from "../solver";
import type { Curve } from "./curves";
import type { Extras } from "./placement";

/** Collects the requests for a job's curves. A request at extra time k has the event ~k. */
export class RequestList {
  readonly extras: Extras = { series: [], steps: [], positions: [] };
  private readonly all: Requests;
  private count = 0;

  constructor(capacity: number) {
    const [events, channels, slots] = [0, 0, 0].map(() => new Int32Array(capacity));
    this.all = { events, channels, slots };
  }

  /** Adds curves with the same times, whose slots follow one another from `start`. A slot with an `observed` value needs no request. */
  add(curves: readonly Curve[], start: number, observed: Float64Array | undefined): void {
    const { events, channels, slots } = this.all;
    const { series, steps, events: found } = curves[0];
    const variables = curves.map(({ variable }) => variable);
    let { count } = this;
    for (let point = 0; point < steps.length; point++) {
      const step = steps[point];
      const event = found[point] >= 0 ? found[point] : this.addExtra(series, step, ~found[point]);
      for (let curve = 0; curve < variables.length; curve++) {
        const slot = start + curve * steps.length + point;
        if (observed !== undefined && !Number.isNaN(observed[slot])) continue;
        events[count] = event;
        channels[count] = channelOf(variables[curve], step);
        slots[count++] = slot;
      }
    }
    this.count = count;
  }

  listed(): Requests {
    const { events, channels, slots } = this.all;
    const used = (column: Int32Array): Int32Array => column.subarray(0, this.count);
    return { events: used(events), channels: used(channels), slots: used(slots) };
  }

  private addExtra(series: number, step: number, position: number): number {
    this.extras.series.push(series);
    this.extras.positions.push(position);
    return ~(this.extras.steps.push(step) - 1);
  }
}
