import { LOG_TWO_PI } from "@liftpgm/core";

/** C(n + types − 1, types − 1) */
export function histogramCount(members: number, types: number): number {
  const [fewer, more] = [Math.min(members, types - 1), Math.max(members, types - 1)];
  let count = 1;
  for (let i = 1; i <= fewer && count < Infinity; i++) count = (count * (more + i)) / i;
  return Math.round(count);
}

const FIRST_BY_STIRLING = 24;
const SMALL_LOG_FACTORIALS = [0];
for (let k = 1, factorial = 1; k < FIRST_BY_STIRLING; factorial *= ++k) SMALL_LOG_FACTORIALS.push(Math.log(factorial));

/** log k! by Stirling's series, since a running sum would drift. */
function logFactorial(k: number): number {
  if (k < FIRST_BY_STIRLING) return SMALL_LOG_FACTORIALS[k];
  const x = 1 / (k * k);
  const series = (1 / 12 - x * (1 / 360 - x * (1 / 1260 - x * (1 / 1680)))) / k;
  return (k + 0.5) * Math.log(k) - k + 0.5 * LOG_TWO_PI + series;
}

/** What `sum` members of the types up to `type` add to a histogram's index: C(sum + type, type + 1). */
const indexStep = (sum: number, type: number): number => sum && histogramCount(sum - 1, type + 2);

/**
 * The ways to spread members over types. A histogram's index is the sum of {@link indexStep} over all types but the
 * last, whatever the number of members.
 */
export class Histograms {
  readonly count: number;

  constructor(
    readonly members: number,
    readonly types: number,
  ) {
    this.count = histogramCount(members, types);
  }

  /** Room for `length` histograms: a column for each type. */
  newColumns(length: number): Float64Array[] {
    return Array.from({ length: this.types }, () => new Float64Array(length));
  }

  /** Fills the columns with each type's members in the histograms from index `first` on, and after the last from 0. */
  list(first: number, columns: Float64Array[]): Float64Array[] {
    const { types, count } = this;
    const [{ length }] = columns;
    const sums = this.runningSums(first);
    for (let i = 0, index = first; i < length; i++) {
      for (let t = 0; t < types; t++) columns[t][i] = t > 0 ? sums[t] - sums[t - 1] : sums[0];
      if (++index === count) {
        index = 0;
        sums.fill(0, 0, types - 1);
        continue;
      }
      let raised = 0;
      while (raised < types - 2 && sums[raised] === sums[raised + 1]) sums[raised++] = 0;
      sums[raised]++;
    }
    return columns;
  }

  /** For each type but the last, {@link indexStep} of each sum. */
  indexSteps(): Int32Array[] {
    return Array.from({ length: this.types - 1 }, (_, type) => {
      const steps = new Int32Array(this.members + 1);
      for (let sum = 0; sum < steps.length; sum++) steps[sum] = indexStep(sum, type);
      return steps;
    });
  }

  /** Writes to `out`, for the first `length` histograms in the columns, the log of how many assignments have each. */
  logMultinomials(columns: readonly Float64Array[], length: number, out: Float64Array): void {
    out.fill(this.count > 1 ? logFactorial(this.members) : 0, 0, length);
    if (this.count > 1)
      for (const column of columns) for (let i = 0; i < length; i++) out[i] -= logFactorial(column[i]);
  }

  /** For each type, the members of the types up to it in the histogram with this index. */
  private runningSums(index: number): Float64Array {
    const sums = new Float64Array(this.types);
    sums[this.types - 1] = this.members;
    for (let type = this.types - 2, rest = index; rest > 0; rest -= indexStep(sums[type], type), type--) {
      for (let high = sums[type + 1]; sums[type] < high;) {
        const middle = Math.ceil((sums[type] + high) / 2);
        if (indexStep(middle, type) <= rest) sums[type] = middle;
        else high = middle - 1;
      }
    }
    return sums;
  }
}
