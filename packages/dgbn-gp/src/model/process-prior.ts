import { isFree, startOf } from "@liftpgm/core";
import { compileKernel } from "../kernels/compile";
import { System } from "../state-space/system";
import { type Edge, edgesOf } from "./equations";
import { obstacleAmong, weightsOf } from "./network-prior";
import type { Prior } from "./prior";
import type { GaussianProcessModel } from "./schema";

/** A process's mean function, as an intercept and edges from its inputs. */
export function regressionOf(
  { mean = 0 }: GaussianProcessModel,
  inputs: readonly string[],
): { intercept: number; edges: Edge[] } {
  if (typeof mean === "number" || isFree(mean)) return { intercept: startOf(mean), edges: [] };
  return {
    intercept: startOf(mean.intercept ?? 0),
    edges: edgesOf(mean.parents, inputs, "input", ["mean", "parents"]),
  };
}

export function processPrior(model: GaussianProcessModel, inputs: readonly string[]): Prior {
  const { row, split, parts, started = [], varianceCut } = compileKernel(model.kernel, ["kernel"]);
  const { intercept, edges } = regressionOf(model, inputs);
  const dense = typeof parts === "string";
  const loading = Float64Array.from(dense ? [] : parts.flatMap((part) => [...part.loading]));
  const channel = { loading, offset: intercept, noise: startOf(model.noise ?? 0) };
  return {
    channels: [channel, channel],
    inputWeights: [weightsOf(edges, inputs.length)],
    system: dense ? undefined : new System(parts.map(({ block }) => block)),
    // Without noise, the rest alone may be singular.
    kernel: split && channel.noise > 0 ? split : { lines: [], row },
    denseKernel: dense ? parts : undefined,
    startedKernel: started[0]?.kind,
    varianceCut,
    obstacleBetweenSteps: () => obstacleAmong(started.map(({ block }) => block)),
  };
}
