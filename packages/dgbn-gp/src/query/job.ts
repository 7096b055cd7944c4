import { QueryError, type Random } from "@liftpgm/core";
import { indexAfter } from "../evidence/order";
import type { Inference } from "../inference";
import { channelOf } from "../model/prior";
import type { Sums, Task } from "../solver";
import { type Curve, pointCount, pointName } from "./curves";
import { type Placed, place } from "./placement";
import { RequestList } from "./request-list";

function sameView(a: Int32Array, b: Int32Array): boolean {
  return (
    a === b ||
    (a.length > 64 && a.length === b.length && a[0] === b[0] && a.buffer === b.buffer && a.byteOffset === b.byteOffset)
  );
}

/** Adds to the moments in the slots `from` to `to` - 1, and says whether they are finite. */
function addConstants(
  means: Float64Array,
  variances: Float64Array,
  from: number,
  to: number,
  mean: number,
  variance: number,
): boolean {
  let finite = true;
  for (let slot = from; slot < to; slot++) {
    means[slot] += mean;
    variances[slot] = variances[slot] < 0 ? variance : variances[slot] + variance;
    if (!(Math.abs(means[slot] + variances[slot]) < Infinity)) finite = false;
  }
  return finite;
}

/** One run of the solver for the points of some curves. Each point has a slot, in order. */
export class Job {
  readonly means: Float64Array;
  readonly variances: Float64Array;
  /** The slot of each curve's first point. */
  readonly starts: Int32Array;
  /** What the inputs add to each slot's mean. */
  private readonly shifts?: Float64Array;
  private readonly observed?: Float64Array;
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
    this.observed = this.observedValues();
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

  /** Makes requests of the points that aren't observed. */
  private request(count: number): Placed {
    const { curves, starts, inference } = this;
    const requests = new RequestList(count);
    // Neighbouring curves over the same rows are taken a time at a time, which leaves the requests in order.
    for (let from = 0, to = 0; from < curves.length; from = to) {
      while (to < curves.length && sameView(curves[to].events, curves[from].events)) to++;
      requests.add(curves.slice(from, to), starts[from], this.observed);
    }
    return place(inference.events, requests.listed(), requests.extras);
  }

  /** The value of each slot's term, or NaN. Absent if no curve is of a variable whose terms the evidence sets. */
  private observedValues(): Float64Array | undefined {
    const { timeline } = this.inference;
    let values: Float64Array | undefined;
    for (const [curve, { variable, series, events }] of this.curves.entries()) {
      if (timeline.shape.measured || !timeline.observes(variable)) continue;
      values ??= new Float64Array(this.means.length).fill(Number.NaN);
      const [first, start] = [timeline.events.bounds[series], this.starts[curve]];
      for (let point = 0; point < events.length; point++) {
        if (events[point] >= 0) values[start + point] = timeline.valueAt(variable, events[point], first);
      }
    }
    return values;
  }

  /** The noise that is part of each channel's term. A measurement's isn't. */
  private ownVariances(): Float64Array {
    const { prior, timeline } = this.inference;
    return Float64Array.from(prior.channels, ({ noise }) => (timeline.shape.measured ? 0 : noise));
  }

  /** Turns the moments of signals into those of terms. */
  private finish(): void {
    const { means, variances, shifts, observed } = this;
    const { channels } = this.inference.prior;
    const own = this.ownVariances();
    let finite = true;
    const add = (channel: number, from: number, to: number): void => {
      if (!addConstants(means, variances, from, to, channels[channel].offset, own[channel])) finite = false;
    };
    this.curves.forEach(({ variable, steps }, curve) => {
      const from = this.starts[curve];
      const afterStart = indexAfter(steps, 0, steps.length, 0);
      const atStart = indexAfter(steps, 0, afterStart, -Number.MIN_VALUE);
      add(channelOf(variable, -1), from, from + atStart);
      add(channelOf(variable, 0), from + atStart, from + afterStart);
      add(channelOf(variable, 1), from + afterStart, from + steps.length);
    });
    if (shifts) for (let slot = 0; slot < means.length; slot++) means[slot] += shifts[slot];
    for (let slot = 0; observed && slot < means.length; slot++) {
      if (Number.isNaN(observed[slot])) continue;
      means[slot] = observed[slot];
      variances[slot] = 0;
    }
    if (finite && !shifts) return;
    // The latest is named, since an overflow spoils earlier times too.
    const spoilt = this.task.slots.findLast((slot) => !Number.isFinite(means[slot] + variances[slot]));
    if (spoilt !== undefined) throw overflowError(this.namer(spoilt));
  }

  /** The terms that have noise of their own, each with the slots that ask for it. */
  private ownNoises(): Iterable<{ variance: number; slots: number[] }> {
    const { events, channels, slots } = this.task;
    const own = this.ownVariances();
    const terms = new Map<number, { variance: number; slots: number[] }>();
    channels.forEach((channel, request) => {
      if (own[channel] === 0) return;
      const key = events[request] * own.length + channel;
      const term = terms.getOrInsertComputed(key, () => ({ variance: own[channel], slots: [] }));
      term.slots.push(slots[request]);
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
