import { QueryError, type Random } from "@liftpgm/core";
import { indexAfter } from "../evidence/order";
import type { Inference } from "../inference";
import { channelOf } from "../model/prior";
import type { Sums, Task } from "../solver";
import { type Curve, pointCount, pointName } from "./curves";
import { type Extras, type Placed, place } from "./placement";

function sameView(a: Int32Array, b: Int32Array): boolean {
  return a === b || (a.length > 64 && a.length === b.length && a.buffer === b.buffer && a.byteOffset === b.byteOffset);
}

/** One run of the solver for the points of some curves. Each point has a slot, in order. */
export class Job {
  readonly means: Float64Array;
  readonly variances: Float64Array;
  /** The slot of each curve's first point. */
  readonly starts: Int32Array;
  /** What the inputs add to each slot's mean. */
  private readonly shifts?: Float64Array;
  private readonly placed: Placed;
  private readonly task: Task;

  constructor(
    private readonly inference: Inference,
    private readonly curves: readonly Curve[],
    options: Pick<Task, "filtered" | "joint"> = {},
  ) {
    const count = pointCount(curves);
    this.means = new Float64Array(count);
    this.variances = new Float64Array(count);
    this.starts = new Int32Array(curves.length);
    for (let i = 1; i < curves.length; i++) this.starts[i] = this.starts[i - 1] + curves[i - 1].steps.length;
    if (inference.timeline.shape.inputs.length > 0) this.shifts = this.inputShifts();
    this.placed = this.request(count);
    this.task = { ...this.placed.requests, means: this.means, variances: this.variances, ...options };
    inference.solve(this.placed, this.task);
    this.finish();
    if (options.joint) this.addOwnNoise(options.joint, options.joint.covariance);
  }

  /** The name of a slot's term. The function keeps none of the job's arrays. */
  get namer(): (slot: number) => string {
    const { curves, starts } = this;
    const { timeline } = this.inference;
    return (slot) => {
      const curve = indexAfter(starts, 0, starts.length, slot) - 1;
      return pointName(timeline, curves[curve], slot - starts[curve]);
    };
  }

  /** Adds draws of the sums' deviations from their means to `columns`. */
  sample(sums: Sums, columns: readonly Float64Array[], random: Random): void {
    this.inference.sample(this.placed.events, this.task, { ...sums, columns, random });
    for (const { variance, slots } of this.ownNoises()) {
      for (let draw = 0; draw < columns[0].length; draw++) {
        const noise = Math.sqrt(variance) * random.normal();
        for (const slot of slots) columns[sums.sums[slot]][draw] += sums.weights[slot] * noise;
      }
    }
  }

  private inputShifts(): Float64Array {
    const { timeline, prior } = this.inference;
    const shifts = new Float64Array(this.means.length);
    this.curves.forEach(({ variable, events }, curve) => {
      for (let point = 0, slot = this.starts[curve]; point < events.length; point++, slot++) {
        shifts[slot] = timeline.inputShift(prior, variable, events[point]);
        if (!Number.isNaN(shifts[slot])) continue;
        const input = timeline.missingInput(variable, events[point]);
        throw new QueryError(
          `${this.namer(slot)} needs the input ${input} at that time; add a row with ${input} and no response`,
        );
      }
    });
    return shifts;
  }

  /** Answers the observed points, and makes requests of the others. */
  private request(count: number): Placed {
    const { timeline } = this.inference;
    const [events, channels, slots] = [0, 0, 0].map(() => new Int32Array(count));
    const extras: Extras = { series: [], steps: [], positions: [] };
    const { curves, starts, means } = this;
    const observable = curves.map(({ variable }) => !timeline.shape.measured && timeline.observes(variable));
    const variables = Int32Array.from(curves, ({ variable }) => variable);
    let requests = 0;
    // Neighbouring curves over the same rows are taken a time at a time, which leaves the requests in order.
    for (let from = 0, to = 0; from < curves.length; from = to) {
      const { series, steps, events: found } = curves[from];
      const first = timeline.events.bounds[series];
      while (to < curves.length && sameView(curves[to].events, found)) to++;
      for (let point = 0; point < steps.length; point++) {
        let event = found[point];
        if (event < 0) {
          extras.series.push(series);
          extras.positions.push(~event);
          event = ~(extras.steps.push(steps[point]) - 1);
        }
        for (let curve = from; curve < to; curve++) {
          const slot = starts[curve] + point;
          if (event >= 0 && observable[curve]) {
            means[slot] = timeline.valueAt(variables[curve], event, first);
            if (!Number.isNaN(means[slot])) continue;
          }
          events[requests] = event;
          channels[requests] = channelOf(variables[curve], steps[point]);
          slots[requests++] = slot;
        }
      }
    }
    const used = (column: Int32Array): Int32Array => column.subarray(0, requests);
    return place(this.inference.events, { events: used(events), channels: used(channels), slots: used(slots) }, extras);
  }

  /** The noise that is part of each channel's term. A measurement's isn't. */
  private ownVariances(): Float64Array {
    const { prior, timeline } = this.inference;
    return Float64Array.from(prior.channels, ({ noise }) => (timeline.shape.measured ? 0 : noise));
  }

  /** Turns the moments of signals into those of terms. It goes backwards, since an overflow spoils earlier times too. */
  private finish(): void {
    const { means, variances, shifts } = this;
    const { channels, slots } = this.task;
    const offsets = Float64Array.from(this.inference.prior.channels, ({ offset }) => offset);
    const own = this.ownVariances();
    for (let request = slots.length - 1; request >= 0; request--) {
      const slot = slots[request];
      means[slot] += offsets[channels[request]] + (shifts ? shifts[slot] : 0);
      variances[slot] = Math.max(variances[slot], 0) + own[channels[request]];
      if (!Number.isFinite(means[slot] + variances[slot])) throw overflowError(this.namer(slot));
    }
  }

  /** The terms that have noise of their own, each with the slots that ask for it. */
  private ownNoises(): Iterable<{ variance: number; slots: number[] }> {
    const { events, channels, slots } = this.task;
    const own = this.ownVariances();
    const terms = new Map<number, { variance: number; slots: number[] }>();
    channels.forEach((channel, request) => {
      if (own[channel] === 0) return;
      const key = events[request] * own.length + channel;
      const term = terms.get(key) ?? { variance: own[channel], slots: [] };
      term.slots.push(slots[request]);
      terms.set(key, term);
    });
    return terms.values();
  }

  private addOwnNoise({ count, sums, weights }: Sums, covariance: Float64Array): void {
    for (const { variance, slots } of this.ownNoises()) {
      for (const a of slots)
        for (const b of slots) covariance[sums[a] * count + sums[b]] += weights[a] * weights[b] * variance;
    }
  }
}

export function overflowError(term: string): QueryError {
  return new QueryError(`the answer for ${term} overflows a double; a weight beyond ±1 grows without bound`);
}
