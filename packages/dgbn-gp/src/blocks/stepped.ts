import { listNames } from "@liftpgm/core";
import { type Block, remembered } from "../state-space/block";
import { compose, type Gaussian, type Move, repeated } from "../state-space/move";
import { continuousVersion } from "./continuous";
import { chainBlock, startedBlock } from "./exponential";

/** The linked variables `names` of a network, which begin as `initial` and make the move `step` at every step. */
export function steppedBlock(names: readonly string[], initial: Gaussian, step: Move): Block {
  const [weight] = step.transition;
  if (names.length === 1 && weight > 0) return chainBlock(weight, step.covariance.weights[0], step.mean[0], initial);
  const overWholeSteps = remembered(names.length, repeated(step));
  let continuous: ReturnType<typeof continuousVersion> | undefined;
  const betweenSteps = (): ReturnType<typeof continuousVersion> => {
    continuous ??= continuousVersion(step, listNames([...new Set(names)]));
    return continuous;
  };
  const move = (gap: number): Move => {
    const whole = Math.floor(gap);
    if (whole === gap) return overWholeSteps(whole);
    const overFraction = betweenSteps();
    if (typeof overFraction === "string") throw new RangeError(`a gap of ${gap} steps was not refused`);
    return whole === 0 ? overFraction(gap) : compose(overWholeSteps(whole), overFraction(gap - whole));
  };
  return {
    ...startedBlock(initial, move),
    obstacleBetweenSteps() {
      const version = betweenSteps();
      return typeof version === "string" ? version : undefined;
    },
  };
}
