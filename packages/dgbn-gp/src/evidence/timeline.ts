import { ascending, EvidenceError, type Place, pick } from "@liftpgm/core";
import { type Prior, variableOf } from "../model/prior";
import type { Shape } from "../model/shape";
import type { Events } from "../solver";
import { obstacleAt, termName } from "../time/terms";
import { type Merged, mergeRows, placeIn } from "./merge";
import { indexAfter } from "./order";
import { forEachTime, sortRows } from "./rows";
import type { SeriesNames } from "./series-names";
import { type Sheet, type Stack, stackSheets } from "./sheet";

/** The distinct times that have a row, by series. */
interface Times {
  readonly bounds: Int32Array;
  /** The last event of each time. */
  readonly events: Int32Array;
  readonly steps: Float64Array;
  readonly stamps: Float64Array;
}

/** Evidence, sorted and reconciled once. It doesn't depend on the values of the model's parameters. */
export class Timeline {
  readonly events: Merged;
  private readonly stack: Stack;
  private knownTimes?: Times;
  private betweenSteps?: number;

  constructor(
    readonly shape: Shape,
    readonly names: SeriesNames,
    readonly sheets: readonly Sheet[],
  ) {
    this.stack = stackSheets(shape, sheets);
    this.events = mergeRows(shape, names, this.stack, sortRows(shape.clock, this.stack, names.keys.length));
  }

  get times(): Times {
    this.knownTimes ??= distinctTimes(this.events);
    return this.knownTimes;
  }

  /** How many values are observed. */
  get observations(): number {
    const { values } = this.events;
    let count = 0;
    for (let event = 0; event < values.length; event++) if (!Number.isNaN(values[event])) count++;
    return count;
  }

  /** Whether any table or map has a place for the variable's values. */
  observes(variable: number): boolean {
    return this.stack.fields[variable] !== undefined;
  }

  /** The value of a variable at the time whose last event is `last`, or NaN. `first` is its series' first event. */
  valueAt(variable: number, last: number, first: number): number {
    const { steps, values, channels } = this.events;
    for (let event = last; event >= first && steps[event] === steps[last]; event--) {
      if (variableOf(channels[event]) === variable && !Number.isNaN(values[event])) return values[event];
    }
    return Number.NaN;
  }

  termOf(event: number): string {
    const { bounds, channels, stamps } = this.events;
    const key = this.names.keys[indexAfter(bounds, 0, bounds.length, event) - 1];
    return termName(this.shape.variables[variableOf(channels[event])], key, this.shape.clock.format(stamps[event]));
  }

  placeOf(event: number): Place {
    return placeIn(this.stack, this.events.rows?.[event] ?? event);
  }

  /** The events, less their inputs' contributions, once the prior is seen to have values at their times. */
  eventsUnder(prior: Prior): Events {
    const { bounds, steps, stamps, channels } = this.events;
    this.betweenSteps ??= firstFraction(steps);
    const check = (event: number): void => {
      const obstacle = obstacleAt(this.shape, prior, steps[event]);
      if (obstacle)
        throw new EvidenceError(`the time ${this.shape.clock.format(stamps[event])} ${obstacle}`, this.placeOf(event));
    };
    for (let series = 0; series + 1 < bounds.length; series++) if (steps[bounds[series]] < 0) check(bounds[series]);
    if (this.betweenSteps >= 0) check(this.betweenSteps);
    return {
      bounds,
      steps,
      channels,
      values: this.shape.inputs.length > 0 ? this.residuals(prior) : this.events.values,
    };
  }

  /** Σ weight · input for a variable at the time of an event, or NaN if one of its inputs is missing there. */
  inputShift(prior: Prior, variable: number, event: number): number {
    let shift = 0;
    for (const input of this.shape.needs[variable]) {
      shift += prior.inputWeights[variable][input] * (this.events.inputs[input]?.[event] ?? Number.NaN);
    }
    return shift;
  }

  missingInput(variable: number, event: number): string {
    const missing = this.shape.needs[variable].find((input) =>
      Number.isNaN(this.events.inputs[input]?.[event] ?? Number.NaN),
    );
    return this.shape.inputs[missing ?? this.shape.needs[variable][0]];
  }

  private residuals(prior: Prior): Float64Array {
    const { channels } = this.events;
    const values = this.events.values.slice();
    for (let event = 0; event < values.length; event++) {
      if (Number.isNaN(values[event])) continue;
      const variable = variableOf(channels[event]);
      values[event] -= this.inputShift(prior, variable, event);
      if (!Number.isNaN(values[event]) || this.shape.dropsIncomplete) continue;
      throw new EvidenceError(
        `${this.termOf(event)} is observed, but its input ${this.missingInput(variable, event)} is missing; ` +
          "give it, or leave such observations out with data: { incomplete: drop }",
        this.placeOf(event),
      );
    }
    return values;
  }
}

function firstFraction(steps: Float64Array): number {
  for (let event = 0; event < steps.length; event++) if (Math.floor(steps[event]) !== steps[event]) return event;
  return -1;
}

function distinctTimes(merged: Merged): Times {
  const { steps, stamps } = merged;
  if (!merged.repeats) return { bounds: merged.bounds, events: ascending(steps.length), steps, stamps };
  const lasts = new Int32Array(steps.length);
  let count = 0;
  forEachTime(merged, (_series, _from, to) => {
    lasts[count++] = to - 1;
  });
  const events = lasts.subarray(0, count);
  const bounds = merged.bounds.map((bound) => indexAfter(events, 0, count, bound - 1));
  return { bounds, events, steps: pick(steps, events), stamps: pick(stamps, events) };
}
