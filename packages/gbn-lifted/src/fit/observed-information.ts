import { type Dense, dense } from "@liftpgm/linalg-kronecker";
import type { Profile } from "./profile";
import type { Found } from "./search";

/** The step of a difference, in standard errors. */
const STEP = 1e-6;

/**
 * Minus the Hessian at the maximum, by differences of the gradient. `pause` is awaited between them. The average
 * information takes residuals and their derivatives by a weight to be independent, which under confounding they aren't.
 */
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
