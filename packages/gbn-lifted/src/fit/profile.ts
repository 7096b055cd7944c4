import { LOG_TWO_PI } from "@liftpgm/core";
import { Projections } from "../lifting/projection";
import type { Structure } from "../lifting/structure";
import type { Parameter, Parameters } from "../model/parameters";
import { misfit, normaliser } from "../system/likelihood";
import { type Design, designOf, shiftingWeights } from "./design";
import { Regression } from "./regression";
import { StratumSample } from "./sample";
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
  readonly samples: readonly StratumSample[];
  readonly linear: readonly Parameter[];
  /** The free variances and weights. */
  readonly searched: readonly Parameter[];
  private readonly parameters: Parameters;
  private readonly start: Float64Array;
  private readonly shifting: ReadonlySet<number>;
  private designs?: ReadonlyMap<StratumSample, Design>;

  /** Reads the data for the last time: on lifted evidence, evaluations work on their summaries. */
  constructor(
    { lifting, strata }: Structure,
    private readonly isRestricted: boolean,
  ) {
    const projections = new Projections(lifting);
    this.samples = strata.map(({ stratum, system }) => new StratumSample(stratum, system, projections));
    this.parameters = lifting.network.parameters;
    this.linear = this.parameters.free.filter(({ role }) => role === "linear");
    this.searched = this.parameters.free.filter(({ role }) => role !== "linear");
    this.start = this.parameters.values();
    this.shifting = shiftingWeights(lifting);
  }

  /** The fewest independent terms that any free variance is the variance of. */
  get fewestLevels(): number {
    const levels = new Float64Array(this.start.length);
    for (const { system, multiplicity } of this.samples) {
      for (const slots of [system.variances, system.loadings.variances]) {
        for (let i = 0; i < slots.length; i++) levels[slots[i]] += multiplicity;
      }
    }
    const own = this.searched.flatMap(({ role, slot }) => (role === "variance" ? [Math.max(levels[slot], 1)] : []));
    return own.length > 0 ? Math.min(...own) : 1;
  }

  /** Undefined where the data have no density, as when the variance of an observed variable is 0. */
  at(point: ArrayLike<number>): ProfilePoint | undefined {
    const { samples, searched, isRestricted } = this;
    const values = this.start.slice();
    for (const [k, { slot }] of searched.entries()) values[slot] = point[k];
    if (!samples.every((sample) => this.factors(sample, values))) return undefined;
    const blank = values.map((value, slot) => (this.parameters.all[slot].role === "linear" ? 0 : value));
    if (!this.designs || searched.some(({ slot }) => this.shifting.has(slot))) {
      this.designs = new Map(samples.map((sample) => [sample, designOf(sample, this.linear, blank)]));
    }
    const regression = new Regression(this.designs, this.linear, blank, values);
    regression.improve(values);
    // The next step starts from here, so that rounding in a long one is made up for. Repeated columns never move.
    for (const { slot } of this.linear) if (Number.isFinite(values[slot])) this.start[slot] = values[slot];
    let value = isRestricted ? (regression.kept.length * LOG_TWO_PI - regression.logDeterminant) / 2 : 0;
    for (const { conditioning, multiplicity, sets, buffers } of samples) {
      value += normaliser(conditioning, multiplicity) - misfit(conditioning, values, sets, buffers) / 2;
    }
    let score: Score | undefined;
    const scoreHere = (): Score => {
      score ??= new Score(searched, this.shifting, regression, values, { isRestricted });
      return score;
    };
    const gradient = (): Float64Array =>
      new Score(searched, this.shifting, regression, values, { isRestricted, gradientOnly: true }).gradient;
    return Number.isFinite(value) ? { value, values, regression, score: scoreHere, gradient } : undefined;
  }

  private factors(sample: StratumSample, values: Float64Array): boolean {
    const { variances, sparseRows } = sample.system;
    const hasZero = this.searched.some(({ slot, role }) => role === "variance" && values[slot] === 0);
    if (hasZero && sparseRows.some((row) => values[variances[row]] === 0)) return false;
    const { factor, dependentRows } = sample.factorAt(values);
    return !factor?.lostColumns.length && dependentRows.every((row) => this.parameters.isAlwaysZero(variances[row]));
  }
}
