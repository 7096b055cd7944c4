import FlatQueue from "flatqueue";
import { add, type Wide, ZERO } from "../tables/wide";
import { type Block, constantFactor, type Parfactor, timesGroundings } from "./parfactor";
import { isBarren, planSum, type Sum, summedOut } from "./sum-out";

/** A block, with the parfactors that have it. */
export interface Usage {
  readonly block: Block;
  readonly parfactors: Set<Parfactor>;
  sum?: Sum;
}

/**
 * The parfactors of one elimination as it goes on.
 *
 * Each variable is averaged out, not summed out: the product is divided by its number of values. One that no factor
 * touches then counts as 1, so that nothing has to track which those are.
 */
export class Workspace {
  readonly parfactors = new Set<Parfactor>();
  readonly usages = new Map<string, Usage>();
  private scale: Wide = ZERO;
  private readonly changed = new Set<Usage>();
  private readonly sums = new FlatQueue<Sum>();
  private lastSize = 0;

  /** A block that `mayGo` is dropped as soon as it is barren. Of those, {@link cheapestSum} considers the ones that it `maySum`. */
  constructor(
    parfactors: readonly Parfactor[],
    private readonly mayGo: (block: Block) => boolean,
    private readonly maySum: (block: Block) => boolean = mayGo,
  ) {
    this.replace([], parfactors);
  }

  replace(old: Iterable<Parfactor>, fresh: readonly Parfactor[]): void {
    for (const parfactor of [...old]) {
      this.parfactors.delete(parfactor);
      for (const { block } of parfactor.atoms) this.touch(block).parfactors.delete(parfactor);
    }
    for (const parfactor of fresh) {
      this.parfactors.add(parfactor);
      for (const { block } of parfactor.atoms) this.touch(block).parfactors.add(parfactor);
    }
  }

  /** Multiplies the product by exp(log). */
  rescale(log: Wide): void {
    this.scale = add(this.scale, log);
  }

  /** Turns the sum over a block's variables into their average. */
  average({ variable, logvars }: Block): void {
    this.rescale(timesGroundings([-Math.log(variable.size), 0], logvars));
  }

  /** The smallest sum that can be made. Blocks that changed are looked at again only once no sum of the last size is left. */
  cheapestSum(): Sum | undefined {
    for (;;) {
      let top = this.sums.peek();
      while (top && this.usages.get(top.block.key)?.sum !== top) {
        this.sums.pop();
        top = this.sums.peek();
      }
      if (this.changed.size === 0 || (top && top.size <= this.lastSize)) return top;
      for (const usage of this.changed) this.review(usage);
    }
  }

  /** Leaves a block in place until its parfactors change. */
  skip({ block }: Sum): void {
    (this.usages.get(block.key) as Usage).sum = undefined;
  }

  sumOut(sum: Sum): void {
    this.lastSize = sum.size;
    this.replace((this.usages.get(sum.block.key) as Usage).parfactors, [summedOut(sum)]);
    this.average(sum.block);
  }

  /** The parfactors, with one more for the scale. */
  result(): Parfactor[] {
    return this.scale === ZERO ? [...this.parfactors] : [...this.parfactors, constantFactor(this.scale)];
  }

  private review(usage: Usage): void {
    const { block, parfactors } = usage;
    this.changed.delete(usage);
    if (parfactors.size === 0) this.usages.delete(block.key);
    else if (isBarren(block, parfactors) && this.mayGo(block)) {
      this.replace(parfactors, []);
      this.average(block);
    } else if (this.maySum(block)) usage.sum = planSum(block, parfactors);
    if (usage.sum) this.sums.push(usage.sum, usage.sum.size);
  }

  private touch(block: Block): Usage {
    const usage = this.usages.getOrInsertComputed(
      block.key,
      (): Usage => ({ block, parfactors: new Set(), sum: undefined }),
    );
    usage.sum = undefined;
    this.changed.add(usage);
    return usage;
  }
}
