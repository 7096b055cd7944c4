import { type Block, type Fill, moveFrom } from "../state-space/block";
import { factorOf } from "../state-space/factor";
import { type Gaussian, moved } from "../state-space/move";
import { expFrom, expm1 } from "./expm1";

export function scalarGaussian(mean: number, variance: number): Gaussian {
  return { mean: Float64Array.of(mean), covariance: factorOf(1, Float64Array.of(variance)) };
}

function exponentialFill(rate: number, spread: number, pull: number): Fill {
  return ({ size, stride, data, gaps }, from, to, at) => {
    const square = size * size;
    const drift = 2 * square - at * size;
    for (let slot = from, f = from * stride + at * (size + 1); slot < to; slot++, f += stride) {
      const x = rate * gaps[slot];
      const e = expm1(x);
      data[f] = expFrom(x, e);
      data[f + square] = spread * e * (e + 2);
      data[f + drift] = pull * e;
    }
  };
}

function walkFill(variance: number, drift: number): Fill {
  return ({ size, stride, data, gaps }, from, to, at) => {
    const square = size * size;
    for (let slot = from; slot < to; slot++) {
      const f = slot * stride + at * (size + 1);
      data[f] = 1;
      data[f + square] = variance * gaps[slot];
      data[slot * stride + 2 * square + at] = drift * gaps[slot];
    }
  };
}

export function relaxing(rate: number, spread: number, pull: number): Pick<Block, "move" | "fill" | "relaxation"> {
  const fill = rate === 0 ? walkFill(spread, pull) : exponentialFill(rate, spread, pull);
  return { move: moveFrom(1, fill), fill, relaxation: { rate, spread, pull } };
}

/** A block that has the distribution `initial` at step 0, and no past. */
export function startedBlock(initial: Gaussian, move: Block["move"]): Block {
  return {
    size: initial.mean.length,
    stationary: false,
    homogeneous: true,
    prior: (step) => (step === 0 ? initial : moved(initial, move(step, 0))),
    move,
  };
}

/** x′ = weight · x + drift + noise a step, for a weight above 0. It has a closed form for every gap. */
export function chainBlock(weight: number, variance: number, drift: number, initial: Gaussian): Block {
  const moves =
    weight === 1
      ? relaxing(0, variance, drift)
      : relaxing(Math.log(weight), variance / ((weight - 1) * (weight + 1)), drift / (weight - 1));
  return { ...startedBlock(initial, moves.move), ...moves };
}

/** Noise that is fresh at every time. */
export function whiteBlock(variance: number, varianceAtStart: number): Block {
  const fresh = { ...scalarGaussian(0, variance), transition: Float64Array.of(0) };
  return startedBlock(scalarGaussian(0, varianceAtStart), () => fresh);
}
