import { QueryError } from "@liftpgm/core";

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
  const open: number[] = [];
  let total = 0;
  for (let k = 0; k < weights.length; k++) {
    if (weights[k] > 0) open.push(weights[k]);
    total += weights[k];
  }
  // The dropped side is added up, since 1 − ε would lose a small ε. The slack lets 0.01 + 0.02 fit under 0.03.
  const allowance = epsilon * total * (1 + 1e-14);
  let dropped = 0;
  let lightestKept = Infinity;
  let tiesKept = 0;
  for (let from = 0, to = open.length; from < to; ) {
    const pivot = open[from + Math.floor(((to - from) * 0.618034 * (from + to)) % (to - from))];
    let [lighterEnd, heavierStart, lighter] = [from, to, 0];
    for (let i = from; i < heavierStart; ) {
      const weight = open[i];
      if (weight < pivot) {
        lighter += weight;
        open[i++] = open[lighterEnd];
        open[lighterEnd++] = weight;
      } else if (weight > pivot) {
        open[i] = open[--heavierStart];
        open[heavierStart] = weight;
      } else i++;
    }
    const ties = heavierStart - lighterEnd;
    const spare = allowance - dropped - lighter;
    const droppable = heavierStart === open.length ? ties - 1 : ties;
    const tiesDropped = spare < 0 ? 0 : Math.min(droppable, Math.floor(spare / pivot));
    if (spare >= 0) dropped += lighter + tiesDropped * pivot;
    if (tiesDropped < ties) [lightestKept, tiesKept] = [pivot, ties - tiesDropped];
    if (spare < 0) to = lighterEnd;
    else from = tiesDropped < ties ? to : heavierStart;
  }
  const kept: number[] = [];
  for (let k = 0; k < weights.length; k++) {
    if (weights[k] > lightestKept || (weights[k] === lightestKept && tiesKept-- > 0)) kept.push(k);
  }
  return { kept, discardedMass: dropped && Math.min(epsilon, dropped / total) };
}
