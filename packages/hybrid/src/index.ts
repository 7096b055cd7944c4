export type {
  ConditionOptions,
  DiscreteAnswer,
  Draws,
  Evidence,
  EvidenceMap,
  EvidenceTable,
  FitOptions,
  FitResult,
  Plan,
  Pruning,
  RowOptions,
  SampleOptions,
} from "@liftpgm/core";
export {
  EvidenceError,
  ImpossibleEvidenceError,
  isDiscrete,
  LiftpgmError,
  ModelError,
  QueryError,
  TooCostlyError,
} from "@liftpgm/core";
export type { BatchAnswers, KnownMixtureModel, MixtureAnswer, MomentColumns } from "@liftpgm/gmm-approx";
export type { HybridAnswer, HybridRowAnswer } from "./answers";
export { type HybridNetwork, hybridNetwork, type ProbabilityColumns } from "./compiled";
export type { HybridPosterior } from "./posterior";
export { type HybridNetworkModel, hybridNetworkSchema } from "./schema";
