import { climb, type Role, type Surface } from "./coordinates";

/** The variances are rescaled by powers of this, so a start of the right order stays as it is. */
const STRIDE = 10;
const MOST_STRIDES = 60;
/** A stride that gains less shows nothing about the units. */
const LEAST_GAIN = 1;
/** Newton's method needs one step on a quadratic, and another for its rounding. */
const LINEAR_STEPS = 2;

/** A variance of 0 starts as the least of the others: at 0 the data may have no density, and weights on it no slope. */
export function withoutZeros(roles: readonly Role[], start: Float64Array): Float64Array {
  const positive = start.filter((value, i) => roles[i] === "variance" && value > 0);
  const least = positive.length > 0 ? Math.min(...positive) : 1;
  return start.map((value, i) => (roles[i] === "variance" && value === 0 ? least : value));
}

/** `start` itself, or with all its variances multiplied by the power of the stride that suits the data best. */
function rescaled({ roles, at }: Surface, start: Float64Array): Float64Array {
  let [best, height] = [start, at(start)];
  for (const factor of [STRIDE, 1 / STRIDE]) {
    for (let stride = 0; stride < MOST_STRIDES; stride++) {
      const next = best.map((value, i) => (roles[i] === "variance" ? factor * value : value));
      const reached = at(next);
      if (!(reached > height + LEAST_GAIN)) break;
      [best, height] = [next, reached];
    }
    if (best !== start) break;
  }
  return best;
}

/**
 * Brings the start to the units of the data, and keeps the ratios of its variances. From far off, whichever variance
 * grows first would explain everything, and leave the others on a plateau.
 */
export async function inUnitsOfData(
  surface: Surface,
  start: Float64Array,
  pause: () => Promise<void>,
): Promise<Float64Array> {
  const scaled = rescaled(surface, start);
  const linear = surface.roles.flatMap((role, i) => (role === "linear" ? i : []));
  if (scaled === start || linear.length === 0) return scaled;
  // The misfit may be that of the means alone.
  const withLinear = (values: Float64Array, own: Float64Array): Float64Array =>
    values.map((value, i) => own[linear.indexOf(i)] ?? value);
  const { values } = await climb(
    { roles: linear.map(() => "linear"), at: (own) => surface.at(withLinear(scaled, own)) },
    Float64Array.from(linear, (i) => start[i]),
    { maxIterations: LINEAR_STEPS, onIteration: pause },
  );
  return rescaled(surface, withLinear(start, values));
}
