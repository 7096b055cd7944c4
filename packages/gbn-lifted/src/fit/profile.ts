import { LOG_TWO_PI } from "@liftpgm/core";
import type { Network, Variable } from "../model/network";
import type { Parameter, Parameters } from "../model/parameters";
import { type Design, designOf, shiftingWeights } from "./design";
import { Regression } from "./regression";
import type { Sample } from "./sample";
import { Score } from "./score";

/** The likelihood at one point. It holds until the next one is evaluated. */
export interface ProfilePoint {
  readonly value: number;
  /** By slot, with the linear parameters at their best. */
  readonly values: Float64Array;
  readonly regression: Regression;
  score(): Score;
  /** Cheaper than the whole score. */
  gradient(): Float64Array;
}

/** The log-likelihood as a function of the free variances and weights, maximised over the linear parameters. */
export class Profile {
  readonly linear: readonly Parameter[];
  /** The free variances and weights. */
  readonly searched: readonly Parameter[];
  private readonly parameters: Parameters;
  private readonly start: Float64Array;
  private readonly shifting: ReadonlySet<number>;
  private designs?: ReadonlyMap<Sample, Design>;

  /** @param hidden The random variables that have no evidence. */
  constructor(
    network: Network,
    hidden: ReadonlySet<Variable>,
    readonly samples: readonly Sample[],
    private readonly isRestricted: boolean,
  ) {
    this.parameters = network.parameters;
    this.linear = this.parameters.free.filter(({ role }) => role === "linear");
    this.searched = this.parameters.free.filter(({ role }) => role !== "linear");
    this.start = this.parameters.values();
    this.shifting = shiftingWeights(network, hidden);
  }

  /** The fewest independent terms that any free variance is the variance of. */
  get fewestLevels(): number {
    const levels = new Float64Array(this.start.length);
    for (const sample of this.samples) sample.countLevels(levels);
    const own = this.searched.flatMap(({ role, slot }) => (role === "variance" ? [Math.max(levels[slot], 1)] : []));
    return own.length > 0 ? Math.min(...own) : 1;
  }

  /** Undefined where the data have no density, as when the variance of an observed variable is 0. */
  at(point: ArrayLike<number>): ProfilePoint | undefined {
    const { samples, searched, isRestricted } = this;
    const values = this.start.slice();
    for (const [k, { slot }] of searched.entries()) values[slot] = point[k];
    if (!samples.every((sample) => sample.factorAt(values))) return undefined;
    const regression = this.regressionAt(values);
    regression.improve(values);
    // The next step starts from here, so that rounding in a long one is made up for. Repeated columns never move.
    for (const { slot } of this.linear) if (Number.isFinite(values[slot])) this.start[slot] = values[slot];
    let value = isRestricted ? (regression.kept.length * LOG_TWO_PI - regression.logDeterminant) / 2 : 0;
    for (const sample of samples) value += sample.normaliser - misfit(sample, values) / 2;
    let score: Score | undefined;
    const scoreHere = (): Score => {
      score ??= new Score(searched, this.shifting, regression, values, { isRestricted });
      return score;
    };
    const gradient = (): Float64Array =>
      new Score(searched, this.shifting, regression, values, { isRestricted, gradientOnly: true }).gradient;
    return Number.isFinite(value) ? { value, values, regression, score: scoreHere, gradient } : undefined;
  }

  private regressionAt(values: Float64Array): Regression {
    const { linear, samples } = this;
    const blank = values.map((value, slot) => (this.parameters.all[slot].role === "linear" ? 0 : value));
    const columnsOf = ({ uses }: Sample): [number, Float64Array][] =>
      linear.flatMap(({ slot }, place) => (uses[slot] ? [[place, blank.with(slot, -1)]] : []));
    if (!this.designs || this.searched.some(({ slot }) => this.shifting.has(slot))) {
      this.designs = new Map(samples.map((sample) => [sample, designOf(sample, columnsOf(sample))]));
    }
    return new Regression(this.designs, linear, blank, values);
  }
}

/** Σ rᵀV⁻¹r over the sets of data. */
function misfit(sample: Sample, values: Float64Array): number {
  let squares = 0;
  for (let set = 0; set < sample.setCount; set++) {
    const weight = sample.select(set, false);
    sample.findResiduals(values, sample.residuals);
    squares += weight * sample.solve(sample.residuals);
  }
  return squares;
}
