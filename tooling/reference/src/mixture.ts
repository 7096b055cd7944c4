import type { Random } from "@liftpgm/core";
import { CholeskyDecomposition, determinant, inverse, Matrix } from "ml-matrix";

/** A mixture as a model file holds it. */
export interface PlainMixture {
  kind: "gaussian-mixture";
  version: 1;
  variables: string[];
  weights: number[];
  means: number[][];
  covariances: number[][][];
}

export interface MixtureShape {
  readonly components: number;
  readonly size: number;
  /** Separated means have standard deviation 3. Overlapping ones have 0.3, and share 90 % of their covariance. */
  readonly layout: "separated" | "overlapping";
}

/** Uniform weights, and covariances A·Aᵀ/r + I/2, where A has r = min(size, 64) standard normal columns. */
export function randomMixture({ components, size, layout }: MixtureShape, random: Random): PlainMixture {
  const rank = Math.min(size, 64);
  const drawCovariance = (): Float64Array => {
    const a = new Float64Array(size * rank).map(() => random.normal() / Math.sqrt(rank));
    const covariance = new Float64Array(size * size);
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) {
        let sum = i === j ? 0.5 : 0;
        for (let r = 0; r < rank; r++) sum += a[i * rank + r] * a[j * rank + r];
        covariance[i * size + j] = covariance[j * size + i] = sum;
      }
    }
    return covariance;
  };
  const [spread, sharing] = layout === "separated" ? [3, 0] : [0.3, 0.9];
  const shared = drawCovariance();
  const variables = Array.from({ length: size }, (_, j) => `x${j}`);
  const weights = new Array<number>(components).fill(1 / components);
  return {
    kind: "gaussian-mixture",
    version: 1,
    variables,
    weights,
    means: weights.map(() => variables.map(() => spread * random.normal())),
    covariances: weights.map(() => {
      const own = drawCovariance();
      return variables.map((_, i) =>
        variables.map((_, j) => sharing * shared[i * size + j] + (1 - sharing) * own[i * size + j]),
      );
    }),
  };
}

/** A column of draws for each of the first `size` variables, with a share of the cells NaN. */
export function drawColumns(
  { weights, means, covariances, variables }: PlainMixture,
  { rows, size = variables.length, missing = 0 }: { rows: number; size?: number; missing?: number },
  random: Random,
): Float64Array[] {
  const roots: number[][][] = [];
  const columns = Array.from({ length: size }, () => new Float64Array(rows));
  const noise = new Float64Array(size);
  for (let row = 0; row < rows; row++) {
    const k = random.choose(weights);
    roots[k] ??= new CholeskyDecomposition(covariances[k]).lowerTriangularMatrix.to2DArray();
    for (let i = 0; i < size; i++) {
      noise[i] = random.normal();
      let value = means[k][i];
      for (let j = 0; j <= i; j++) value += roots[k][i][j] * noise[j];
      columns[i][row] = missing > 0 && random.uniform() < missing ? Number.NaN : value;
    }
  }
  return columns;
}

/** One Gaussian over all variables. */
export interface Component {
  readonly weight: number;
  readonly mean: readonly number[];
  readonly covariance: readonly (readonly number[])[];
}

export function componentsOf({ weights, means, covariances }: PlainMixture): Component[] {
  return weights.map((weight, k) => ({ weight, mean: means[k], covariance: covariances[k] }));
}

/** The textbook formulas, with explicit inverses. `values` has NaN where a variable is unobserved. */
export function conditionDirectly(
  components: readonly Component[],
  values: readonly number[],
): { components: Component[]; logLikelihood: number } {
  const all = [...values.keys()];
  const observed = all.filter((j) => !Number.isNaN(values[j]));
  const conditioned = components.map(({ weight, mean, covariance }) => {
    if (observed.length === 0) return { score: Math.log(weight), mean, covariance };
    const whole = new Matrix(covariance as number[][]);
    const block = whole.selection(observed, observed);
    const residual = Matrix.columnVector(observed.map((j) => values[j] - mean[j]));
    const gain = whole.selection(all, observed).mmul(inverse(block));
    const distance = residual.transpose().mmul(inverse(block)).mmul(residual).get(0, 0);
    return {
      score: Math.log(weight) - (distance + Math.log(determinant(block)) + observed.length * Math.log(2 * Math.PI)) / 2,
      mean: Matrix.columnVector([...mean])
        .add(gain.mmul(residual))
        .to1DArray(),
      covariance: Matrix.sub(whole, gain.mmul(whole.selection(observed, all))).to2DArray(),
    };
  });
  const best = conditioned.reduce((most, { score }) => Math.max(most, score), -Infinity);
  const logLikelihood = best + Math.log(conditioned.reduce((sum, { score }) => sum + Math.exp(score - best), 0));
  return {
    components: conditioned.map(({ score, ...rest }) => ({ weight: Math.exp(score - logLikelihood), ...rest })),
    logLikelihood,
  };
}

/** Of the whole mixture, whose weights needn't sum to 1. */
export function momentsOf(components: readonly Component[]): { mean: number[]; covariance: number[][] } {
  const total = components.reduce((sum, { weight }) => sum + weight, 0);
  const average = (of: (component: Component) => number): number =>
    components.reduce((sum, component) => sum + (component.weight / total) * of(component), 0);
  const mean = components[0].mean.map((_, i) => average((own) => own.mean[i]));
  const covariance = mean.map((_, i) =>
    mean.map((_, j) => average((own) => own.covariance[i][j] + (own.mean[i] - mean[i]) * (own.mean[j] - mean[j]))),
  );
  return { mean, covariance };
}

/** Pruning by a full sort: the indices that stay, ascending. */
export function selectBySorting(
  weights: readonly number[],
  epsilon: number,
): { kept: number[]; discardedMass: number } {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const lightestFirst = [...weights.keys()].sort((a, b) => weights[a] - weights[b] || b - a);
  let [count, dropped] = [0, 0];
  while (dropped + weights[lightestFirst[count]] <= epsilon * total) dropped += weights[lightestFirst[count++]];
  return { kept: lightestFirst.slice(count).sort((a, b) => a - b), discardedMass: dropped / total };
}

/** One iteration of EM with every number free, row by row. */
export function emStepDirectly(components: readonly Component[], rows: readonly number[][]): Component[] {
  const posteriors = rows.map((row) => conditionDirectly(components, row).components);
  return components.map((_, k) => {
    const own = posteriors.map((posterior) => posterior[k]);
    return { weight: own.reduce((sum, { weight }) => sum + weight, 0) / rows.length, ...momentsOf(own) };
  });
}
