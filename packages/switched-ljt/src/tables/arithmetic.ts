import type { Recipe, Slab, Table } from "./table";

/* Each function here works on the first `length` entries of a slab's joint table. */

/** How the entries of a joint table are multiplied and summed. */
export interface Arithmetic {
  multiply(slab: Slab, joint: Float64Array, length: number): void;
  /** Returns the sum of the entries from `start` to before `end`. */
  sum(joint: Float64Array, start: number, end: number): number;
  /** As `sum`, and leaves in each entry its share of the sum. */
  share(joint: Float64Array, start: number, end: number): number;
}

const isFilled = (table: Table): boolean => table.isFilled;

/** joint[j] += power · source[base + indices[j]], where a power of 0 adds nothing, even to -Infinity. */
export function accumulate(
  joint: Float64Array,
  length: number,
  source: Float64Array,
  base: number,
  indices: Int32Array,
  power: number | Float64Array,
): void {
  if (typeof power === "number") for (let j = 0; j < length; j++) joint[j] += power * source[base + indices[j]];
  else for (let j = 0; j < length; j++) if (power[j] !== 0) joint[j] += power[j] * source[base + indices[j]];
}

function addLogs(slab: Slab, joint: Float64Array, length: number): void {
  if (slab.begin) slab.begin(joint);
  else joint.fill(0, 0, length);
  slab.forEachTerm(
    (input, base, indices, power) => accumulate(joint, length, input.logs, base, indices, power),
    isFilled,
  );
}

function indexOfLargest(joint: Float64Array, start: number, end: number): number {
  let best = start;
  for (let j = start + 1; j < end; j++) if (joint[j] > joint[best]) best = j;
  return best;
}

/** exp() of less is 0. */
const UNDERFLOW = -746;
/** Terms this far below the largest change no digit of their sum's log, even a billion of them. */
const NEGLIGIBLE = -80;

/** Replaces the logs by their weights relative to the best one, and returns the sum of the others'. */
function weighAgainst(best: number, joint: Float64Array, start: number, end: number, least: number): number {
  const top = joint[best];
  let rest = 0;
  for (let j = start; j < end; j++) {
    if (j === best) continue;
    const log = joint[j] - top;
    joint[j] = log > least ? Math.exp(log) : 0;
    rest += joint[j];
  }
  joint[best] = top > -Infinity ? 1 : 0;
  return rest;
}

function scale(joint: Float64Array, start: number, end: number, factor: number): void {
  for (let j = start; j < end; j++) joint[j] *= factor;
}

const LOG_SUMS: Arithmetic = {
  multiply: addLogs,
  sum(joint, start, end) {
    const best = indexOfLargest(joint, start, end);
    return joint[best] + Math.log1p(weighAgainst(best, joint, start, end, NEGLIGIBLE));
  },
  share(joint, start, end) {
    const best = indexOfLargest(joint, start, end);
    const top = joint[best];
    const rest = weighAgainst(best, joint, start, end, UNDERFLOW);
    scale(joint, start, end, 1 / (1 + rest));
    return top + Math.log1p(rest);
  },
};

const LOG_MAXIMA: Arithmetic = {
  multiply: addLogs,
  sum: (joint, start, end) => joint[indexOfLargest(joint, start, end)],
  share(joint, start, end) {
    const best = indexOfLargest(joint, start, end);
    const top = joint[best];
    weighAgainst(best, joint, start, end, Infinity);
    return top;
  },
};

function multiplyBy(
  joint: Float64Array,
  length: number,
  source: Float64Array,
  base: number,
  indices: Int32Array,
): void {
  for (let j = 0; j < length; j++) joint[j] *= source[base + indices[j]];
}

function sumOf(joint: Float64Array, start: number, end: number): number {
  let sum = 0;
  for (let j = start; j < end; j++) sum += joint[j];
  return sum;
}

/** On weights in place of logs, which saves an exponential for each entry. */
export const PLAIN_SUMS: Arithmetic = {
  multiply(slab, joint, length) {
    joint.fill(1, 0, length);
    slab.forEachTerm((input, base, indices) => multiplyBy(joint, length, input.weights, base, indices), isFilled);
  },
  sum: sumOf,
  share(joint, start, end) {
    const sum = sumOf(joint, start, end);
    if (sum > 0) scale(joint, start, end, 1 / sum);
    return sum;
  },
};

/** In a smaller joint table, turning the inputs into weights would take the time that it saves. */
const LEAST_PLAIN_SIZE = 256;
/** A product with at least this log keeps all its digits, also when its table is scaled. */
const LEAST_PLAIN_LOG = -650;

/** The inputs must be filled. Plain numbers are used only where no product can underflow. */
export function arithmeticOf({ size, recipe, maximised }: Table): Arithmetic {
  const { inputs, runLength } = recipe as Recipe;
  if (maximised) return LOG_MAXIMA;
  if (size * runLength < LEAST_PLAIN_SIZE || !recipe?.isPlainProduct) return LOG_SUMS;
  const floor = inputs.reduce((sum, { table }) => (table.isFilled ? sum + table.floor : sum), 0);
  return floor > LEAST_PLAIN_LOG ? PLAIN_SUMS : LOG_SUMS;
}
