import type { ConditionOptions } from "./engine";
import { QueryError } from "./errors";
import { assignmentsOf } from "./evidence";
import type { FitOptions } from "./fit";
import { unknownName } from "./names";

const CONDITION_OPTIONS: readonly string[] = ["set", "maxCost"];
const FIT_OPTIONS: readonly string[] = [...CONDITION_OPTIONS, "signal", "onProgress", "seed", "maxIterations"];

/** Why the kinds that don't take one of these options refuse it. */
const ONLY_FOR_SOME: ReadonlyMap<string, string> = new Map([
  ["do", "interventions (do), which are for Gaussian, hybrid and parfactor models; set the term as evidence"],
  ["epsilon", "epsilon, which prunes mixtures and hybrid networks; without it answers are exact"],
  ["reml", "reml, which is for Gaussian networks"],
]);

function check(subject: string, options: object, known: readonly string[]): void {
  for (const name in options) {
    const value = options[name as keyof object];
    if (value === undefined || known.includes(name)) continue;
    const refusal = ONLY_FOR_SOME.get(name);
    if (refusal === undefined) throw new QueryError(unknownName("option", name, known));
    const asksNothing = value === false || (name === "do" && assignmentsOf(value).length === 0);
    if (!asksNothing) throw new QueryError(`${subject} takes no ${refusal}`);
  }
}

/** Refuses any option beyond those of all kinds and this kind's `own`, since ignoring it would change the answer. */
export function checkConditionOptions(kind: string, options: ConditionOptions, own: readonly string[] = []): void {
  check(`a ${kind}`, options, [...CONDITION_OPTIONS, ...own]);
}

/** As {@link checkConditionOptions}, for a fit. */
export function checkFitOptions(kind: string, options: FitOptions, own: readonly string[] = []): void {
  check(`the fit of a ${kind}`, options, [...FIT_OPTIONS, ...own]);
}
