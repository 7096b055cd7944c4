// AssemblyScript: what the plain passes share to watch their accuracy and to add up the likelihood.

import { askedEvents, cursor, tally } from "./room";

/** What a pass returns in place of the event at which it gave up. */
export const FINISHED: i32 = -1;
/** A large variance is held against later ones for a while, as its rounding error fades only with it. */
export const FADING: f64 = 0.5;

/** The event of a request. Before the first and after the last stands one that never comes. */
export function eventOf(request: i32): i32 {
  return load<i32>(askedEvents + 4 * request, 4);
}

/** Keeps a product of variances in range, by moving its power of 2 to the tally. NaN if it is too late for that. */
export function rescaled(product: f64): f64 {
  if (product > 1e-50 && product < 1e50) return product;
  if (!(product > 1e-300 && product < 1e300)) return NaN;
  const exponent = (reinterpret<i64>(product) >> 52) - 1023;
  store<f64>(tally, load<f64>(tally, 24) + <f64>exponent, 24);
  return reinterpret<f64>(reinterpret<i64>(product) - (exponent << 52));
}

/** Ends a batch of the filter. */
export function report(request: i32, count: i32, squares: f64, product: f64): i32 {
  store<i32>(cursor, request);
  store<f64>(tally, <f64>count);
  store<f64>(tally, squares, 8);
  store<f64>(tally, product, 16);
  return FINISHED;
}
