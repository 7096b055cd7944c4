import { fittable, label, modelHeader, nonNegative, positiveInteger, real } from "@liftpgm/core";
import * as v from "valibot";

/** A mixture has `weights`, `means` and `covariances`, or else only `components` and is still to be fitted. */
export const gaussianMixtureSchema = v.strictObject({
  ...modelHeader("gaussian-mixture"),
  variables: v.pipe(v.array(label), v.minLength(1, "must name a variable")),
  weights: v.optional(v.array(fittable(nonNegative))),
  means: v.optional(v.array(v.array(fittable(real)))),
  covariances: v.optional(v.array(v.array(v.array(fittable(real))))),
  /** How many components to fit from starting values that `fit` draws. Of a list, the one with the least BIC wins. */
  components: v.optional(
    v.union([positiveInteger, v.pipe(v.array(positiveInteger), v.minLength(1, "must list a number of components"))]),
  ),
  /** How many sets of starting values to try for each number of components. Default 5. */
  restarts: v.optional(positiveInteger),
});

export type GaussianMixtureModel = v.InferInput<typeof gaussianMixtureSchema>;

/** A mixture whose numbers are all known. */
export interface KnownMixtureModel extends Omit<GaussianMixtureModel, "components" | "restarts"> {
  weights: number[];
  means: number[][];
  covariances: number[][][];
}
