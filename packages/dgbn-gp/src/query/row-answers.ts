import { LiftpgmError, NormalAnswer } from "@liftpgm/core";
import { indexAfter } from "../evidence/order";
import type { Inference } from "../inference";
import { type Asked, pointName, rowCurve } from "./curves";
import { Job } from "./job";

/** Smoothing every row costs about as much as this many single answers. */
const ASKS_BEFORE_KEEPING = 2;

interface Kept {
  asks: number;
  answers?: Pick<Job, "means" | "variances">;
}

/** Keeps a variable's answers at all rows of a series once a loop asks for them one by one, so that the loop is linear. */
export class RowAnswers {
  private readonly kept = new Map<string, Kept>();

  constructor(private readonly inference: Inference) {}

  /** The answer for a single term, if it is at a row and is worth keeping. */
  find({ curves: [curve], sum }: Asked): NormalAnswer | undefined {
    if (sum !== undefined || curve.events[0] < 0) return undefined;
    const { timeline } = this.inference;
    const key = `${curve.variable} ${curve.series}`;
    const kept = this.kept.getOrInsertComputed(key, () => ({ asks: 0 }));
    const rows = rowCurve(timeline, curve.variable, curve.series);
    if (kept.asks++ === ASKS_BEFORE_KEEPING) {
      try {
        this.inference.check({ answers: rows.steps.length });
        const { means, variances } = new Job(this.inference, [rows]);
        kept.answers = { means, variances };
      } catch (error) {
        // Another row's missing input or overflow is no reason to refuse this one.
        if (!(error instanceof LiftpgmError)) throw error;
      }
    }
    if (!kept.answers) return undefined;
    const point = indexAfter(rows.events, 0, rows.events.length, curve.events[0]) - 1;
    return new NormalAnswer(
      { variable: pointName(timeline, curve, 0) },
      kept.answers.means[point],
      kept.answers.variances[point],
    );
  }
}
