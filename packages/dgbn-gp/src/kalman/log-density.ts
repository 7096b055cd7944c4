import { LOG_TWO_PI } from "@liftpgm/core";

/** Filters multiply the innovations' variances, and take a logarithm only when the product leaves this range. */
export function needsLogarithm(product: number): boolean {
  return !(product > 1e-50 && product < 1e50);
}

/** The log density of `count` innovations, from the log of their variances' product and their standardised squares. */
export function logDensity(count: number, logVariances: number, squares: number): number {
  return -0.5 * (count * LOG_TWO_PI + logVariances + squares);
}
