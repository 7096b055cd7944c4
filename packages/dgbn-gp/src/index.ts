export {
  type ConditionOptions,
  type ContinuousAnswer,
  type Draws,
  type Evidence,
  EvidenceError,
  type EvidenceMap,
  type EvidenceTable,
  type FitOptions,
  type FitResult,
  ImpossibleEvidenceError,
  type JointAnswer,
  LiftpgmError,
  ModelError,
  type Plan,
  QueryError,
  type SampleOptions,
  TooCostlyError,
} from "@liftpgm/core";
export type { CompiledSeries } from "./compiled";
export {
  type HiddenMarkovParameters,
  hiddenMarkovKernel,
  type KernelFunction,
  kernelFunction,
  type MultiOutputKernel,
  markovChainKernel,
  type TwoSliceParameters,
  twoSliceKernel,
} from "./kernels/public";
export {
  type DynamicNetworkModel,
  dynamicNetworkSchema,
  type GaussianProcessModel,
  gaussianProcessSchema,
  type Kernel,
} from "./model/schema";
export { type DynamicNetwork, dynamicNetwork, type NetworkProcess } from "./network";
export type { OnlineFilter, Reading, Time } from "./online";
export type { AnswerCurve, SeriesMoments, SeriesPosterior } from "./posterior";
export { type GaussianProcess, gaussianProcess } from "./process";
