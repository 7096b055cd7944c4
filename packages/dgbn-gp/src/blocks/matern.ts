import { type Block, type Fill, moveFrom } from "../state-space/block";
import { expFrom, expm1 } from "./expm1";
import { relaxing, scalarGaussian } from "./exponential";

/*
 * A Matérn process of order p − 1/2 is the first of p states in a row, each decaying at rate 1 in units of x and
 * fed by the next, the last by white noise. Then F = e⁻ˣ · [xʲ⁻ⁱ / (j − i)!], and each entry of Q is a multiple of
 * γₖ = P(Poisson(2x) > k), so no entry is a difference of nearly equal numbers, however short the gap.
 */

/** Beyond this, e⁻ˣ is 0. */
const FORGOTTEN = 800;

const RECIPROCALS = /* @__PURE__ */ Float64Array.from({ length: 32 }, (_, k) => 1 / k);

/** γₖ for a rate u below 1, given `mass` = P(Poisson(u) = k). */
function poissonTail(u: number, k: number, mass: number): number {
  let sum = 0;
  for (let j = k + 1, term = 1; term > 1e-16 * sum; j++) {
    term *= u * RECIPROCALS[j];
    sum += term;
  }
  return mass * sum;
}

function matern32Fill(variance: number, rate: number): Fill {
  return ({ size, stride, data, gaps }, from, to, at) => {
    for (let slot = from; slot < to; slot++) {
      const x = Math.min(rate * gaps[slot], FORGOTTEN);
      const e = expm1(-x);
      const decay = expFrom(-x, e);
      const mass1 = 2 * x * decay * decay;
      const mass2 = x * mass1;
      const tail0 = -e * (e + 2);
      const tail2 = x < 1 / 64 ? poissonTail(2 * x, 2, mass2) : tail0 - mass1 - mass2;
      const f = slot * stride + at * (size + 1);
      const q = f + size * size;
      data[f] = data[f + size + 1] = decay;
      data[f + 1] = x * decay;
      data[q] = variance * tail2;
      data[q + 1] = data[q + size] = variance * (tail2 + mass2);
      data[q + size + 1] = 2 * variance * tail0;
    }
  };
}

function matern52Fill(variance: number, rate: number): Fill {
  return ({ size, stride, data, gaps }, from, to, at) => {
    for (let slot = from; slot < to; slot++) {
      const x = Math.min(rate * gaps[slot], FORGOTTEN);
      const e = expm1(-x);
      const decay = expFrom(-x, e);
      const mass1 = 2 * x * decay * decay;
      const mass2 = x * mass1;
      const mass3 = (2 / 3) * x * mass2;
      const mass4 = (x / 2) * mass3;
      const tail0 = -e * (e + 2);
      const tail4 = x < 1 / 4 ? poissonTail(2 * x, 4, mass4) : tail0 - mass1 - mass2 - mass3 - mass4;
      const tail2 = tail4 + mass4 + mass3;
      const f = slot * stride + at * (size + 1);
      const q = f + size * size;
      data[f] = data[f + size + 1] = data[f + 2 * size + 2] = decay;
      data[f + 1] = data[f + size + 2] = x * decay;
      data[f + 2] = (x * x * decay) / 2;
      data[q] = variance * tail4;
      data[q + 1] = data[q + size] = variance * (tail4 + mass4);
      data[q + 2] = data[q + 2 * size] = (2 / 3) * variance * tail2;
      data[q + size + 1] = (4 / 3) * variance * tail2;
      data[q + size + 2] = data[q + 2 * size + 1] = (4 / 3) * variance * (tail2 + mass2);
      data[q + 2 * size + 2] = (8 / 3) * variance * tail0;
    }
  };
}

/** The Matérn process with 1, 2 or 3 states, of order 1/2, 3/2 or 5/2. Its value is the first state. */
export function maternBlock(size: number, variance: number, lengthscale: number): Block {
  const rate = Math.sqrt(2 * size - 1) / lengthscale;
  const fill = (size === 2 ? matern32Fill : matern52Fill)(variance, rate);
  const moves = size === 1 ? relaxing(-rate, -variance, 0) : { move: moveFrom(size, fill), fill };
  const prior = size === 1 ? scalarGaussian(0, variance) : moves.move(Number.MAX_VALUE, 0);
  return { size, stationary: true, homogeneous: true, prior: () => prior, ...moves };
}
