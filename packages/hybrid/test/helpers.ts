import { seededRandom } from "@liftpgm/core";
import { drawHybrid, randomHybrid } from "@liftpgm/reference/hybrid";
import * as fc from "fast-check";

export { expectClose } from "../../gmm-approx/test/helpers";

export const network = (variables) => ({ kind: "hybrid-network", version: 1, variables }) as const;
export const coin = (p = 0.5) => ({ values: ["no", "yes"], table: [1 - p, p] });
export const normal = (intercept, variance, parents = {}) => ({ intercept, variance, parents });

export const clinic = network({
  Smoker: coin(0.3),
  Fit: { values: ["no", "yes"], given: ["Smoker"], table: [0.4, 0.6, 0.8, 0.2] },
  Age: { cases: [normal(50, 100)] },
  Pressure: { given: ["Smoker"], cases: [normal(100, 80, { Age: 0.4 }), normal(105, 95, { Age: 0.5 })] },
});

export const shapes = fc.record({
  seed: fc.nat(),
  discrete: fc.integer({ min: 0, max: 5 }),
  continuous: fc.integer({ min: 1, max: 6 }),
});

/** A random network, with part of one draw from it as evidence. */
export function problem({ seed, discrete, continuous }) {
  const random = seededRandom(seed);
  const model = randomHybrid(discrete, continuous, random);
  const someOf = (values, share) => Object.fromEntries(Object.entries(values).filter(() => random.uniform() < share));
  const observe = (share) => someOf(drawHybrid(model, random), share);
  return { model, random, observe, evidence: observe(0.4) };
}

export const chanceOf = (worlds, holds) => worlds.reduce((sum, world) => sum + world.weight * Number(holds(world)), 0);

export const tableOf = (model, rows) => ({
  columns: Object.fromEntries(Object.keys(model.variables).map((name) => [name, rows.map((row) => row[name])])),
});
