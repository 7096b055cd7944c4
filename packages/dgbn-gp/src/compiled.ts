import {
  type CompiledModel,
  type ConditionOptions,
  checkConditionOptions,
  type Evidence,
  type Fittable,
  freeParameters,
  ModelError,
  type ModelGraph,
  requireFitted,
} from "@liftpgm/core";
import { readEvidence } from "./evidence/read";
import { fitSeries } from "./fit/fit";
import { Inference } from "./inference";
import type { Prior } from "./model/prior";
import type { SeriesModel } from "./model/schema";
import type { Shape } from "./model/shape";
import { Follower, type OnlineFilter } from "./online";
import { DEFAULT_MAX_COST, planFor } from "./plan";
import { Posterior, type SeriesPosterior } from "./posterior";
import { checkDerived, pointCount, resolveTerm } from "./query/curves";

/** What dynamic networks and Gaussian processes both offer. */
export interface CompiledSeries<Model> extends CompiledModel<Model, SeriesPosterior>, Fittable<Model> {
  /** A filter for one series that has seen nothing yet. The model must have a state-space form. */
  filter(): OnlineFilter;
}

export function compileSeries<Model extends SeriesModel>(
  model: Model,
  shape: Shape,
  priorOf: (model: Model) => Prior,
  graph: () => ModelGraph,
): CompiledSeries<Model> {
  checkDerived(shape);
  const prior = priorOf(model);
  const parameters = freeParameters(model);
  const infer = (evidence: Evidence | undefined, options: ConditionOptions): Inference => {
    checkConditionOptions(model.kind, options);
    return new Inference(prior, readEvidence(shape, evidence, options.set), options.maxCost ?? DEFAULT_MAX_COST, true);
  };
  return {
    model,
    columns: shape.columns,
    graph,
    condition(evidence, options = {}) {
      requireFitted(parameters);
      return new Posterior(infer(evidence, options));
    },
    explain(evidence, terms = [], options = {}) {
      const { method, timeline } = infer(evidence, options);
      const answers = pointCount(terms.flatMap((term) => resolveTerm(timeline, prior, term).curves));
      return planFor(method, prior, timeline, { answers });
    },
    fit: async (evidence, options = {}) =>
      fitSeries(model, priorOf, readEvidence(shape, evidence, options.set), options),
    filter() {
      requireFitted(parameters);
      if (prior.system) return new Follower(shape, prior, prior.system);
      throw new ModelError(`an online filter needs a state-space form, and there is none for ${prior.denseKernel}`, {
        path: ["kernel"],
      });
    },
  };
}
