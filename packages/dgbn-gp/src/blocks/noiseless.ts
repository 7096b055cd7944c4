import { type Block, type Fill, moveFrom } from "../state-space/block";
import { identityMove } from "../state-space/move";
import { scalarGaussian } from "./exponential";

/** The cosine and sine of a share of a full turn, exact at the quarters. */
export function turned(turns: number): [cos: number, sin: number] {
  const angle = 2 * Math.PI * turns;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return Number.isInteger(4 * turns) ? [Math.round(cos), Math.round(sin)] : [cos, sin];
}

/** One random number for all times. */
export function constantBlock(variance: number): Block {
  const [prior, still] = [scalarGaussian(0, variance), identityMove(1)];
  return { size: 1, stationary: true, homogeneous: true, prior: () => prior, move: () => still };
}

/** A wave of random amplitude and phase: its first state has covariance variance · cos(2π · harmonic · gap / period). */
export function waveBlock(variance: number, period: number, harmonic: number): Block {
  const fill: Fill = ({ size, stride, data, gaps }, from, to, at) => {
    for (let slot = from; slot < to; slot++) {
      const [cos, sin] = turned((harmonic * (gaps[slot] % period)) / period);
      const f = slot * stride + at * (size + 1);
      data[f] = data[f + size + 1] = cos;
      data[f + 1] = sin;
      data[f + size] = -sin;
    }
  };
  const covariance = { size: 2, columns: Float64Array.of(1, 0, 0, 1), weights: Float64Array.of(variance, variance) };
  const prior = { mean: new Float64Array(2), covariance };
  return { size: 2, stationary: true, homogeneous: true, prior: () => prior, move: moveFrom(2, fill), fill };
}

/** A straight line, as its value and slope. At the step `offset` the two are independent. */
export function lineBlock(slopeVariance: number, offset: number, offsetVariance: number): Block {
  const fill: Fill = ({ size, stride, data, gaps }, from, to, at) => {
    for (let slot = from; slot < to; slot++) {
      const f = slot * stride + at * (size + 1);
      data[f] = data[f + size + 1] = 1;
      data[f + 1] = gaps[slot];
    }
  };
  const weights = Float64Array.of(offsetVariance, slopeVariance);
  return {
    size: 2,
    stationary: false,
    homogeneous: true,
    prior: (step) => ({
      mean: new Float64Array(2),
      covariance: { size: 2, columns: Float64Array.of(1, step - offset, 0, 1), weights },
    }),
    move: moveFrom(2, fill),
    fill,
  };
}
