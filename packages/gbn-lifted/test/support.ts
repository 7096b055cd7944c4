import { randomScenario } from "@liftpgm/reference/gaussian-scenarios";
import * as fc from "fast-check";
import { expect } from "vitest";
import type { GaussianNetworkModel } from "../src";

export const model = (rest: Omit<GaussianNetworkModel, "kind" | "version">): GaussianNetworkModel => ({
  kind: "gaussian-network",
  version: 1,
  ...rest,
});

/** Cells shared or single, each with every row orthogonalised or with the sparse precision matrix. */
export const ROUTES = [
  { shareCells: true, denseBudget: Infinity },
  { shareCells: true, denseBudget: 0 },
  { shareCells: false, denseBudget: Infinity },
  { shareCells: false, denseBudget: 0 },
];

export function scenarios(options: Parameters<typeof randomScenario>[1]) {
  return fc.noShrink(fc.noBias(fc.nat())).map((seed) => {
    const scenario = randomScenario(seed, options);
    const { world, domains, tables, evidence } = scenario;
    return {
      ...scenario,
      model: model({ domains, inputs: [...(world.inputs ?? [])], variables: world.variables }),
      given: [...tables, { ...world.inputValues, ...evidence }],
      [fc.toStringMethod]: () => `scenario ${seed}`,
    };
  });
}

/** Compares nested arrays of numbers, to `tolerance` times the larger of `scale` and the expected value. */
export function expectClose(actual: unknown, expected: unknown, tolerance = 1e-9, scale = 1) {
  const flat = (value: unknown): number[] =>
    typeof value === "number" ? [value] : [...(value as unknown[])].flatMap(flat);
  const [got, wanted] = [flat(actual), flat(expected)];
  const near = (value: number, i: number) =>
    Math.abs(value - wanted[i]) <= tolerance * Math.max(scale, Math.abs(wanted[i]));
  if (got.length !== wanted.length || !got.every(near)) expect(got).toEqual(wanted);
}
