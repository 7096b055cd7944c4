import { isContinuous, type MomentAnswer, NormalAnswer, normalQuantile, QueryError } from "@liftpgm/core";

export interface OutputOptions {
  /** The probability inside each central interval. Default 0.95. */
  readonly level?: number;
}

export const DEFAULT_LEVEL = 0.95;

export type Summary = [mean: number, sd: number, lower?: number, upper?: number];

/** The probability on each side of an interval. */
function tailOf({ level = DEFAULT_LEVEL }: OutputOptions): number {
  if (!(level > 0 && level < 1)) throw new QueryError(`the level must lie between 0 and 1, as 0.9 does, not ${level}`);
  return (1 - level) / 2;
}

/** How many standard deviations a Gaussian's interval reaches to each side. */
export const normalReach = (options: OutputOptions): number => -normalQuantile(tailOf(options));

/** A count has moments but no quantiles, and so no interval. */
export function summariser(options: OutputOptions): (answer: MomentAnswer) => Summary {
  const [tail, z] = [tailOf(options), normalReach(options)];
  return (answer) => {
    const { mean, standardDeviation: sd } = answer;
    if (answer instanceof NormalAnswer || sd === 0) return [mean, sd, mean - z * sd, mean + z * sd];
    return isContinuous(answer)
      ? [mean, sd, answer.quantile(tail), answer.quantile(1 - tail)]
      : [mean, sd, undefined, undefined];
  };
}
