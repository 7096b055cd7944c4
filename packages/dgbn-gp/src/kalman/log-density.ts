import { LOG_TWO_PI } from "@liftpgm/core";

/** The log density of `count` innovations, from the log of their variances' product and their standardised squares. */
export function logDensity(count: number, logVariances: number, squares: number): number {
  return -0.5 * (count * LOG_TWO_PI + logVariances + squares);
}
