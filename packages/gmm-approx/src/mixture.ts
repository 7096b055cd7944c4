import { cholesky, type Dense, dense, invertCholesky, invertLower, logDeterminant } from "@liftpgm/linalg-kronecker";
import type { Envelope } from "./screen";

/** With a variance more than this many times its conditional one, a precision matrix has too few digits left. */
const MOST_INFLATION = 1e5;

/** About the rounding error of conditioning one component. */
const NEGLIGIBLE = 1e-13;

/** What the cut leaves out is far below any larger epsilon. */
const SMALL_EPSILON = 1e-8;

/** About 20 standard deviations. */
const FAR_OUT = 200;

/** What the route for scattered missing cells needs of one component. */
export interface Precision {
  /** Σ⁻¹ */
  readonly matrix: Dense;
  /** L⁻¹, where L·Lᵀ = Σ. */
  readonly whitening: Dense;
  readonly logDeterminant: number;
}

/** The numbers of a mixture, already checked. Nothing changes them. */
export class Mixture {
  private keptCut: number | undefined;
  private keptPrecisions: readonly Precision[] | null | undefined;

  constructor(
    readonly names: readonly string[],
    readonly weights: Float64Array,
    readonly means: readonly Float64Array[],
    readonly covariances: readonly Dense[],
    /** A by-product of checking a model, for each component that is far from singular. */
    readonly envelopes: readonly (Envelope | undefined)[] = [],
  ) {}

  /** {@link cut}, unless an epsilon is so small that what the cut leaves out could count. */
  cutFor(epsilon: number | undefined): number {
    return epsilon !== undefined && epsilon < SMALL_EPSILON ? Infinity : this.cut;
  }

  /**
   * Components whose log weight trails the heaviest by more than this hardly move a variance:
   * together they weigh less than K·exp(−cut), and mass δ at distance d moves a variance by δ·d².
   */
  private get cut(): number {
    if (this.keptCut !== undefined) return this.keptCut;
    let leverage = 1;
    this.names.forEach((_, j) => {
      let [least, most, lowest, highest] = [Infinity, 0, Infinity, -Infinity];
      this.weights.forEach((weight, k) => {
        if (weight === 0) return;
        least = Math.min(least, this.covariances[k].get(j, j));
        most = Math.max(most, this.covariances[k].get(j, j));
        lowest = Math.min(lowest, this.means[k][j]);
        highest = Math.max(highest, this.means[k][j]);
      });
      const reach = (highest - lowest) ** 2 + most;
      if (reach > 0) leverage = Math.max(leverage, reach / least);
    });
    this.keptCut = Math.log(this.weights.length * leverage) - Math.log(NEGLIGIBLE);
    return this.keptCut;
  }

  /**
   * Whether the cut may hide something: far from all components, their conditional means may be much further apart
   * than their means are.
   * @param shortfall The highest log density that a component could give the evidence, less the best that one does.
   */
  isFarOut(shortfall: number): boolean {
    return shortfall > FAR_OUT + this.names.length;
  }

  /** One for each component, in K·N³ operations; null if a covariance is close to singular. */
  get precisions(): readonly Precision[] | null {
    if (this.keptPrecisions === undefined) {
      const precisions = this.covariances.map(precisionOf);
      this.keptPrecisions = precisions.every((precision) => precision !== null) ? precisions : null;
    }
    return this.keptPrecisions;
  }
}

function precisionOf(covariance: Dense): Precision | null {
  const size = covariance.rows;
  const factor = covariance.clone();
  if (cholesky(factor).dependent.length > 0) return null;
  const [matrix, whitening] = [dense(size, size), dense(size, size)];
  invertCholesky(matrix, factor);
  invertLower(whitening, factor);
  for (let j = 0; j < size; j++) if (!(matrix.get(j, j) * covariance.get(j, j) < MOST_INFLATION)) return null;
  return { matrix, whitening, logDeterminant: logDeterminant(factor) };
}
