import { QueryError } from "./errors";

export const LOG_TWO_PI: number = Math.log(2 * Math.PI);

/** The standard normal density. */
export function normalDensity(z: number): number {
  return Math.exp(-0.5 * (z * z + LOG_TWO_PI));
}

// Mills' ratio R(x) = (1 − Φ(x)) / φ(x) is kept as a Taylor polynomial at each knot up to FAR_TAIL.
const FAR_TAIL = 8;
const KNOTS_PER_UNIT = 16;
const TAYLOR_TERMS = 11;
let millsTable: Float64Array | undefined;

/** Laplace's continued fraction, R(x) = 1/(x + 1/(x + 2/(x + …))). */
function farMillsRatio(x: number): number {
  let fraction = x;
  for (let k = 16; k > 0; k--) fraction = x + k / fraction;
  return 1 / fraction;
}

function nearMillsRatio(table: Float64Array, knot: number, x: number): number {
  const offset = x - knot / KNOTS_PER_UNIT;
  let sum = 0;
  for (let n = TAYLOR_TERMS - 1; n >= 0; n--) sum = sum * offset + table[knot * TAYLOR_TERMS + n];
  return sum;
}

/** Solves R′ = x R − 1 from the far tail down to 0, the direction in which errors shrink. */
function tabulateMillsRatio(): Float64Array {
  const last = FAR_TAIL * KNOTS_PER_UNIT;
  const table = new Float64Array((last + 1) * TAYLOR_TERMS);
  for (let knot = last; knot >= 0; knot--) {
    const x = knot / KNOTS_PER_UNIT;
    const c = table.subarray(knot * TAYLOR_TERMS);
    c[0] = knot === last ? farMillsRatio(x) : nearMillsRatio(table, knot + 1, x);
    c[1] = x * c[0] - 1;
    for (let n = 2; n < TAYLOR_TERMS; n++) c[n] = (x * c[n - 1] + c[n - 2]) / n;
  }
  return table;
}

/** The standard normal distribution function, to about 1e-13 of its value in the lower tail too. */
export function normalCdf(z: number): number {
  if (z === 0) return 0.5;
  const x = Math.abs(z);
  millsTable ??= tabulateMillsRatio();
  const ratio = x < FAR_TAIL ? nearMillsRatio(millsTable, Math.ceil(x * KNOTS_PER_UNIT), x) : farMillsRatio(x);
  return z < 0 ? normalDensity(x) * ratio : 1 - normalDensity(x) * ratio;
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
