import { type Block, remembered } from "./block";
import { flushedDot, varianceAlong } from "./factor";
import { type Gaussian, type Move, sideBySide } from "./move";

/** Independent blocks as one state. */
export class System {
  readonly size: number;
  readonly homogeneous: boolean;
  readonly prior: (step: number) => Gaussian;
  private readonly moveByGap: (gap: number) => Move;

  constructor(readonly blocks: readonly Block[]) {
    this.size = blocks.reduce((sum, block) => sum + block.size, 0);
    this.homogeneous = blocks.every((block) => block.homogeneous);
    this.prior = remembered(this.size, (step) => sideBySide(blocks.map((block) => block.prior(step))));
    this.moveByGap = remembered(this.size, (gap) => this.assemble(gap, 0));
  }

  /** From one step to a later one. */
  move(from: number, to: number): Move {
    return this.homogeneous ? this.moveByGap(to - from) : this.assemble(to - from, from);
  }

  /** The prior covariance of a·x(s) and b·x(t). */
  covariance(a: Float64Array, s: number, b: Float64Array, t: number): number {
    if (t < s) return this.covariance(b, t, a, s);
    const { size } = this;
    const spread = new Float64Array(size);
    varianceAlong(this.prior(s).covariance, a, spread);
    if (s === t) return flushedDot(b, 0, spread, 0, 1, size);
    const { transition } = this.move(s, t);
    return b.reduce((sum, weight, i) => sum + weight * flushedDot(transition, i * size, spread, 0, 1, size), 0);
  }

  private assemble(gap: number, from: number): Move {
    const moves = this.blocks.map((block) => block.move(gap, from));
    return moves.length === 1 ? moves[0] : sideBySide(moves);
  }
}
