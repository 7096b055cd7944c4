import { arithmeticOf, PLAIN_SUMS } from "./arithmetic";
import { scratchJoint } from "./scratch";
import { type Recipe, type Slab, stepsOf, type Table } from "./table";
import { add, times, ZERO } from "./wide";

/** The steps that evaluating `roots` still takes, in order. */
export function pendingSteps(roots: readonly Table[]): Table[] {
  return stepsOf(roots, (table) => table.recipe !== undefined && !table.isFilled);
}

function evaluateStep(table: Table): void {
  const recipe = table.recipe as Recipe;
  const { runLength } = recipe;
  const arithmetic = arithmeticOf(table);
  const sums = new Float64Array(table.size);
  for (const slab of recipe.slabs()) {
    const { first, runs } = slab;
    const length = runs * runLength;
    const keepsShares = table.probed && runLength > 1 && runs === table.size;
    const joint = keepsShares ? new Float64Array(length) : scratchJoint(length);
    const sum = keepsShares ? arithmetic.share : arithmetic.sum;
    arithmetic.multiply(slab, joint, length);
    if (runLength === 1) for (let run = 0; run < runs; run++) sums[first + run] = joint[run];
    else for (let run = 0; run < runs; run++) sums[first + run] = sum(joint, run * runLength, (run + 1) * runLength);
    if (keepsShares) table.shares = joint;
  }
  let offset = ZERO;
  for (const input of recipe.inputs) offset = add(offset, times(input.table.offset, input.power));
  if (arithmetic === PLAIN_SUMS) table.fillWeights(sums, offset);
  else table.fill(sums, offset);
}

/** Fills each of the steps. With `maximise`, maxima take the place of sums. */
export function evaluate(steps: readonly Table[], maximise = false): void {
  for (const table of steps) {
    table.maximised = maximise;
    evaluateStep(table);
  }
}

/**
 * Each joint entry's share of its run, in a slab of an evaluated table that is probed. Those of a large table are
 * worked out again, as keeping them would take most of the memory. The caller may change the array, which is valid
 * until the next call.
 */
export function sharesOf(table: Table, slab: Slab): Float64Array {
  const { runLength } = table.recipe as Recipe;
  const length = slab.runs * runLength;
  const joint = scratchJoint(length);
  if (runLength === 1) joint.fill(1, 0, length);
  else if (table.shares) joint.set(table.shares);
  else {
    const arithmetic = arithmeticOf(table);
    arithmetic.multiply(slab, joint, length);
    for (let start = 0; start < length; start += runLength) arithmetic.share(joint, start, start + runLength);
  }
  return joint;
}
