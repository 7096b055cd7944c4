import { LOG_TWO_PI } from "@liftpgm/core";
import type { Mixture } from "./mixture";

/** What bounds one component's density for any evidence, by variable. */
export interface Envelope {
  /** 1 / the variance. */
  readonly scales: Float64Array;
  /** The log of the highest density given all earlier variables. Given only some of them, it is no higher. */
  readonly heights: Float64Array;
}

/** @param pivots Each variable's variance given all earlier ones, as a share of its own. */
export function envelopeOf(variances: Float64Array, pivots: Float64Array): Envelope {
  return {
    scales: variances.map((variance) => 1 / variance),
    heights: variances.map((variance, j) => -(LOG_TWO_PI + Math.log(variance * pivots[j])) / 2),
  };
}

/** Upper bounds on the components' scores for one set of evidence, which need no factorisation. */
export class Screen {
  /** The component that looks best if correlations are ignored. */
  readonly leader: number = 0;
  /** No component gives any evidence on these variables a higher log density. */
  readonly peak: number = -Infinity;
  /** By component: the highest score that it could have, and about how far the evidence falls short of that. */
  private readonly ceilings: number[] = [];
  private readonly shortfalls: number[] = [];
  private readonly direction: number[] = [];

  constructor(
    private readonly mixture: Mixture,
    private readonly observed: readonly number[],
    private readonly values: Float64Array,
  ) {
    const { weights, means, envelopes } = mixture;
    let best = -Infinity;
    for (let k = 0; k < weights.length; k++) {
      const [envelope, mean] = [envelopes[k], means[k]];
      let [height, squares] = [0, 0];
      for (let i = 0; envelope && i < observed.length; i++) {
        const j = observed[i];
        const gap = values[j] - mean[j];
        height += envelope.heights[j];
        squares += gap * gap * envelope.scales[j];
      }
      const ceiling = envelope ? Math.log(weights[k]) + height : Infinity;
      this.ceilings.push(ceiling);
      this.shortfalls.push(squares / 2);
      if (!envelope) continue;
      this.peak = Math.max(this.peak, height);
      if (ceiling - squares / 2 > best) [best, this.leader] = [ceiling - squares / 2, k];
    }
  }

  /**
   * Whether component k is proved to score below `least`. For any v, the squared Mahalanobis distance of a deviation d
   * is at least (v·d)² / vᵀΣv. Here v is d over the variances, on one more variable at a time: at most e² operations.
   */
  trails(k: number, least: number): boolean {
    const { mixture, observed, values, direction } = this;
    const lead = this.ceilings[k] - least;
    const envelope = mixture.envelopes[k];
    if (!envelope || !(this.shortfalls[k] > lead)) return false;
    const mean = mixture.means[k];
    const { data, columns } = mixture.covariances[k];
    let [along, spread] = [0, 0];
    for (let i = 0; i < observed.length; i++) {
      const j = observed[i];
      const gap = values[j] - mean[j];
      const own = gap * envelope.scales[j];
      let cross = 0;
      for (let before = 0, row = j * columns; before < i; before++)
        cross += data[row + observed[before]] * direction[before];
      direction[i] = own;
      along += own * gap;
      spread += own * (gap + 2 * cross);
      if (along * along > 2 * lead * spread) return true;
    }
    return false;
  }
}
