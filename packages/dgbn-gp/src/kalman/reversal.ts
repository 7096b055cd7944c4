import { ColumnStack, type Factor, flushed, flushedDot, zeroFactor } from "../state-space/factor";
import { type Gaussian, type Move, zeroMove } from "../state-space/move";

/** Turns a move round: from the filtered x and the move to x′, it finds x given x′, which is again a move. */
export class Reversal {
  private readonly stack: ColumnStack;
  private readonly joint: Factor;
  private readonly back: Move;
  private readonly carried: Float64Array;

  constructor(private readonly size: number) {
    this.stack = new ColumnStack(2 * size, 2 * size);
    this.joint = zeroFactor(2 * size);
    this.back = zeroMove(size);
    this.carried = new Float64Array(size);
  }

  /**
   * Factors the joint of (x′, x) into the blocks L₁₁, L₂₁ and L₂₂. The transition back is J = L₂₁ L₁₁⁻¹, which exists
   * even where x′ has a singular covariance, and L₂₂ is its noise. O(n³). The next call overwrites the result.
   */
  of({ mean, covariance }: Gaussian, move: Move): Move {
    const { size, back, carried } = this;
    const wide = 2 * size;
    const { columns, weights } = this.stack
      .add(covariance, move.transition, true)
      .add(move.covariance)
      .reduce(this.joint);
    const gain = back.transition;
    for (let i = 0; i < size; i++) carried[i] = flushedDot(move.transition, i * size, mean, 0, 1, size);
    for (let i = 0; i < size; i++) {
      const row = (size + i) * wide;
      for (let j = size - 1; j >= 0; j--) {
        const explained = flushedDot(gain, i * size + j + 1, columns, (j + 1) * wide + j, wide, size - j - 1);
        gain[i * size + j] = flushed(columns[row + j] - explained, Math.abs(explained));
        back.covariance.columns[i * size + j] = columns[row + size + j];
      }
      back.covariance.weights[i] = weights[size + i];
      const kept = flushed(mean[i] - flushedDot(gain, i * size, carried, 0, 1, size), Math.abs(mean[i]));
      back.mean[i] = kept - flushedDot(gain, i * size, move.mean, 0, 1, size);
    }
    return back;
  }
}
