import { type Pruning, QueryError } from "@liftpgm/core";

export function checkEpsilon(epsilon: number | undefined): void {
  if (epsilon === undefined || (epsilon >= 0 && epsilon < 1)) return;
  throw new QueryError(`epsilon must be at least 0 and below 1, not ${epsilon}`);
}

export interface Selection {
  /** Indices into the weights, ascending. */
  readonly kept: number[];
  /** The others' share of the total weight. */
  readonly discardedMass: number;
}

/**
 * The smallest set of heaviest components that leaves out at most `epsilon` of the total weight. Of equal weights
 * the earlier stays. A quickselect on sums, O(K) expected.
 */
export function selectComponents(weights: ArrayLike<number>, epsilon: number): Selection {
  checkEpsilon(epsilon);
  const pruned = Float64Array.from(weights);
  const { discardedMass } = prune(pruned, 0, 1, epsilon);
  const kept: number[] = [];
  for (let k = 0; k < pruned.length; k++) if (pruned[k] > 0) kept.push(k);
  return { kept, discardedMass };
}

/** Its multiples spread pivots evenly, whatever order the weights come in. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

let scratch: Float64Array = new Float64Array(0);

/** {@link selectComponents} on every `step`-th weight from `start` on, in place: the dropped ones become 0. */
export function prune(
  weights: Float64Array,
  start: number,
  step: number,
  epsilon: number,
): Pruning & { readonly keptWeight: number } {
  const count = Math.ceil((weights.length - start) / step);
  if (scratch.length < 2 * count) scratch = new Float64Array(2 * count);
  const open = scratch;
  let total = 0;
  for (let at = start; at < weights.length; at += step) total += weights[at];
  // The dropped side is added up, since 1 − ε would lose a small ε. The slack lets 0.01 + 0.02 fit under 0.03.
  const allowance = Math.min(epsilon * (1 + 1e-14), 1 - 1e-12) * total;

  // Weights that would fit even if all were as heavy can go at once, and those that don't fit alone must stay.
  // Here and below, comparisons count as 0 or 1, because branches on them would be unpredictable.
  const light = allowance / count;
  let [dropped, length] = [0, 0];
  for (let at = start; at < weights.length; at += step) {
    const weight = weights[at];
    open[length] = weight;
    length += +(weight > light) & +(weight <= allowance);
    dropped += weight * +(weight <= light);
  }

  // All that is lighter than `edge` goes, and of those equal to it the last `tiesDropped`.
  let [edge, tiesDropped] = [light, Infinity];
  for (let from = 0, round = 1; length > 0; round++) {
    const pivot = open[from + Math.floor(length * ((round * GOLDEN_RATIO) % 1))];
    // The lighter ones close up in place, and the heavier ones move to the other half.
    const other = count - from;
    let [lighter, heavier, lighterSum] = [0, 0, 0];
    for (let i = from; i < from + length; i++) {
      const weight = open[i];
      open[from + lighter] = open[other + heavier] = weight;
      lighter += +(weight < pivot);
      heavier += +(weight > pivot);
      lighterSum += weight * +(weight < pivot);
    }
    const spare = allowance - dropped - lighterSum;
    if (spare < 0) {
      length = lighter;
      continue;
    }
    const ties = length - lighter - heavier;
    edge = pivot;
    tiesDropped = Math.min(ties, Math.floor(spare / pivot));
    dropped += lighterSum + tiesDropped * pivot;
    from = other;
    length = tiesDropped < ties ? 0 : heavier;
  }

  let components = 0;
  for (let at = start + (count - 1) * step; at >= start; at -= step) {
    const stays = weights[at] === edge ? +(tiesDropped-- <= 0) : +(weights[at] > edge);
    weights[at] *= stays;
    components += stays;
  }
  return { components, discardedMass: dropped && Math.min(epsilon, dropped / total), keptWeight: total - dropped };
}
