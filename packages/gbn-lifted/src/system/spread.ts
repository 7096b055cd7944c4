import { Buckets, type Random } from "@liftpgm/core";
import { checkCost } from "../limits";
import type { Conditioning } from "./conditioning";
import { addRow, type LoadingMatrix, rowTimes } from "./loadings";
import type { PrecisionFactor } from "./precision";
import { dot } from "./vectors";

/** Up to this cost every variance is a sum of squares, in which nothing cancels. */
const SMALL_COST = 2e7;

/** The posterior covariance of a system's hidden noise, which is the same whatever the data. */
export class Spread {
  /** What was spent on one solve per variance. Once that passes the cost of the selected inverse, the inverse pays. */
  private spent = 0;

  constructor(
    readonly conditioning: Conditioning,
    private readonly maxCost: number,
  ) {}

  /** Operations for one `remainder`, `draw` or `covariances`. */
  get cost(): number {
    const { system, denseRows } = this.conditioning;
    return 4 * (system.pattern?.analysis.entries ?? 0) + (8 * denseRows.length + 1) * system.denseLength;
  }

  /** The part of a node's row that the evidence leaves open, in coordinates where its length is the posterior one. */
  remainder(matrix: LoadingMatrix, node: number): Float64Array {
    const { system, factor, dense } = this.conditioning;
    const vector = new Float64Array(system.denseLength);
    addRow(matrix, node, 1, vector);
    factor?.forward(vector);
    dense.remove(vector);
    return vector;
  }

  /** A draw of the hidden noise, less its posterior mean. */
  draw(random: Random): Float64Array {
    const { system, dense } = this.conditioning;
    const vector = new Float64Array(system.denseLength).map(random.normal);
    dense.remove(vector);
    return this.conditioning.toNoise(vector);
  }

  /** The posterior variance of each node's row times the hidden noise. */
  variances(matrix: LoadingMatrix, nodes: Int32Array): Float64Array {
    const { system, factor, gains } = this.conditioning;
    const direct = (node: number): number => {
      if (matrix.starts[node] === matrix.starts[node + 1]) return 0;
      const remainder = this.remainder(matrix, node);
      return dot(remainder, remainder);
    };
    const cost = nodes.length * this.cost;
    const isSmall =
      factor && this.cost > SMALL_COST / 1000 ? this.spent + cost <= system.factorCost / 4 : cost <= SMALL_COST;
    if (isSmall) {
      this.spent += cost;
      return Float64Array.from(nodes, direct);
    }
    const isLong = (node: number): boolean => (matrix.starts[node + 1] - matrix.starts[node]) ** 2 * 20 > this.cost;
    const variances = factor ? this.fromInverse(factor, matrix, nodes, isLong) : new Float64Array(nodes.length);
    for (let i = 0; i < nodes.length; i++) {
      if (!factor) variances[i] = squaredLength(matrix, nodes[i]);
      const before = variances[i];
      for (const gain of gains) variances[i] -= rowTimes(matrix, nodes[i], gain) ** 2;
      // Where the subtraction took away nearly everything, its digits are gone too.
      if ((factor && isLong(nodes[i])) || variances[i] < 1e-6 * before) variances[i] = direct(nodes[i]);
    }
    return variances;
  }

  /** fᵀQ⁻¹f for each short row f. Entries that the selected inverse lacks cost one solve per column. */
  private fromInverse(
    factor: PrecisionFactor,
    { starts, columns, entries }: LoadingMatrix,
    nodes: Int32Array,
    isLong: (node: number) => boolean,
  ): Float64Array {
    const variances = new Float64Array(nodes.length);
    const lacking: Pair[] = [];
    for (let n = 0; n < nodes.length; n++) {
      const node = nodes[n];
      for (let i = starts[node]; i < starts[node + 1] && !isLong(node); i++) {
        for (let j = starts[node]; j <= i; j++) {
          const weight = (i === j ? 1 : 2) * entries[i] * entries[j];
          const entry = factor.inverse.get(columns[i], columns[j]);
          if (Number.isNaN(entry)) lacking.push({ target: n, weight, first: columns[i], second: columns[j] });
          else variances[n] += weight * entry;
        }
      }
    }
    if (lacking.length > 0) this.addBySolving(factor, lacking, variances);
    return variances;
  }

  private addBySolving(factor: PrecisionFactor, pairs: readonly Pair[], variances: Float64Array): void {
    const { width } = this.conditioning.system.loadings;
    const uses = new Int32Array(width);
    for (const { first, second } of pairs) for (const column of [first, second]) uses[column]++;
    const solved = Int32Array.from(pairs, ({ first, second }) => (uses[first] >= uses[second] ? first : second));
    const columns = new Set(solved);
    checkCost(
      columns.size * this.cost,
      this.maxCost,
      "the query joins many members that no evidence joins; ask for fewer terms",
    );
    const buckets = new Buckets(solved, width);
    const vector = new Float64Array(width);
    for (const column of columns) {
      vector.fill(0)[column] = 1;
      factor.forward(vector);
      factor.backward(vector);
      for (const pair of buckets.of(column)) {
        const { target, weight, first, second } = pairs[pair];
        variances[target] += weight * vector[first + second - column];
      }
    }
  }
}

/** An entry of Q⁻¹ that counts with `weight` towards the variance `target`. */
interface Pair {
  readonly target: number;
  readonly weight: number;
  readonly first: number;
  readonly second: number;
}

export function squaredLength({ starts, entries }: LoadingMatrix, node: number): number {
  let sum = 0;
  for (let i = starts[node]; i < starts[node + 1]; i++) sum += entries[i] * entries[i];
  return sum;
}
