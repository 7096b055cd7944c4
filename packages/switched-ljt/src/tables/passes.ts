import type { Random } from "@liftpgm/core";
import { cached } from "../memo";
import { accumulate, runStarts } from "./evaluate";
import { stepsOf, type Table } from "./table";

/* Each pass reads answers at the probes of an evaluated plan, whose root is one number: the total weight. */

const isProbed = (table: Table): boolean => table.probed;

/**
 * For each entry of each probe, how many of the variables that it stands on take that value: on average, or after
 * maximising, in the best world. One sweep back from the root serves all probes.
 */
export function expectedCounts(root: Table): Map<Table, Float64Array> {
  const counts = new Map<Table, Float64Array>([[root, Float64Array.of(1)]]);
  for (const table of stepsOf([root], isProbed).reverse()) {
    if (!table.recipe) continue;
    const own = counts.get(table) as Float64Array;
    const joint = table.shares?.slice() ?? own;
    if (table.shares) {
      const startOf = runStarts(table);
      for (let run = 0, j = 0; run < own.length; run++)
        for (const end = startOf(run + 1); j < end; j++) joint[j] *= own[run];
    }
    table.recipe.forEachTerm((input, indices, power) => {
      const sums = cached(counts, input, () => new Float64Array(input.size));
      if (typeof power === "number") for (let j = 0; j < joint.length; j++) sums[indices[j]] += power * joint[j];
      else for (let j = 0; j < joint.length; j++) sums[indices[j]] += power[j] * joint[j];
    }, isProbed);
    counts.delete(table);
  }
  return counts;
}

export interface CountMoments {
  readonly mean: number;
  readonly variance: number;
}

/**
 * The mean and variance of how many probed variables take `value`. Each entry carries both for the part of the model
 * below it. They add up in a product and mix in a sum, so no difference of large numbers is ever taken.
 */
export function countMoments(root: Table, value: number): CountMoments {
  const found = new Map<Table, readonly [means: Float64Array, variances: Float64Array]>();
  for (const table of stepsOf([root], isProbed)) {
    const { recipe, shares, size } = table;
    const [means, variances] = [
      new Float64Array(recipe?.jointSize ?? size),
      new Float64Array(recipe?.jointSize ?? size),
    ];
    if (!recipe) means[value] = 1;
    recipe?.forEachTerm((input, indices, power) => {
      const [inputMeans, inputVariances] = found.get(input) as readonly [Float64Array, Float64Array];
      accumulate(means, inputMeans, indices, power);
      accumulate(variances, inputVariances, indices, power);
    }, isProbed);
    found.set(table, shares ? mix(table, shares, means, variances) : [means, variances]);
  }
  const [means, variances] = found.get(root) ?? [[0], [0]];
  return { mean: means[0], variance: variances[0] };
}

function mix(
  table: Table,
  shares: Float64Array,
  means: Float64Array,
  variances: Float64Array,
): [Float64Array, Float64Array] {
  const [mean, variance] = [new Float64Array(table.size), new Float64Array(table.size)];
  const startOf = runStarts(table);
  for (let run = 0; run < table.size; run++) {
    const [start, end] = [startOf(run), startOf(run + 1)];
    for (let j = start; j < end; j++) mean[run] += shares[j] * means[j];
    for (let j = start; j < end; j++) variance[run] += shares[j] * (variances[j] + (means[j] - mean[run]) ** 2);
  }
  return [mean, variance];
}

/** Joint draws of the probes' values, choosing each summed entry given its run. Each probe must be on one variable. */
export function drawValues(root: Table, count: number, random: Random): Map<Table, Int32Array> {
  const drawn = new Map<Table, Int32Array>([[root, new Int32Array(count)]]);
  for (const table of stepsOf([root], isProbed).reverse()) {
    if (!table.recipe) continue;
    const entries = drawn.get(table) as Int32Array;
    if (table.shares) chooseWithinRuns(table, table.shares, entries, random);
    table.recipe.forEachTerm((input, indices, power) => {
      const chosen = cached(drawn, input, () => new Int32Array(count));
      for (let i = 0; i < count; i++)
        if (typeof power === "number" || power[entries[i]] > 0) chosen[i] = indices[entries[i]];
    }, isProbed);
    drawn.delete(table);
  }
  return drawn;
}

/** Replaces each run in `entries` by one of its joint entries. */
function chooseWithinRuns(table: Table, shares: Float64Array, entries: Int32Array, random: Random): void {
  const startOf = runStarts(table);
  const cumulative = shares.slice();
  for (let run = 0; run < table.size; run++) {
    for (let j = startOf(run) + 1, end = startOf(run + 1); j < end; j++) cumulative[j] += cumulative[j - 1];
  }
  for (let i = 0; i < entries.length; i++) {
    let low = startOf(entries[i]);
    let high = startOf(entries[i] + 1) - 1;
    const target = random.uniform() * cumulative[high];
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
