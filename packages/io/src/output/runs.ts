import { type Answer, formatArgument, NormalAnswer } from "@liftpgm/core";
import type { SeriesMoments, SeriesPosterior } from "@liftpgm/dgbn-gp";
import type { AnswersResult } from "../jobs/query";

/** A series' answers at numbered times. They are written from these columns, with no object or string for each. */
export interface Run {
  /** What the terms have before their time, such as `price(AAPL,`. */
  readonly opening: string;
  readonly times: Float64Array;
  readonly means: Float64Array;
  readonly variances: Float64Array;
}

/** Shorter runs gain nothing, and a lone time is spelt as the query had it. */
const SHORTEST_RUN = 16;
/** Longer ones are cut, so that a writer holds little at a time. */
const LONGEST_RUN = 1024;

export const isRun = (part: Answer | Run): part is Run => "times" in part;

/** The answers in order, as runs where they can be. */
export function* answersAndRuns({ answers, posterior }: AnswersResult): Generator<Answer | Run> {
  const { moments } = answers;
  if (!moments || (posterior as Partial<SeriesPosterior>).dates !== false) return yield* answers;
  const { means, variances, curves } = moments as SeriesMoments;
  let next = 0;
  function* singlyUpTo(end: number): Generator<Answer> {
    for (; next < end; next++)
      yield new NormalAnswer((moments as SeriesMoments).subject(next), means[next], variances[next]);
  }
  for (const { variable, series, from, times } of curves) {
    if (times.length < SHORTEST_RUN) continue;
    yield* singlyUpTo(from);
    const opening = `${variable}(${series.map((name) => `${formatArgument(name)},`).join("")}`;
    while (next < from + times.length) {
      const [start, end] = [next, Math.min(next + LONGEST_RUN, from + times.length)];
      next = end;
      yield {
        opening,
        times: times.subarray(start - from, end - from),
        means: means.subarray(start, end),
        variances: variances.subarray(start, end),
      };
    }
  }
  yield* singlyUpTo(means.length);
}
