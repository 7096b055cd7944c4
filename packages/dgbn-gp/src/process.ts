import { checkModel, type ModelGraph, textOf } from "@liftpgm/core";
import { type CompiledSeries, compileSeries } from "./compiled";
import { processPrior, regressionOf } from "./model/process-prior";
import { type GaussianProcessModel, gaussianProcessSchema } from "./model/schema";
import { namesOf, shapeOf } from "./model/shape";

export type GaussianProcess = CompiledSeries<GaussianProcessModel>;

/**
 * Checks and compiles a Gaussian process over time.
 * @throws ModelError with the path of the first fault.
 */
export function gaussianProcess(given: GaussianProcessModel): GaussianProcess {
  const model = checkModel(gaussianProcessSchema, given);
  const [name, inputs] = [textOf(model.variable), namesOf(model.inputs)];
  const { edges } = regressionOf(model, inputs);
  const shape = shapeOf(model, [{ name, path: ["variable"], inputs: edges }], (model.noise ?? 0) !== 0);
  const graph = (): ModelGraph => ({
    nodes: [{ name, role: "continuous" }, ...inputs.map((input) => ({ name: input, role: "input" as const }))],
    edges: [
      { from: 0, to: 0, directed: false, label: Object.keys(model.kernel)[0] },
      ...edges.map(({ from, weight }) => ({ from: 1 + from, to: 0, directed: true, label: String(weight) })),
    ],
  });
  return compileSeries(model, shape, (candidate) => processPrior(candidate, inputs), graph);
}
