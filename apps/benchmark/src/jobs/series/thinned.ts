import type { Moments } from "@liftpgm/core";

const COMPARED = 200;

/** The means and then the variances of variables with `length` times each, at the times that the peers report. */
export function thinned({ means, variances }: Pick<Moments, "means" | "variances">, length: number): number[] {
  const stride = Math.max(1, Math.floor(length / COMPARED));
  return [means, variances].flatMap((numbers) => [...numbers.filter((_, index) => (index % length) % stride === 0)]);
}
