/*
 * Gaussian conditioning by the textbook formulas, in fixed-point numbers with 120 digits. Subtracting variances is
 * then harmless, so this is a reference for vague priors and zero variances too.
 */

const BITS = 400n;
/** A variance below this is 0. */
const NOTHING = 1n << 100n;

export function toFixed(x: number): bigint {
  return BigInt(Math.round(x * 2 ** 200)) << (BITS - 200n);
}

export const toNumber = (x: bigint): number => Number(x) / 2 ** Number(BITS);
export const times = (a: bigint, b: bigint): bigint => (a * b) >> BITS;
const over = (a: bigint, b: bigint): bigint => (a << BITS) / b;

export interface ExactJoint {
  mean(term: number): bigint;
  covariance(a: number, b: number): bigint;
}

export interface Conditioned {
  readonly means: number[];
  readonly covariance: number[][];
  readonly logLikelihood: number;
}

/** The queried terms given observations with added `noise`. An observation that earlier ones determine is skipped. */
export function conditionExactly(
  joint: ExactJoint,
  observed: readonly (readonly [term: number, value: number])[],
  queried: readonly number[],
  noise = 0,
): Conditioned {
  const terms = [...observed.map(([term]) => term), ...queried];
  const mean = terms.map((term) => joint.mean(term));
  const lower = terms.map((a, i) => terms.slice(0, i + 1).map((b) => joint.covariance(a, b)));
  let logLikelihood = 0;
  observed.forEach(([, value], k) => {
    const variance = lower[k][k] + toFixed(noise);
    if (variance < NOTHING) return;
    const innovation = toFixed(value) - mean[k];
    logLikelihood -= (Math.log(2 * Math.PI * toNumber(variance)) + toNumber(innovation) ** 2 / toNumber(variance)) / 2;
    for (let i = k + 1; i < terms.length; i++) {
      const gain = over(lower[i][k], variance);
      mean[i] += times(gain, innovation);
      for (let j = k + 1; j <= i; j++) lower[i][j] -= times(gain, lower[j][k]);
    }
  });
  const asked = queried.map((_, i) => observed.length + i);
  return {
    means: asked.map((i) => toNumber(mean[i])),
    covariance: asked.map((i) => asked.map((j) => toNumber(lower[Math.max(i, j)][Math.min(i, j)]))),
    logLikelihood,
  };
}
