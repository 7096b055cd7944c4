export { groupByPattern } from "./batch/groups";
export { rowColumns } from "./batch/moments";
export { RecentCache } from "./cache";
export { hasTable, refuseJointBatch } from "./compiled";
export { asModel, byTerms, Components } from "./components";
export { Conditional, type ConditionedGaussian, type MomentLists } from "./conditional";
export { type EmSteps, emOptions, iterate, unsettled } from "./fit/iterate";
export { normalised } from "./read-model";
export { checkEpsilon } from "./select";
