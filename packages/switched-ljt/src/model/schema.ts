import { dictionary, domainForms, label, modelHeader, nonNegative } from "@liftpgm/core";
import * as v from "valibot";

const values = v.pipe(v.array(label), v.minLength(1, "must list at least one value"));

const selectorSchema = v.strictObject({
  values,
  /** With a prior, a selector without arguments may be left unset. */
  prior: v.optional(v.array(nonNegative)),
});

const factorSchema = v.strictObject({
  /** The atoms, such as `Epid, Sick(X)`. Every argument is a logical variable. */
  over: label,
  /** Constraints, such as `X != Y, X in [ann, bob]`. A name in double quotes is always a member. */
  where: v.optional(v.string()),
  /** The gate, such as `Ban = false, Isolated(X) = false`. */
  when: v.optional(v.string()),
  /** The atom whose conditional distribution the table is. */
  child: v.optional(label),
  /** With `child`: the probabilities are rounded, and are used as they stand, neither checked nor rescaled. */
  rounded: v.optional(v.boolean()),
  /** Runs through the atoms' values, the last one fastest. */
  table: v.array(nonNegative),
});

export const parfactorModelSchema = v.strictObject({
  ...modelHeader("parfactor-model"),
  domains: v.optional(
    dictionary(v.union([domainForms.listed, domainForms.counted, domainForms.observed, domainForms.groups])),
  ),
  variables: dictionary(values),
  selectors: v.optional(dictionary(selectorSchema)),
  factors: v.array(factorSchema),
});

export type ParfactorModel = v.InferInput<typeof parfactorModelSchema>;
export type FactorDeclaration = v.InferInput<typeof factorSchema>;
