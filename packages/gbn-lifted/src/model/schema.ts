import { dictionary, domainForms, fittable, modelHeader, nonNegative, real } from "@liftpgm/core";
import * as v from "valibot";

const coefficient = fittable(real);

const edge = v.union([
  coefficient,
  v.strictObject({ sum: coefficient }),
  v.strictObject({ average: coefficient }),
  v.strictObject({ times: v.string() }),
]);

const randomVariable = v.strictObject({
  /** The marginal mean: random parents then count by their distance from their own means. */
  mean: v.optional(coefficient),
  /** The constant of the variable's equation: parents then count by their values. */
  intercept: v.optional(coefficient),
  /** Of the noise, and so given the parents. */
  variance: fittable(nonNegative),
  parents: v.optional(dictionary(edge)),
});

const fixedVariable = v.strictObject({
  /** A constant per member, and under `*` one for the rest. */
  fixed: dictionary(coefficient),
});

const { listed, counted, observed, rows, nested } = domainForms;

export const gaussianNetworkSchema = v.strictObject({
  ...modelHeader("gaussian-network"),
  domains: v.optional(dictionary(v.union([listed, counted, observed, rows, nested]))),
  /** Known numbers, which have no density of their own. */
  inputs: v.optional(v.array(v.string())),
  variables: dictionary(v.union([randomVariable, fixedVariable])),
  /** Named linear combinations of terms. */
  derived: v.optional(dictionary(dictionary(real))),
});

export type GaussianNetworkModel = v.InferInput<typeof gaussianNetworkSchema>;
export type RandomDeclaration = v.InferInput<typeof randomVariable>;
export type EdgeDeclaration = v.InferInput<typeof edge>;
export type Coefficient = v.InferInput<typeof coefficient>;
