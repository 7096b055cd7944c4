import { ImpossibleEvidenceError, type Place } from "@liftpgm/core";
import { Conditional } from "./conditional";
import type { Mixture } from "./mixture";
import { Screen } from "./screen";

/** With fewer components, screening saves less than it costs. */
const FEWEST_SCREENED = 8;

/** The variables that have a value, and the others. */
export function splitObserved(values: ArrayLike<number>): { observed: number[]; hidden: number[] } {
  const observed: number[] = [];
  const hidden: number[] = [];
  for (let i = 0; i < values.length; i++) (Number.isNaN(values[i]) ? hidden : observed).push(i);
  return { observed, hidden };
}

/** A mixture prepared for evidence on certain variables. It keeps the factors that queries have needed. */
export class Pattern {
  readonly conditionals: readonly Conditional[];

  constructor(
    readonly mixture: Mixture,
    readonly observed: readonly number[],
  ) {
    this.conditionals = mixture.covariances.map((covariance) => new Conditional(covariance, observed));
  }

  /**
   * Each component's log weight plus the log density of `values`. A point mass outweighs any density, so only the
   * components that meet the most constraints get a finite score.
   * @param cut A component that is proved to trail the best by more than this may get -Infinity too.
   * @throws {@link ImpossibleEvidenceError} if none does.
   */
  score(values: Float64Array, keepFactors: boolean, cut: number, place?: Place): Float64Array {
    const { weights, means } = this.mixture;
    const scores = new Float64Array(weights.length).fill(-Infinity);
    const trails = this.screening(values, cut);
    let mostMet = -1;
    for (let k = 0; k < weights.length; k++) {
      if (weights[k] === 0 || trails(k)) continue;
      const conditional = this.conditionals[k];
      const logDensity = conditional.logDensity(means[k], values, keepFactors);
      const met = conditional.constraints.length;
      if (logDensity === -Infinity || met < mostMet) continue;
      if (met > mostMet) scores.fill(-Infinity, 0, k);
      mostMet = met;
      scores[k] = Math.log(weights[k]) + logDensity;
    }
    if (mostMet >= 0) return scores;
    const { broken } = this.conditionals[weights.findIndex((weight) => weight > 0)];
    if (broken < 0) throw tooFarOut(this.mixture.names, values, place);
    const evidence = `${this.mixture.names[broken]} = ${values[broken]}`;
    const reason = `the evidence is impossible: every component fixes a value that it contradicts, such as ${evidence}`;
    throw new ImpossibleEvidenceError(reason, place);
  }

  /** Scores a likely leader, and returns a test for the components that it leaves more than `cut` behind. */
  private screening(values: Float64Array, cut: number): (k: number) => boolean {
    const { mixture } = this;
    if (cut === Infinity || mixture.envelopes.length < FEWEST_SCREENED) return () => false;
    const screen = new Screen(mixture, this.observed, values);
    const { leader } = screen;
    const logDensity = this.conditionals[leader].logDensity(mixture.means[leader], values, true);
    const score = Math.log(mixture.weights[leader]) + logDensity;
    return mixture.isFarOut(screen.peak - score) ? () => false : (k) => screen.trails(k, score - cut);
  }
}

/** For evidence whose squared distance from every mean is beyond the largest number. */
export function tooFarOut(names: readonly string[], values: Float64Array, place?: Place): ImpossibleEvidenceError {
  const sizes = values.map((value) => Math.abs(value) || 0);
  const largest = sizes.reduce((most, size, i) => (size > sizes[most] ? i : most), 0);
  const reason = `the evidence is too far out to have a density, with ${names[largest]} = ${values[largest]}`;
  return new ImpossibleEvidenceError(reason, place);
}
