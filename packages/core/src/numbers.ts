import { QueryError } from "./errors";

export const LOG_TWO_PI: number = Math.log(2 * Math.PI);

/** log Σ exp(w[i]), which is -Infinity if every w[i] is. */
export function logSumExp(w: ArrayLike<number>): number {
  let top = 0;
  for (let i = 1; i < w.length; i++) if (w[i] > w[top]) top = i;
  if (w.length === 0 || w[top] === -Infinity) return -Infinity;
  let rest = 0;
  for (let i = 0; i < w.length; i++) if (i !== top) rest += Math.exp(w[i] - w[top]);
  return w[top] + Math.log1p(rest);
}

/** The standard normal density. */
export function normalDensity(z: number): number {
  return Math.exp(-0.5 * (z * z + LOG_TWO_PI));
}

/** The standard normal distribution function, to about 1e-13 of its value in the lower tail too. */
export function normalCdf(z: number): number {
  const x = Math.abs(z);
  if (x < 2.5) {
    // Φ(z) = 1/2 + φ(z) (z + z³/3 + z⁵/15 + …)
    let sum = z;
    for (let k = 3, term = z; Math.abs(term) > 1e-17; k += 2) {
      term *= (z * z) / k;
      sum += term;
    }
    return 0.5 + normalDensity(z) * sum;
  }
  // Laplace's continued fraction: 1 − Φ(x) = φ(x) / (x + 1/(x + 2/(x + …)))
  let fraction = x;
  for (let k = 8 + Math.ceil(400 / (x * x)); k > 0; k--) fraction = x + k / fraction;
  const tail = normalDensity(x) / fraction;
  return z < 0 ? tail : 1 - tail;
}

export function checkProbability(p: number): void {
  if (!(p >= 0 && p <= 1)) throw new QueryError(`a quantile's probability must lie between 0 and 1, not ${p}`);
}

/** The inverse of {@link normalCdf}. */
export function normalQuantile(p: number): number {
  checkProbability(p);
  if (p > 0.5) return -normalQuantile(1 - p);
  if (p === 0) return -Infinity;
  if (p === 0.5) return 0;
  // log Φ is concave, so Newton's steps from below the root rise to it.
  let z = -Math.sqrt(-2 * Math.log(2 * p)) - 0.01;
  for (let i = 0, step = 1; i < 50 && Math.abs(step) > 1e-9; i++) {
    const cdf = normalCdf(z);
    if (cdf === 0) break;
    step = (Math.log(p / cdf) * cdf) / normalDensity(z);
    z += step;
  }
  return z;
}

/** A size for a message or a plan: exact up to a trillion, then to two digits. */
export function formatCount(count: number): string {
  if (!Number.isFinite(count)) return "more than 1e308";
  if (count >= 1e12) return count.toExponential(1).replace("e+", "e");
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}
