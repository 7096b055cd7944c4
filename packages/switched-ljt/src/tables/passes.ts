import { Buckets, type Random } from "@liftpgm/core";
import { accumulate } from "./arithmetic";
import { sharesOf } from "./evaluate";
import { type Recipe, type Slab, stepsOf, type Table } from "./table";

/* Each pass reads answers at the probes of an evaluated plan, whose root is one number: the total weight. */

const isProbed = (table: Table): boolean => table.probed;

function isAllZero(numbers: Float64Array, { first, runs }: Slab): boolean {
  for (let i = first; i < first + runs; i++) if (numbers[i] !== 0) return false;
  return true;
}

/** The reverse of {@link accumulate}. */
function scatter(
  joint: Float64Array,
  length: number,
  sums: Float64Array,
  base: number,
  indices: Int32Array,
  power: number | Float64Array,
): void {
  if (typeof power === "number") for (let j = 0; j < length; j++) sums[base + indices[j]] += power * joint[j];
  else for (let j = 0; j < length; j++) sums[base + indices[j]] += power[j] * joint[j];
}

function scaleRuns(joint: Float64Array, runLength: number, factors: Float64Array, { first, runs }: Slab): void {
  for (let run = 0, j = 0; run < runs; run++) {
    for (const end = j + runLength; j < end; j++) joint[j] *= factors[first + run];
  }
}

/**
 * For each entry of each probe, how many of the variables that it stands on take that value: on average, or after
 * maximising, in the best world. One sweep back from the root serves all probes.
 */
export function expectedCounts(root: Table): Map<Table, Float64Array> {
  const counts = new Map<Table, Float64Array>([[root, Float64Array.of(1)]]);
  const countsOf = (table: Table): Float64Array =>
    counts.getOrInsertComputed(table, () => new Float64Array(table.size));
  for (const table of stepsOf([root], isProbed).reverse()) {
    const { recipe } = table;
    const own = countsOf(table);
    if (!recipe) continue;
    for (const slab of recipe.slabs()) {
      // In a large population, most histograms have no weight that a double could hold.
      if (isAllZero(own, slab)) continue;
      const joint = sharesOf(table, slab);
      const length = slab.runs * recipe.runLength;
      scaleRuns(joint, recipe.runLength, own, slab);
      slab.forEachTerm(
        (input, base, indices, power) => scatter(joint, length, countsOf(input), base, indices, power),
        isProbed,
      );
    }
    counts.delete(table);
  }
  return counts;
}

export interface CountMoments {
  readonly mean: number;
  readonly variance: number;
}

/** {@link CountMoments} for each entry of a table. */
interface Moments {
  readonly means: Float64Array;
  readonly variances: Float64Array;
}

const noMoments = (length: number): Moments => ({
  means: new Float64Array(length),
  variances: new Float64Array(length),
});

/**
 * The mean and variance of how many probed variables take `value`. Each entry carries both for the part of the model
 * below it. They add up in a product and mix in a sum, so no difference of large numbers is ever taken.
 */
export function countMoments(root: Table, value: number): CountMoments {
  const found = new Map<Table, Moments>();
  for (const table of stepsOf([root], isProbed)) {
    const { recipe } = table;
    const own = noMoments(table.size);
    found.set(table, own);
    if (!recipe) {
      own.means[value] = 1;
      continue;
    }
    for (const slab of recipe.slabs()) {
      const length = slab.runs * recipe.runLength;
      const joint = noMoments(length);
      slab.forEachTerm((input, base, indices, power) => {
        const { means, variances } = found.get(input) as Moments;
        accumulate(joint.means, length, means, base, indices, power);
        accumulate(joint.variances, length, variances, base, indices, power);
      }, isProbed);
      mixRuns(joint, sharesOf(table, slab), slab, own);
    }
  }
  const { means, variances } = found.get(root) ?? noMoments(1);
  return { mean: means[0], variance: variances[0] };
}

function mixRuns({ means, variances }: Moments, shares: Float64Array, { first, runs }: Slab, out: Moments): void {
  const runLength = means.length / runs;
  for (let run = 0, start = 0; run < runs; run++, start += runLength) {
    let mean = 0;
    let variance = 0;
    for (let j = start; j < start + runLength; j++) mean += shares[j] * means[j];
    for (let j = start; j < start + runLength; j++) variance += shares[j] * (variances[j] + (means[j] - mean) ** 2);
    out.means[first + run] = mean;
    out.variances[first + run] = variance;
  }
}

/** Joint draws of the probes' values, choosing each summed entry given its run. Each probe must be on one variable. */
export function drawValues(root: Table, count: number, random: Random): Map<Table, Int32Array> {
  const drawn = new Map<Table, Int32Array>();
  const entries = new Int32Array(count);
  for (const table of stepsOf([root], isProbed).reverse()) {
    const runs = drawn.getOrInsertComputed(table, () => new Int32Array(count));
    if (!table.recipe) continue;
    for (const [slab, draws] of drawsBySlab(table, runs)) {
      chooseWithinRuns(table, slab, draws, runs, entries, random);
      slab.forEachTerm((input, base, indices, power) => {
        const chosen = drawn.getOrInsertComputed(input, () => new Int32Array(count));
        for (let i = 0; i < draws.length; i++) {
          if (typeof power === "number" || power[entries[i]] > 0) chosen[draws[i]] = base + indices[entries[i]];
        }
      }, isProbed);
    }
    drawn.delete(table);
  }
  return drawn;
}

/** The slabs that the draws' runs fall into, each with the numbers of its draws. */
function* drawsBySlab({ size, recipe }: Table, runs: Int32Array): Generator<[Slab, Int32Array]> {
  const { starts, items: sorted } = new Buckets(runs, size);
  for (const slab of (recipe as Recipe).slabs()) {
    const [start, end] = [starts[slab.first], starts[slab.first + slab.runs]];
    if (end > start) yield [slab, sorted.subarray(start, end)];
  }
}

/** Sets `entries[i]` to a joint entry of the slab, within the run of draw `draws[i]`. */
function chooseWithinRuns(
  table: Table,
  slab: Slab,
  draws: Int32Array,
  runs: Int32Array,
  entries: Int32Array,
  random: Random,
): void {
  const { runLength } = table.recipe as Recipe;
  const cumulative = sharesOf(table, slab);
  for (let start = 0; start < slab.runs * runLength; start += runLength) {
    for (let j = start + 1; j < start + runLength; j++) cumulative[j] += cumulative[j - 1];
  }
  for (let i = 0; i < draws.length; i++) {
    let low = (runs[draws[i]] - slab.first) * runLength;
    let high = low + runLength - 1;
    const target = low < high ? random.uniform() * cumulative[high] : 0;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (cumulative[middle] > target) high = middle;
      else low = middle + 1;
    }
    entries[i] = low;
  }
}

/** Scales the weights in place to sum to 1. */
export function normalised(weights: Float64Array): Float64Array {
  let total = 0;
  for (let i = 0; i < weights.length; i++) total += weights[i];
  for (let i = 0; i < weights.length; i++) weights[i] /= total;
  return weights;
}
