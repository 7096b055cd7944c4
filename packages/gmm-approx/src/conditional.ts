import { LOG_TWO_PI } from "@liftpgm/core";
import {
  cholesky,
  type Dense,
  dense,
  logDeterminant,
  multiplySymmetric,
  solveLower,
  withScratch,
} from "@liftpgm/linalg-kronecker";

/** How far a determined value may be off: a share of its standard deviation, and of its size for rounding. */
const SLACK_PER_DEVIATION = 1e-6;
const SLACK_PER_SIZE = 1e-12;

/** With L·Lᵀ the covariance of the evidence and z = L⁻¹·(evidence − mean), a target is its mean + gain·z + noise. */
export interface Regression {
  readonly targets: readonly number[];
  /** Targets × observed variables. */
  readonly gain: Dense;
  readonly variances: Float64Array;
}

/** Conditional means and variances of some targets, one Gaussian after another. */
export interface MomentLists {
  readonly means: number[];
  readonly variances: number[];
}

/** One component, given that certain variables are observed. {@link Conditional} documents the members. */
export type ConditionedGaussian = Pick<
  Conditional,
  "constraints" | "gainColumns" | "logDensity" | "addMoments" | "covarianceOf" | "addCovarianceParts"
>;

/** z of the latest evidence. */
let whitened: Float64Array = new Float64Array(0);

/**
 * A Gaussian of known covariance, given that certain variables are observed. The mean and the values come with each
 * call, indexed by variable. Factors are computed when first needed.
 */
export class Conditional {
  /** Positions in `observed` that the earlier ones determine. Known once the evidence's block was factorised. */
  constraints: readonly number[] = [];
  /** The log density at the mean, known likewise. */
  logPeak: number = -Infinity;
  /** The variable whose constraint the latest evidence broke, or -1. */
  broken: number = -1;
  private keptFactor: Dense | undefined;
  private keptRegression: Regression | undefined;

  constructor(
    private readonly covariance: Dense,
    private readonly observed: readonly number[],
  ) {}

  /** Of G in {@link addCovarianceParts}. */
  get gainColumns(): number {
    return this.observed.length;
  }

  /** L, with a zero column for each constraint. e³/3 operations. */
  get factor(): Dense {
    this.keptFactor ??= this.withFactor((factor) => dense(factor.rows, factor.rows, factor.data.slice()));
    return this.keptFactor;
  }

  /**
   * The log density of the values that the others don't determine, or -Infinity if a determined one disagrees.
   * @param keep Whether the factor will be needed again. Storing it costs about as much as computing it.
   * @param sizes For each mean, the size of the terms that were added to get it.
   */
  logDensity(mean: Float64Array, values: Float64Array, keep: boolean, sizes: Float64Array = mean): number {
    const squares =
      keep || this.keptFactor
        ? this.whiten(this.factor, mean, values, sizes)
        : this.withFactor((factor) => this.whiten(factor, mean, values, sizes));
    return this.broken < 0 && squares < Infinity ? this.logPeak - squares / 2 : -Infinity;
  }

  /** For unobserved targets, in e²·q operations. The latest is kept. */
  regression(targets: readonly number[]): Regression {
    const kept = this.keptRegression;
    if (kept?.targets === targets) return kept;
    if (kept?.targets.length === targets.length && kept.targets.every((own, i) => own === targets[i])) return kept;
    const size = this.observed.length;
    const gain = gather(dense(targets.length, size), this.covariance, targets, this.observed);
    solveLower(this.factor, gain.t);
    const variances = new Float64Array(targets.length);
    for (let i = 0, at = 0; i < targets.length; i++) {
      const prior = this.covariance.get(targets[i], targets[i]);
      let rest = prior;
      for (let j = 0; j < size; j++, at++) rest -= gain.data[at] * gain.data[at];
      variances[i] = rest > 4 * Number.EPSILON * prior ? rest : 0;
    }
    this.keptRegression = { targets, gain, variances };
    return this.keptRegression;
  }

