import type { Sums } from "../solver";
import { type Asked, pointCount } from "./curves";
import { type Job, overflowError } from "./job";

/** A query's answers as sums over slots: a derived name sums many, and any other answer has one. */
export class Answers implements Sums {
  readonly count: number;
  readonly sums: Int32Array;
  readonly weights: Float64Array;
  /** Each answer's derived name, or else its slot. */
  private readonly sources: (string | number)[] = [];

  constructor(asked: readonly Asked[]) {
    const slots = pointCount(asked.flatMap(({ curves }) => curves));
    this.sums = new Int32Array(slots);
    this.weights = new Float64Array(slots);
    let slot = 0;
    for (const { curves, sum } of asked) {
      if (sum !== undefined) this.sources.push(sum);
      for (const { steps, weight } of curves) {
        for (const end = slot + steps.length; slot < end; slot++) {
          if (sum === undefined) this.sources.push(slot);
          this.sums[slot] = this.sources.length - 1;
          this.weights[slot] = weight;
        }
      }
    }
    this.count = this.sources.length;
  }

  names({ namer }: Job): string[] {
    return this.sources.map((source) => (typeof source === "string" ? source : namer(source)));
  }

  means(job: Job): Float64Array {
    const means = new Float64Array(this.count);
    for (let slot = 0; slot < this.sums.length; slot++) means[this.sums[slot]] += this.weights[slot] * job.means[slot];
    const overflow = means.findIndex((mean) => !Number.isFinite(mean));
    if (overflow >= 0) throw overflowError(this.names(job)[overflow]);
    return means;
  }
}
