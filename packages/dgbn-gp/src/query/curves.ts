import { type ErrorClass, ModelError, type Place, QueryError, textOf, unknownName } from "@liftpgm/core";
import { indexAfter } from "../evidence/order";
import type { Timeline } from "../evidence/timeline";
import type { Prior } from "../model/prior";
import type { Shape } from "../model/shape";
import { obstacleAt, parseSeriesTerm, termName } from "../time/terms";

/** One variable of one series at ascending times. */
export interface Curve {
  readonly variable: number;
  readonly series: number;
  readonly stamps: Float64Array;
  readonly steps: Float64Array;
  /** The last event at each time. For a time without a row, ~p, where p is the event before which it belongs. */
  readonly events: Int32Array;
  /** A single time, as it was written. */
  readonly written?: string;
  /** Its weight in a derived sum. */
  readonly weight: number;
}

/** A queried term. Each point of its curves is an answer, unless it is the name of their sum. */
export interface Asked {
  readonly curves: readonly Curve[];
  readonly sum?: string;
}

export function pointName({ shape, names }: Timeline, curve: Curve, point: number): string {
  return termName(
    shape.variables[curve.variable],
    names.keys[curve.series],
    curve.written ?? shape.clock.format(curve.stamps[point]),
  );
}

export function pointCount(curves: readonly Curve[]): number {
  return curves.reduce((sum, { steps }) => sum + steps.length, 0);
}

/** The series that match a key. One without a `*` must be in the evidence. */
export function seriesMatching(
  { shape, names }: Timeline,
  key: readonly (string | null)[],
  Fault: ErrorClass = QueryError,
  place?: Place,
): number[] {
  const found = names.matching(key);
  if (found.length > 0 || key.every((part) => part === null)) return found;
  const known = names.keys.map((other) => other.join(","));
  const reason = unknownName(shape.by.join(","), key.map((part) => part ?? "*").join(","), known);
  throw new Fault(`${reason} (a row without values adds a series)`, place);
}

/** A variable at every time of a series that has a row. */
export function rowCurve({ times }: Timeline, variable: number, series: number, weight = 1): Curve {
  const [from, to] = [times.bounds[series], times.bounds[series + 1]];
  const steps = times.steps.subarray(from, to);
  const stamps = times.stamps === times.steps ? steps : times.stamps.subarray(from, to);
  return { variable, series, weight, steps, stamps, events: times.events.subarray(from, to) };
}

function curvesOf(
  timeline: Timeline,
  prior: Prior,
  text: string,
  weight: number,
  Fault: ErrorClass,
  place?: Place,
): Curve[] {
  const { shape, events } = timeline;
  const { field: variable, key, stamps, written } = parseSeriesTerm(shape, shape.variables, text, Fault, place);
  const matching = seriesMatching(timeline, key, Fault, place);
  if (!stamps) return matching.map((series) => rowCurve(timeline, variable, series, weight));
  const steps = shape.clock.stepsOf(stamps);
  steps.forEach((step, point) => {
    const obstacle = obstacleAt(shape, prior, step);
    if (obstacle)
      throw new Fault(`${text}: the time ${written ?? shape.clock.format(stamps[point])} ${obstacle}`, place);
  });
  return matching.map((series) => {
    const [from, to] = [events.bounds[series], events.bounds[series + 1]];
    const found = new Int32Array(steps.length).map((_, point) => {
      const after = indexAfter(events.steps, from, to, steps[point]);
      return after > from && events.steps[after - 1] === steps[point] ? after - 1 : ~after;
    });
    return { variable, series, weight, stamps, steps, events: found, written };
  });
}

/** Checks that the terms of the model's derived sums are well formed. */
export function checkDerived(shape: Shape): void {
  for (const [name, weights] of shape.derived) {
    for (const term of Object.keys(weights))
      parseSeriesTerm(shape, shape.variables, term, ModelError, { path: ["derived", name, term] });
  }
}

export function resolveTerm(timeline: Timeline, prior: Prior, text: string): Asked {
  const { derived, variables, inputs } = timeline.shape;
  const name = textOf(text).split("(")[0].trim();
  const weights = derived.get(name);
  if (inputs.includes(name)) throw new QueryError(`${name} is an input, which is known and has no distribution`);
  if (!weights && !variables.includes(name))
    throw new QueryError(unknownName("variable", name, [...variables, ...derived.keys()]));
  if (!weights) return { curves: curvesOf(timeline, prior, text, 1, QueryError) };
  if (text.includes("(")) throw new QueryError(`${name} is a derived sum, which takes no time`);
  const curves = Object.entries(weights).flatMap(([term, weight]) =>
    curvesOf(timeline, prior, term, weight, ModelError, { path: ["derived", name, term] }),
  );
  return { curves, sum: name };
}
