import { isContinuous, type MomentAnswer, NormalAnswer, normalQuantile, QueryError } from "@liftpgm/core";

export interface OutputOptions {
  /** The probability inside each central interval. Default 0.95. */
  readonly level?: number;
}

export const DEFAULT_LEVEL = 0.95;

export type Summary = [mean: number, sd: number, lower?: number, upper?: number];

/** A count has moments but no quantiles, and so no interval. */
export function summariser({ level = DEFAULT_LEVEL }: OutputOptions): (answer: MomentAnswer) => Summary {
  if (!(level > 0 && level < 1)) throw new QueryError(`the level must lie between 0 and 1, as 0.9 does, not ${level}`);
  const tail = (1 - level) / 2;
  const z = -normalQuantile(tail);
  return (answer) => {
    const { mean, standardDeviation: sd } = answer;
    if (answer instanceof NormalAnswer || sd === 0) return [mean, sd, mean - z * sd, mean + z * sd];
    return isContinuous(answer)
      ? [mean, sd, answer.quantile(tail), answer.quantile(1 - tail)]
      : [mean, sd, undefined, undefined];
  };
}
