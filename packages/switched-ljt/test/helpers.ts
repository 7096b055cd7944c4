export const BOOLEAN = [false, true];

export const modelOf = (parts) => ({ kind: "parfactor-model", version: 1, ...parts });

export const chance = (posterior, term) => posterior.marginal(term).probabilities.true;

/** The lines of one section of a plan. */
export const section = (plan, title) => plan.details.find((detail) => detail.title === title)?.lines ?? [];

/** An evidence map from `entry(0)` to `entry(count - 1)`. */
export const entries = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, i) => entry(i)));
