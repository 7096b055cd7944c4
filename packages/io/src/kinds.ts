import type { CompiledModel } from "@liftpgm/core";
import type { GenericSchema } from "valibot";

/** What an engine supplies for one kind of model. `compile` checks its argument. */
export interface Engine {
  readonly schema: GenericSchema;
  readonly compile: (model: never) => CompiledModel;
}

/** Each engine is loaded when a model first needs it, which keeps start-up short. */
export const ENGINES: Readonly<Record<string, () => Promise<Engine>>> = {
  "gaussian-network": () =>
    import("@liftpgm/gbn-lifted").then((m) => ({ schema: m.gaussianNetworkSchema, compile: m.gaussianNetwork })),
  "parfactor-model": () =>
    import("@liftpgm/switched-ljt").then((m) => ({ schema: m.parfactorModelSchema, compile: m.parfactorModel })),
  "dynamic-network": () =>
    import("@liftpgm/dgbn-gp").then((m) => ({ schema: m.dynamicNetworkSchema, compile: m.dynamicNetwork })),
  "gaussian-process": () =>
    import("@liftpgm/dgbn-gp").then((m) => ({ schema: m.gaussianProcessSchema, compile: m.gaussianProcess })),
  "gaussian-mixture": () =>
    import("@liftpgm/gmm-approx").then((m) => ({ schema: m.gaussianMixtureSchema, compile: m.gaussianMixture })),
  "hybrid-network": () =>
    import("@liftpgm/hybrid").then((m) => ({ schema: m.hybridNetworkSchema, compile: m.hybridNetwork })),
};
