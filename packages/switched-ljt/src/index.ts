export {
  type DiscreteAnswer,
  type Draws,
  type Evidence,
  EvidenceError,
  type EvidenceMap,
  type EvidenceTable,
  ImpossibleEvidenceError,
  isDiscrete,
  type JointAnswer,
  LiftpgmError,
  ModelError,
  type ModelGraph,
  type MomentAnswer,
  QueryError,
  type SampleOptions,
  TooCostlyError,
} from "@liftpgm/core";
export { type EliminationPlan, planElimination } from "./ground/plan";
export type { MostProbable } from "./inference/configuration";
export type { ParfactorOptions } from "./inference/engine";
export type { ExplanationEntry } from "./inference/explanation";
export type { ParfactorPlan } from "./inference/plan";
export { type FactorDeclaration, type ParfactorModel, parfactorModelSchema } from "./model/schema";
export { type CompiledParfactorModel, parfactorModel } from "./parfactor-model";
export type { AnswerTo, ParfactorPosterior } from "./posterior";
export type { ClusterDescription } from "./tree/inspect";
