import { type Recipe, stepsOf, type Table } from "./table";
import { add, times, ZERO } from "./wide";

/** joint[j] += power · source[indices[j]], where a power of 0 adds nothing, even to -Infinity. */
export function accumulate(
  joint: Float64Array,
  source: Float64Array,
  indices: Int32Array,
  power: number | Float64Array,
): void {
  if (typeof power === "number") for (let j = 0; j < joint.length; j++) joint[j] += power * source[indices[j]];
  else for (let j = 0; j < joint.length; j++) if (power[j] !== 0) joint[j] += power[j] * source[indices[j]];
}

/** Gives the joint entry at which each of a table's runs starts. */
export function runStarts({ size, recipe }: Table): (run: number) => number {
  const bounds = recipe?.bounds?.();
  const length = (recipe as Recipe).jointSize / size;
  return bounds ? (run) => bounds[run] : (run) => run * length;
}

/** The log of each run's sum, or its maximum. Leaves in `joint` each entry's share of its run. */
function reduce(table: Table, joint: Float64Array, maximise: boolean): Float64Array {
  const logs = new Float64Array(table.size);
  const startOf = runStarts(table);
  for (let run = 0, start = 0; run < logs.length; run++) {
    const end = startOf(run + 1);
    let best = start;
    for (let j = start + 1; j < end; j++) if (joint[j] > joint[best]) best = j;
    const top = end > start ? joint[best] : -Infinity;
    logs[run] = top;
    if (top === -Infinity || maximise) {
      for (let j = start; j < end; j++) joint[j] = j === best && top !== -Infinity ? 1 : 0;
    } else {
      let rest = 0;
      for (let j = start; j < end; j++) {
        if (j === best) continue;
        joint[j] = Math.exp(joint[j] - top);
        rest += joint[j];
      }
      joint[best] = 1;
      logs[run] += Math.log1p(rest);
      const scale = 1 / (1 + rest);
      for (let j = start; j < end; j++) joint[j] *= scale;
    }
    start = end;
  }
  return logs;
}

const hasValues = (table: Table): boolean => table.values !== undefined;

/** The steps that evaluating `roots` still takes, in order. */
export function pendingSteps(roots: readonly Table[]): Table[] {
  return stepsOf(roots, (table) => table.recipe !== undefined && !hasValues(table));
}

/** Gives each of the steps its values. With `maximise`, maxima take the place of sums. */
export function evaluate(steps: readonly Table[], maximise = false): void {
  for (const table of steps) {
    const recipe = table.recipe as Recipe;
    const joint = recipe.begin?.() ?? new Float64Array(recipe.jointSize);
    recipe.forEachTerm(
      (input, indices, power) => accumulate(joint, input.values as Float64Array, indices, power),
      hasValues,
    );
    let offset = ZERO;
    for (const input of recipe.inputs) offset = add(offset, times(input.table.offset, input.power));
    const sums = recipe.bounds !== undefined || recipe.jointSize > table.size;
    table.fill(sums ? reduce(table, joint, maximise) : joint, offset);
    if (sums && table.probed) table.shares = joint;
  }
}
