import { dense } from "@liftpgm/linalg-kronecker";
import { Mixture } from "../mixture";
import { type Data, expectation, type Statistics } from "./expectation";
import type { Freedom } from "./freedom";
import { type EmOptions, type EmOutcome, type EmSteps, iterate } from "./iterate";
import { CollapseError, collapsedVariable, maximisation } from "./maximisation";

export type EmResult = EmOutcome<Mixture>;

/** @throws {@link CollapseError} */
export function runEm(start: Mixture, data: Data, freedom: Freedom, options: EmOptions): Promise<EmResult> {
  const steps: EmSteps<Mixture, Statistics[]> = {
    rows: data.count,
    expect: (mixture, isLast) => expectation(mixture, data, !isLast),
    maximise: (mixture, statistics, mayBePartial) => maximisation(mixture, statistics, freedom, mayBePartial),
    numbersOf,
    withNumbers,
  };
  return iterate(start, steps, options);
}

/** The weights, and then each component's mean and covariance. */
function numbersOf({ weights, means, covariances }: Mixture): { values: number[]; squaredUnits: number[] } {
  const [values, squaredUnits] = [[...weights], [...weights]];
  const add = (value: number, squaredUnit: number): void => {
    values.push(value);
    squaredUnits.push(squaredUnit);
  };
  covariances.forEach((covariance, k) => {
    const size = covariance.rows;
    for (let j = 0; j < size; j++) add(means[k][j], covariance.get(j, j));
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) add(covariance.get(i, j), i === j ? covariance.get(j, j) ** 2 : 0);
    }
  });
  return { values, squaredUnits };
}

function withNumbers({ names, weights: earlier }: Mixture, values: readonly number[]): Mixture | undefined {
  const size = names.length;
  let at = 0;
  const take = (count: number): Float64Array => new Float64Array(count).map(() => values[at++]);
  const weights = take(earlier.length);
  const parts = Array.from(weights, () => ({ mean: take(size), covariance: dense(size, size, take(size * size)) }));
  const isValid = parts.every(
    ({ mean, covariance }, k) =>
      (weights[k] > 0 || weights[k] === earlier[k]) && collapsedVariable(mean, covariance, covariance) < 0,
  );
  if (!isValid) return undefined;
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return new Mixture(
    names,
    weights.map((weight) => weight / total),
    parts.map(({ mean }) => mean),
    parts.map(({ covariance }) => covariance),
  );
}

/** The result of a run, or the collapse that ended it. */
export async function orCollapse(run: Promise<EmResult>): Promise<EmResult | CollapseError> {
  try {
    return await run;
  } catch (error) {
    if (error instanceof CollapseError) return error;
    throw error;
  }
}
