import { dictionary, fittable, label, modelHeader, nonNegative, real } from "@liftpgm/core";
import * as v from "valibot";

const given = v.optional(v.array(label));

/** intercept + Σ weight · parent + noise of this variance. */
const regression = v.strictObject({
  intercept: v.optional(fittable(real)),
  variance: fittable(nonNegative),
  parents: v.optional(dictionary(fittable(real))),
});

const discrete = v.strictObject({
  values: v.pipe(v.array(label), v.minLength(1, "must list a value")),
  given,
  /** Runs through the values of `given` and then the variable's own, the last one fastest. */
  table: v.union([v.array(fittable(nonNegative)), v.literal("fit")]),
});

const continuous = v.strictObject({
  given,
  /** One for each configuration of `given`, the last one fastest, or one that `each` of them starts from. */
  cases: v.union([v.array(regression), v.strictObject({ each: regression })]),
});

export const hybridNetworkSchema = v.strictObject({
  ...modelHeader("hybrid-network"),
  variables: dictionary(v.union([discrete, continuous])),
});

export type HybridNetworkModel = v.InferInput<typeof hybridNetworkSchema>;
export type DiscreteDeclaration = v.InferInput<typeof discrete>;
export type ContinuousDeclaration = v.InferInput<typeof continuous>;
export type CaseDeclaration = v.InferInput<typeof regression>;
