import { QueryError, type Random } from "@liftpgm/core";
import { type Dense, dense, multiplySymmetric, sampleGaussian } from "@liftpgm/linalg-kronecker";
import { MixtureAnswer } from "./answer";
import type { KnownMixtureModel } from "./schema";

/** A posterior over some unobserved variables, the targets: Gaussians whose weights sum to 1. */
export class Components {
  /** Components × targets, for the caller to append to. */
  readonly means: number[] = [];
  readonly variances: number[] = [];

  /** @param covarianceOf One component's covariance of the targets. It is called only where a joint is needed. */
  constructor(
    readonly weights: ArrayLike<number>,
    readonly size: number,
    readonly covarianceOf: (component: number, out?: Dense) => Dense,
  ) {}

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

  /** Components × targets: √weight · (the component's mean − the mixture's). */
  weightedGaps(): Dense {
    const { weights, means, size } = this;
    const centre = Array.from({ length: size }, (_, target) => this.meanOf(target));
    const gaps = Float64Array.from(
      means,
      (mean, at) => Math.sqrt(weights[Math.floor(at / size)]) * (mean - centre[at % size]),
    );
    return dense(weights.length, size, gaps);
  }

  /** Of the whole mixture, so with the spread of the components' means. */
  covariance(): Dense {
    const { weights, size } = this;
    const gaps = this.weightedGaps();
    const sum = dense(size, size);
    multiplySymmetric(sum, gaps.t, gaps);
    const own = dense(size, size);
    for (let c = 0; c < weights.length && size > 0; c++) {
      const { data } = this.covarianceOf(c, own);
      for (let at = 0; at < data.length; at++) sum.data[at] += weights[c] * data[at];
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
      const gaussian = {
        mean: Float64Array.from(means.slice(c * size, (c + 1) * size)),
        covariance: this.covarianceOf(c),
      };
      const drawn = sampleGaussian(gaussian, draws.length, random.normal);
      columns.forEach((column, target) => {
        for (let i = 0; i < draws.length; i++) column[draws[i]] = drawn.get(i, target);
      });
    });
    return columns;
  }
}

/** Spreads a covariance of targets over terms, given each term's target, or -1 if it is observed. */
export function byTerms(targetOf: readonly number[], covariance: Dense): number[][] {
  return targetOf.map((i) => targetOf.map((j) => (i < 0 || j < 0 ? 0 : covariance.get(i, j))));
}

/** The queried variables as a mixture model. Those that aren't among the targets have their observed value. */
export function asModel(
  components: Components,
  targets: readonly number[],
  query: readonly number[],
  names: readonly string[],
  values: Float64Array,
): KnownMixtureModel {
  if (query.length === 0 || new Set(query).size < query.length) {
    throw new QueryError("a mixture needs at least one continuous variable, and each only once");
  }
  const weights = Array.from(components.weights);
  const targetOf = query.map((variable) => targets.indexOf(variable));
  return {
    kind: "gaussian-mixture",
    version: 1,
    variables: query.map((variable) => names[variable]),
    weights,
    means: weights.map((_, c) =>
      targetOf.map((target, i) => (target < 0 ? values[query[i]] : components.means[c * targets.length + target])),
    ),
    covariances: weights.map((_, c) => byTerms(targetOf, components.covarianceOf(c))),
  };
}
