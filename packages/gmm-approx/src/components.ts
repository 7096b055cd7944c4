import { QueryError, type Random } from "@liftpgm/core";
import { type Dense, dense, multiplySymmetric, sampleGaussian } from "@liftpgm/linalg-kronecker";
import { MixtureAnswer } from "./answer";
import type { ConditionedGaussian } from "./conditional";
import type { KnownMixtureModel } from "./schema";

/** The gains of several components go into one product, until they have this many columns. */
const COLUMNS_AT_ONCE = 256;

/** A posterior over some unobserved variables, the targets: Gaussians whose weights sum to 1. */
export class Components {
  /** Components × targets, for the caller to append to. */
  readonly means: number[] = [];
  readonly variances: number[] = [];

  readonly size: number;

  /** @param conditionalOf Called only where a joint is needed. `targets` are indices into its variables. */
  constructor(
    readonly weights: ArrayLike<number>,
    private readonly targets: readonly number[],
    private readonly conditionalOf: (component: number) => ConditionedGaussian,
  ) {
    this.size = targets.length;
  }

  covarianceOf(component: number): Dense {
    return this.conditionalOf(component).covarianceOf(this.targets);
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

  /** Components × targets: √weight · (the component's mean − the mixture's). */
  weightedGaps(): Dense {
    const { weights, means, size } = this;
    const gaps = dense(weights.length, size);
    for (let target = 0; target < size; target++) {
      const centre = this.meanOf(target);
      for (let c = 0, at = target; c < weights.length; c++, at += size) {
        gaps.data[at] = Math.sqrt(weights[c]) * (means[at] - centre);
      }
    }
    return gaps;
  }

  /** Of the whole mixture: the spread of the components' means, plus their prior covariances, less what is explained. */
  covariance(): Dense {
    const { weights, targets, size } = this;
    const sum = dense(size, size);
    if (size === 0) return sum;
    const depth = this.conditionalOf(0).gainColumns;
    const step = Math.min(weights.length, Math.ceil(COLUMNS_AT_ONCE / (depth + 1)));
    const room = dense(size, step * depth);
    for (let from = 0; from < weights.length; from += step) {
      const count = Math.min(step, weights.length - from);
      for (let i = 0; i < count; i++) {
        const gain = room.block(0, i * depth, size, depth);
        this.conditionalOf(from + i).addCovarianceParts(targets, weights[from + i], sum, gain);
      }
      const gains = room.block(0, 0, size, count * depth);
      multiplySymmetric(sum, gains, gains.t, -1, 1);
    }
    const gaps = this.weightedGaps();
    multiplySymmetric(sum, gaps.t, gaps, 1, 1);
    for (let target = 0; target < size; target++) sum.set(target, target, this.varianceOf(target, this.meanOf(target)));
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
