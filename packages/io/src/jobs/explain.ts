import type { Plan } from "@liftpgm/core";
import { type Job, located } from "./job";

/** The plan for answering `terms`. No inference is run. */
export function explainQuery(job: Job, terms: readonly string[] = []): Plan {
  return located(job, () => job.compiled.explain(job.evidence, terms, job.options));
}
