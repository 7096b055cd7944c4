import { type Dense, dense } from "@liftpgm/linalg-kronecker";
import { HIDDEN, OBSERVED } from "../lifting/graph";
import type { Profile } from "./profile";
import type { Found } from "./search";

/** The step of a difference, in standard errors. */
const STEP = 1e-6;

/**
 * The average information takes residuals and their derivatives by a weight to be independent. They aren't where an
 * observed parent and its child can share a hidden cause.
 */
export function needsObservedInformation({ samples, searched }: Profile): boolean {
  const { states, parents } = samples[0].system.equations.graph;
  const hasWeights = searched.some(({ role }) => role !== "variance");
  return hasWeights && states.includes(HIDDEN) && parents.some((parent) => states[parent] === OBSERVED);
}

/** Minus the Hessian at the maximum, by differences of the gradient. `pause` is awaited between them. */
export async function observedInformation(
  profile: Profile,
  { point, score }: Found,
  pause: () => Promise<void>,
): Promise<Dense> {
  const position = Float64Array.from(profile.searched, ({ slot }) => point.values[slot]);
  const size = position.length;
  const here = point.gradient();
  const information = dense(size, size);
  for (let k = 0; k < size; k++) {
    const step = STEP / Math.sqrt(score.information.get(k, k));
    const there = step < Infinity ? profile.at(position.with(k, position[k] + step))?.gradient() : undefined;
    for (let l = 0; there && l < size; l++) {
      const half = (here[l] - there[l]) / step / 2;
      information.data[k * size + l] += half;
      information.data[l * size + k] += half;
    }
    await pause();
  }
  return information;
}
