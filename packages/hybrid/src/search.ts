import { formatCount, ImpossibleEvidenceError, logSumExp, type Place, TooCostlyError } from "@liftpgm/core";
import FlatQueue from "flatqueue";
import { Bounds } from "./bounds";
import type { Configurations } from "./configurations";
import { namesOf } from "./cost";
import type { EvidenceTables } from "./evidence-tables";

/** The heaviest configurations, and a bound on what the others weigh. */
export interface Found extends Configurations {
  readonly discardedMass: number;
  /** Of the found configurations, so less than the true one by at most −log(1 − discardedMass). */
  readonly logLikelihood: number;
}

/** Values for the first `depth` variables of the search. */
interface Branch {
  readonly parent?: Branch;
  readonly depth: number;
  readonly value: number;
  /** The log of at least the weight of all its completions; exactly that once every variable has a value. */
  readonly bound: number;
}

/**
 * Best-first search over the wanted discrete variables and the parents of the large blocks. It stops when the open
 * branches weigh at most `epsilon` of the whole.
 */
export function searchBestFirst(
  evidence: EvidenceTables,
  wanted: readonly number[],
  epsilon: number,
  place?: Place,
): Found {
  const bounds = new Bounds(evidence, wanted);
  const { order } = bounds;
  const assign = (branch: Branch, values: Float64Array): void => {
    for (let at = branch; at.parent; at = at.parent) values[order[at.depth - 1]] = at.value;
  };
  const queue = new FlatQueue<Branch>();
  const open = new Set<Branch>();
  const found: Branch[] = [];
  const values = evidence.values.slice();
  const expand = (parent: Branch): void => {
    assign(parent, values);
    bounds.ofChildren(parent.depth, values).forEach((bound, value) => {
      if (bound === -Infinity) return;
      const branch = { parent, depth: parent.depth + 1, value, bound };
      open.add(branch);
      queue.push(branch, -bound);
    });
  };
  const logTotalOf = (branches: Iterable<Branch>): number => logSumExp(Array.from(branches, ({ bound }) => bound));
  const openShare = (): number => (found.length > 0 ? 1 / (1 + Math.exp(logTotalOf(found) - logTotalOf(open))) : 1);

  expand({ depth: 0, value: 0, bound: 0 });
  // A running total would lose its digits as it shrinks, so the open branches are summed afresh now and then.
  for (let steps = 0, nextCheck = 0; queue.length > 0; steps++) {
    if (bounds.spent > evidence.maxCost) throw gaveUp(evidence, order, steps, openShare());
    const branch = queue.pop() as Branch;
    open.delete(branch);
    if (branch.depth < order.length) expand(branch);
    else found.push(branch);
    if (steps < nextCheck) continue;
    if (openShare() <= epsilon) break;
    nextCheck = 1.02 * steps;
  }
  const logLikelihood = logTotalOf(found);
  if (logLikelihood === -Infinity)
    throw new ImpossibleEvidenceError("the evidence is too far out to have a density", place);
  return {
    weights: found.map(({ bound }) => Math.exp(bound - logLikelihood)),
    assign: (c, into) => assign(found[c], into),
    discardedMass: openShare(),
    logLikelihood,
  };
}

function gaveUp(
  { structure, maxCost }: EvidenceTables,
  order: readonly number[],
  steps: number,
  share: number,
): TooCostlyError {
  return new TooCostlyError(
    `the weight is spread over too many configurations of ${namesOf(structure, order)}: after ${formatCount(steps)} ` +
      `branches, at the limit of ${formatCount(maxCost)} operations, up to ${share.toPrecision(2)} of it was still open; ` +
      "observe some of them, or raise epsilon",
    Infinity,
    maxCost,
  );
}
