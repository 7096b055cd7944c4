import { type Block, type Fill, moveFrom } from "../state-space/block";
import { factorOf } from "../state-space/factor";
import { type Gaussian, type Move, moved } from "../state-space/move";
import { expFrom, expm1 } from "./expm1";

export function scalarGaussian(mean: number, variance: number): Gaussian {
  return { mean: Float64Array.of(mean), covariance: factorOf(1, Float64Array.of(variance)) };
}

/** With e = exp(rate · gap) − 1: F = 1 + e, Q = `spread` · e (e + 2), and a drift of `pull` · e. */
export function exponentialFill(rate: number, spread: number, pull: number): Fill {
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

/** A block that has the distribution `initial` at step 0, and no past. */
export function startedBlock(initial: Gaussian, move: (gap: number) => Move): Block {
  return {
    size: initial.mean.length,
    stationary: false,
    homogeneous: true,
    prior: (step) => (step === 0 ? initial : moved(initial, move(step))),
    move,
  };
}

/** x′ = weight · x + drift + noise a step, for a weight above 0. It has a closed form for every gap. */
export function chainBlock(weight: number, variance: number, drift: number, initial: Gaussian): Block {
  const fill =
    weight === 1
      ? walkFill(variance, drift)
      : exponentialFill(Math.log(weight), variance / ((weight - 1) * (weight + 1)), drift / (weight - 1));
  return { ...startedBlock(initial, moveFrom(1, fill)), fill };
}

/** Noise that is fresh at every time. */
export function whiteBlock(variance: number, varianceAtStart: number): Block {
  const fresh = { ...scalarGaussian(0, variance), transition: Float64Array.of(0) };
  return startedBlock(scalarGaussian(0, varianceAtStart), () => fresh);
}
