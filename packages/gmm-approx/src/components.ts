import type { Random } from "@liftpgm/core";
import { type Dense, dense, sampleGaussian } from "@liftpgm/linalg-kronecker";
import { MixtureAnswer } from "./answer";

/** A posterior over some unobserved variables, the targets: Gaussians whose weights sum to 1. */
export class Components {
  /** Components × targets, for the caller to fill. */
  readonly means: Float64Array;
  readonly variances: Float64Array;

  /** @param covarianceOf One component's covariance of the targets. It is called only where a joint is needed. */
  constructor(
    readonly weights: ArrayLike<number>,
    readonly size: number,
    readonly covarianceOf: (component: number) => Dense,
  ) {
    this.means = new Float64Array(weights.length * size);
    this.variances = new Float64Array(weights.length * size);
  }

  meanOf(target: number): number {
    const { weights, means, size } = this;
    let heaviest = 0;
    for (let c = 1; c < weights.length; c++) if (weights[c] > weights[heaviest]) heaviest = c;
    // Summing about one of the means keeps a shared offset exact.
    const origin = means[heaviest * size + target];
    let shift = 0;
    for (let c = 0; c < weights.length; c++) shift += weights[c] * (means[c * size + target] - origin);
    return origin + shift;
  }

  varianceOf(target: number, mean: number): number {
    const { weights, means, variances, size } = this;
    let sum = 0;
    for (let c = 0, at = target; c < weights.length; c++, at += size) {
      sum += weights[c] * (variances[at] + (means[at] - mean) ** 2);
    }
    return sum;
  }

  answer(target: number, name: string): MixtureAnswer {
    const mean = this.meanOf(target);
    return new MixtureAnswer(name, mean, this.varianceOf(target, mean), () =>
      Array.from(this.weights, (weight, c) => ({
        weight,
        mean: this.means[c * this.size + target],
        variance: this.variances[c * this.size + target],
      })),
    );
  }

  /** Of the whole mixture, so with the spread of the components' means. */
  covariance(): Dense {
    const { weights, means, size } = this;
    const centre = Float64Array.from({ length: size }, (_, target) => this.meanOf(target));
    const sum = dense(size, size);
    for (let c = 0; c < weights.length; c++) {
      const { data: own } = this.covarianceOf(c);
      const gaps = centre.map((mean, target) => means[c * size + target] - mean);
      for (let i = 0, at = 0; i < size; i++) {
        for (let j = 0; j < size; j++, at++) sum.data[at] += weights[c] * (own[at] + gaps[i] * gaps[j]);
      }
    }
    return sum;
  }

  /** A column of draws for each target, where draw i comes from component `chosen[i]`. */
  draw(chosen: ArrayLike<number>, random: Random): Float64Array[] {
    const { means, size } = this;
    const columns = Array.from({ length: size }, () => new Float64Array(chosen.length));
    const drawsOf = Array.from(this.weights, (): number[] => []);
    for (let i = 0; i < chosen.length; i++) drawsOf[chosen[i]].push(i);
    drawsOf.forEach((draws, c) => {
      if (draws.length === 0) return;
      const gaussian = { mean: means.subarray(c * size, (c + 1) * size), covariance: this.covarianceOf(c) };
      const drawn = sampleGaussian(gaussian, draws.length, random.normal);
      columns.forEach((column, target) => {
        for (let i = 0; i < draws.length; i++) column[draws[i]] = drawn.get(i, target);
      });
    });
    return columns;
  }
}
