export type {
  ConditionOptions,
  Draws,
  Evidence,
  EvidenceMap,
  EvidenceTable,
  FitOptions,
  Plan,
  Pruning,
  RowOptions,
  SampleOptions,
} from "@liftpgm/core";
export {
  EvidenceError,
  ImpossibleEvidenceError,
  LiftpgmError,
  ModelError,
  QueryError,
  TooCostlyError,
} from "@liftpgm/core";
export { MixtureAnswer, type ScalarComponent } from "./answer";
export type { BatchAnswers, MomentColumns } from "./batch/moments";
export { type GaussianMixture, gaussianMixture, type PreparedQuery } from "./compiled";
export type { MixtureFit } from "./fit/fit";
export type { Candidate } from "./fit/search";
/** What @liftpgm/hybrid builds on. It may change in any release. */
export * as internals from "./internals";
export type { MixturePosterior, MixtureRowAnswer } from "./posterior";
export { type GaussianMixtureModel, gaussianMixtureSchema, type KnownMixtureModel } from "./schema";
export { type Selection, selectComponents } from "./select";
