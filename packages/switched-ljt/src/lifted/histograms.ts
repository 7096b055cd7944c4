import { LOG_TWO_PI } from "@liftpgm/core";
import { groupedSum } from "../tables/grouped";
import type { Table } from "../tables/table";

/** C(n + types − 1, types − 1) */
export function histogramCount(members: number, types: number): number {
  const [fewer, more] = [Math.min(members, types - 1), Math.max(members, types - 1)];
  let count = 1;
  for (let i = 1; i <= fewer && count < Infinity; i++) count = (count * (more + i)) / i;
  return Math.round(count);
}

const FIRST_BY_STIRLING = 24;

/** log k! for k up to n. A running sum would drift. */
function logFactorials(n: number): Float64Array {
  const logs = new Float64Array(n + 1);
  for (let k = 1, factorial = 1; k <= n && k < FIRST_BY_STIRLING; factorial *= ++k) logs[k] = Math.log(factorial);
  for (let k = FIRST_BY_STIRLING; k <= n; k++) {
    const x = 1 / (k * k);
    const series = (1 / 12 - x * (1 / 360 - x * (1 / 1260 - x / 1680))) / k;
    logs[k] = (k + 0.5) * Math.log(k) - k + 0.5 * LOG_TWO_PI + series;
  }
  return logs;
}

/**
 * The ways to spread members over types. With s[t] the members of types up to t, a histogram's index is
 * Σ C(s[t] + t, t + 1) over all types but the last, whatever the number of members.
 */
export class Histograms {
  readonly count: number;
  private listed?: Float64Array[];

  constructor(
    readonly members: number,
    readonly types: number,
  ) {
    this.count = histogramCount(members, types);
  }

  /** For each type, its members in each histogram. */
  get columns(): readonly Float64Array[] {
    if (this.listed) return this.listed;
    const { types, count } = this;
    const columns = Array.from({ length: types }, () => new Float64Array(count));
    const sums = new Float64Array(types);
    sums[types - 1] = this.members;
    for (let index = 0; index < count; index++) {
      for (let t = 0; t < types; t++) columns[t][index] = t > 0 ? sums[t] - sums[t - 1] : sums[0];
      let raised = 0;
      while (raised < types - 2 && sums[raised] === sums[raised + 1]) sums[raised++] = 0;
      sums[raised]++;
    }
    this.listed = columns;
    return columns;
  }

  /** For each histogram, the log of how many assignments have it. */
  logMultinomials(): Float64Array {
    const logs = new Float64Array(this.count);
    if (this.count === 1) return logs;
    const factorials = logFactorials(this.members);
    logs.fill(factorials[this.members]);
    for (const column of this.columns) for (let i = 0; i < logs.length; i++) logs[i] -= factorials[column[i]];
    return logs;
  }
}

/** A table over some other variables' joint values and then the histograms. */
export interface HistogramWeights {
  readonly histograms: Histograms;
  readonly table: Table;
}

/** The index of the sum of each two histograms, the second one fastest. Fills the beginning of `out`. */
function indexSums(first: Histograms, second: Histograms, out: Int32Array): void {
  const [sumsA, sumsB] = [new Int32Array(first.count), new Int32Array(second.count)];
  for (let t = 0; t < first.types - 1; t++) {
    const steps = Int32Array.from(
      { length: first.members + second.members + 1 },
      (_, s) => s && histogramCount(s - 1, t + 2),
    );
    const [columnA, columnB] = [first.columns[t], second.columns[t]];
    for (let a = 0; a < sumsA.length; a++) sumsA[a] += columnA[a];
    for (let b = 0; b < sumsB.length; b++) sumsB[b] += columnB[b];
    for (let a = 0, j = 0; a < sumsA.length; a++)
      for (let b = 0; b < sumsB.length; b++) out[j++] += steps[sumsA[a] + sumsB[b]];
  }
}

/** The weights of the histograms of two sets of members together. */
export function convolve(first: HistogramWeights, second: HistogramWeights): HistogramWeights {
  const [a, b] = [first.histograms, second.histograms];
  const histograms = new Histograms(a.members + b.members, a.types);
  const contexts = first.table.size / a.count;
  const pairs = a.count * b.count;
  const table = groupedSum(contexts * histograms.count, contexts * pairs, [first.table, second.table], () => {
    const [targets, fromA, fromB] = [0, 1, 2].map(() => new Int32Array(contexts * pairs));
    indexSums(a, b, targets);
    for (let context = 0, j = 0; context < contexts; context++) {
      for (let i = 0; i < a.count; i++) {
        for (let k = 0; k < b.count; k++, j++) {
          targets[j] = targets[i * b.count + k] + context * histograms.count;
          fromA[j] = context * a.count + i;
          fromB[j] = context * b.count + k;
        }
      }
    }
    return { targets, sources: [fromA, fromB] };
  });
  return { histograms, table };
}
