import type { Channel } from "../solver";
import { ColumnStack, type Factor, flushed, flushedDot, zeroFactor } from "../state-space/factor";
import { type Gaussian, identityMove, type Move, zeroMove } from "../state-space/move";
import { FactoredFilter } from "./factored-filter";

/**
 * Undoes one event of the factored filter. A filtered state is x = m + L u, with independent coordinates u, and this
 * gives the u before an event as a move from the u after it. Measured in standard deviations that move never
 * magnifies, whereas the usual gain J = P Fᵀ P′⁻¹ multiplies rounding errors wherever a state decays without noise.
 */
export class Reversal {
  private readonly stack: ColumnStack;
  /** The factor of (x′, u), in blocks L₁₁, L₂₁ and L₂₂. */
  private readonly joint: Factor;
  private readonly back: Move;
  private readonly unit: Float64Array;
  /** The coordinates of the predicted state, which take the observation again. */
  private readonly inner: FactoredFilter;
  private readonly channel: { -readonly [Key in keyof Channel]: Channel[Key] };
  private readonly work: Float64Array;

  constructor(private readonly size: number) {
    this.stack = new ColumnStack(2 * size, 2 * size, size);
    this.joint = zeroFactor(2 * size);
    this.back = zeroMove(size);
    this.unit = identityMove(size).transition;
    this.inner = new FactoredFilter(size);
    this.channel = { loading: new Float64Array(size), offset: 0, noise: 0 };
    this.work = new Float64Array(size);
  }

  /** For an event that makes `move`, if time passes, and then observes `value`. O(n³). The next call overwrites the result. */
  of(before: Gaussian, move: Move | undefined, observed: Channel, value: number): Move {
    const { size, back, inner, work, unit, channel } = this;
    const predicted = move
      ? this.stack.add(before.covariance, move.transition, true).add(move.covariance).reduce(this.joint)
      : before.covariance;
    const { columns, weights, size: stride } = predicted;
    for (let at = 0; at < unit.length; at++) inner.covariance.columns[at] = unit[at];
    for (let i = 0; i < size; i++) {
      work[i] = move ? flushedDot(move.transition, i * size, before.mean, 0, 1, size) + move.mean[i] : before.mean[i];
      channel.loading[i] = flushedDot(observed.loading, i, columns, i * (stride + 1), stride, size - i);
      inner.covariance.weights[i] = weights[i];
      inner.mean[i] = 0;
    }
    channel.noise = observed.noise;
    channel.offset = flushedDot(observed.loading, 0, work, 0, 1, size);
    if (!Number.isNaN(value)) inner.observe(channel, value - observed.offset);

    const regression = move ? columns : unit;
    for (let i = 0; i < size; i++) {
      const row = move ? (size + i) * stride : i * size;
      back.mean[i] = flushedDot(regression, row, inner.mean, 0, 1, size);
      back.covariance.weights[i] = move ? weights[size + i] : 0;
      for (let j = 0; j < size; j++) {
        back.transition[i * size + j] = flushedDot(
          regression,
          row + j,
          inner.covariance.columns,
          j * (size + 1),
          size,
          size - j,
        );
        if (move) back.covariance.columns[i * size + j] = columns[row + size + j];
      }
    }
    return back;
  }

  /**
   * After {@link of}, sharpens the smoothed mean `rough` = m + L u where it is what remains of a far larger m, as in a
   * long gap under a weight above 1. The other form, (m − J F m) + J (`later` − drift), is taken if the two agree.
   */
  sharpen(before: Gaussian, move: Move | undefined, later: Float64Array, rough: Float64Array): void {
    const { size } = this;
    const { mean } = before;
    let cancelled = false;
    for (let i = 0; i < size; i++) cancelled ||= Math.abs(rough[i]) < 1e-4 * Math.abs(mean[i]);
    if (!cancelled) return;
    const carried =
      move &&
      this.gainTimes(
        before,
        mean.map((_, i) => flushedDot(move.transition, i * size, mean, 0, 1, size)),
      );
    const pulled = move
      ? this.gainTimes(
          before,
          later.map((x, i) => x - move.mean[i]),
        )
      : later;
    for (let i = 0; i < size; i++) {
      const sharp = (carried ? flushed(mean[i] - carried[i], Math.abs(mean[i])) : 0) + pulled[i];
      if (flushed(sharp - rough[i], Math.abs(mean[i])) === 0) rough[i] = sharp;
    }
  }

  /** J x = L L₂₁ L₁₁⁻¹ x. Overwrites x. */
  private gainTimes({ covariance }: Gaussian, x: Float64Array): Float64Array {
    const { size } = this;
    const { columns } = this.joint;
    for (let i = 1; i < size; i++) x[i] -= flushedDot(columns, 2 * size * i, x, 0, 1, i);
    const u = x.map((_, i) => flushedDot(columns, 2 * size * (size + i), x, 0, 1, size));
    return u.map((_, i) => flushedDot(covariance.columns, i * size, u, 0, 1, size));
  }
}
