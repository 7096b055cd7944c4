import { type FitOptions, type FitResult, type Fittable, QueryError } from "@liftpgm/core";
import type { AnyModel } from "../model";
import { type Job, jobError } from "./job";

/** Estimates the model's `{ fit }` numbers from the job's evidence. */
export async function fitModel(job: Job, options: FitOptions = {}): Promise<FitResult<AnyModel>> {
  const { compiled, evidence, file } = job;
  const { set, maxCost, epsilon } = job.options;
  if (!("fit" in compiled)) throw new QueryError(`a ${compiled.model.kind} can't be fitted`, { source: file.name });
  if (job.options.do || epsilon !== undefined) throw new QueryError("a fit takes neither interventions nor epsilon");
  try {
    return await (compiled as Fittable<AnyModel>).fit(evidence, { set, maxCost, ...options });
  } catch (error) {
    throw jobError(error, job);
  }
}
