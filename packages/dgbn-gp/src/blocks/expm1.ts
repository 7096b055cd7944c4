const KNOTS_PER_UNIT = 64;
const TABLE_END = 8;

/** exp(x) − 1 at x = 0, −1/64, −2/64, … */
const AT_KNOTS = /* @__PURE__ */ Float64Array.from({ length: TABLE_END * KNOTS_PER_UNIT + 1 }, (_, knot) =>
  Math.expm1(-knot / KNOTS_PER_UNIT),
);

/**
 * `Math.expm1` to within a few units in the last place, and several times faster for −8 < x ≤ 0.
 * At irregular times it is most of a filter's work.
 */
export function expm1(x: number): number {
  if (!(x <= 0 && x > -TABLE_END)) return Math.expm1(x);
  const knots = Math.trunc(x * KNOTS_PER_UNIT);
  const atKnot = AT_KNOTS[-knots | 0];
  const r = x - knots * (1 / KNOTS_PER_UNIT);
  const r2 = r * r;
  const rest = r + r2 * (1 / 2 + r * (1 / 6) + r2 * (1 / 24 + r * (1 / 120) + r2 * (1 / 720 + r * (1 / 5040))));
  return atKnot + rest * (1 + atKnot);
}

/** exp(x), given `e` = exp(x) − 1. */
export function expFrom(x: number, e: number): number {
  return x > -TABLE_END ? 1 + e : Math.exp(x);
}
