export {
  type ConditionOptions,
  type ContinuousAnswer,
  type Draws,
  type Estimate,
  type Evidence,
  EvidenceError,
  type EvidenceMap,
  type EvidenceTable,
  type FitOptions,
  type FitResult,
  type GaussianPosterior,
  ImpossibleEvidenceError,
  type JointAnswer,
  LiftpgmError,
  ModelError,
  type ModelGraph,
  type Moments,
  type Plan,
  QueryError,
  TooCostlyError,
} from "@liftpgm/core";
export type { Dense, KroneckerMatrix } from "@liftpgm/linalg-kronecker";
export { type GroundJoint, groundJoint } from "./joint/ground";
export { type LiftedJoint, liftedJoint } from "./joint/lifted";
export { type GaussianNetworkModel, gaussianNetworkSchema } from "./model/schema";
export { type GaussianNetwork, gaussianNetwork } from "./network";