  /** Appends the targets' conditional means and variances. */
  addMoments(mean: Float64Array, values: Float64Array, targets: readonly number[], out: MomentLists): void {
    const { gain, variances } = this.regression(targets);
    const { data, columns } = gain;
    this.whiten(this.factor, mean, values, mean);
    const z = whitened;
    for (let i = 0, from = 0; i < targets.length; i++) {
      let shift = 0;
      for (let j = 0; j < columns; j++) shift += data[from++] * z[j];
      out.means.push(mean[targets[i]] + shift);
      out.variances.push(variances[i]);
    }
  }

  /** The targets' conditional covariance, in e·q² operations. */
  covarianceOf(targets: readonly number[]): Dense {
    const [result, gain] = [dense(targets.length, targets.length), dense(targets.length, this.observed.length)];
    this.addCovarianceParts(targets, 1, result, gain);
    multiplySymmetric(result, gain, gain.t, -1, 1);
    for (const [i, variance] of this.regression(targets).variances.entries()) result.set(i, i, variance);
    return result;
  }

  /**
   * The weighted conditional covariance is P − G·Gᵀ. This adds P to the lower triangle of `sum`, and writes G.
   * A target that the evidence determines has exact zeros in both.
   */
  addCovarianceParts(targets: readonly number[], weight: number, sum: Dense, weightedGain: Dense): void {
    const { gain, variances } = this.regression(targets);
    const [from, to] = [this.covariance.data, sum.data];
    for (let i = 0; i < targets.length; i++) {
      const root = variances[i] > 0 ? Math.sqrt(weight) : 0;
      for (let j = 0; j < gain.columns; j++) weightedGain.set(i, j, root * gain.get(i, j));
      if (root === 0) continue;
      const start = this.covariance.index(targets[i], 0);
      for (let j = 0, at = sum.index(i, 0); j <= i; j++, at++) {
        if (variances[j] > 0) to[at] += weight * from[start + targets[j]];
      }
    }
  }

  private withFactor<Result>(use: (factor: Dense) => Result): Result {
    const { observed } = this;
    return withScratch({ factor: [observed.length, observed.length] }, ({ factor }) => {
      this.constraints = cholesky(gather(factor, this.covariance, observed, observed, true)).dependent;
      this.logPeak = -0.5 * (logDeterminant(factor) + (observed.length - this.constraints.length) * LOG_TWO_PI);
      return use(factor);
    });
  }

  /** Forward substitution that also checks the constraints. Returns |z|². */
  private whiten({ data }: Dense, mean: Float64Array, values: Float64Array, sizes: Float64Array): number {
    const { observed } = this;
    if (whitened.length < observed.length) whitened = new Float64Array(2 * observed.length);
    const z = whitened;
    let squares = 0;
    this.broken = -1;
    for (let i = 0, row = 0; i < observed.length; i++, row += observed.length) {
      const variable = observed[i];
      let rest = values[variable] - mean[variable];
      for (let j = 0; j < i; j++) rest -= data[row + j] * z[j];
      const pivot = data[row + i];
      z[i] = pivot > 0 ? rest / pivot : 0;
      squares += z[i] * z[i];
      if (pivot > 0 || this.broken >= 0) continue;
      const slack =
        SLACK_PER_DEVIATION * Math.sqrt(this.covariance.get(variable, variable)) +
        SLACK_PER_SIZE * (Math.abs(values[variable]) + Math.abs(sizes[variable]));
      if (!(Math.abs(rest) <= slack)) this.broken = variable;
    }
    return squares;
  }
}

/** Copies the given rows and columns of `source`, or only their lower triangle, into the row-major `out`. */
function gather(
  out: Dense,
  source: Dense,
  rows: readonly number[],
  columns: readonly number[],
  lower: boolean = false,
): Dense {
  const [from, to] = [source.data, out.data];
  for (let i = 0; i < rows.length; i++) {
    const start = source.index(rows[i], 0);
    const end = lower ? i + 1 : columns.length;
    for (let j = 0, at = i * columns.length; j < end; j++) to[at++] = from[start + columns[j]];
  }
  return out;
}
