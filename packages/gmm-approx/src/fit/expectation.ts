import type { PlainRows } from "@liftpgm/core";
import { type Dense, dense, multiplySymmetric, scaleRows } from "@liftpgm/linalg-kronecker";
import { Batch } from "../batch/batch";
import type { Group } from "../batch/groups";
import type { Mixture } from "../mixture";

/** The rows that observe something, grouped by their missing cells. */
export interface Data {
  readonly table: PlainRows;
  readonly groups: readonly Group[];
  readonly count: number;
}

/** Expected sums over the rows, each weighted by one component's share of it. d is a row less the component's mean. */
export interface Statistics {
  /** Σ 1 */
  weight: number;
  /** Σ d */
  readonly sums: Float64Array;
  /** Σ d·dᵀ, where missing cells bring their conditional covariance too. */
  readonly scatter: Dense;
}

/** EM's first step. Without `withStatistics` it finds only the likelihood. */
export function expectation(
  mixture: Mixture,
  { table, groups }: Data,
  withStatistics: boolean,
): { logLikelihood: number; statistics: Statistics[] } {
  const size = mixture.names.length;
  const statistics = (withStatistics ? mixture.means : []).map(() => ({
    weight: 0,
    sums: new Float64Array(size),
    scatter: dense(size, size),
  }));
  let logLikelihood = 0;
  new Batch(mixture, withStatistics ? [...mixture.names.keys()] : [], undefined).run(
    table,
    {
      shapes: ({ slots }, capacity) => ({
        weighted: [capacity, slots.length],
        sums: [statistics.length, slots.length],
        scatters: [statistics.length * slots.length, slots.length],
        covariances: [statistics.length * slots.length, slots.length],
      }),
      run(tile, rows, { weighted, sums, scatters, covariances }) {
        const { slots } = tile.packed;
        const blockOf = (stack: Dense, k: number): Dense =>
          stack.block(k * slots.length, 0, slots.length, slots.length);
        tile.weigh(rows, () => {
          logLikelihood += sumOf(tile.logLikelihoods, tile.rows.length);
          statistics.forEach((own, k) => {
            const { weights, deviations } = tile.complete(k, blockOf(covariances, k));
            if (deviations.rows === 0) return;
            const scaled = weighted.block(0, 0, deviations.rows, slots.length);
            own.weight += sumOf(weights.data, deviations.rows);
            scaleRows(scaled, deviations, weights, sums.block(k, 0, 1, slots.length));
            multiplySymmetric(blockOf(scatters, k), scaled.t, deviations, 1, 1);
          });
        });
        statistics.forEach((own, k) => {
          addBySlot(own, slots, sums.block(k, 0, 1, slots.length), blockOf(scatters, k), blockOf(covariances, k));
        });
      },
    },
    groups,
  );
  return { logLikelihood, statistics };
}

function sumOf(numbers: Float64Array, count: number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += numbers[i];
  return sum;
}

function addBySlot(to: Statistics, slots: readonly number[], sums: Dense, scatter: Dense, covariance: Dense): void {
  for (const [a, i] of slots.entries()) {
    if (i < 0) continue;
    to.sums[i] += sums.get(0, a);
    for (let b = 0; b <= a; b++) {
      const j = slots[b];
      if (j < 0) continue;
      const total = to.scatter.get(i, j) + scatter.get(a, b) + covariance.get(a, b);
      to.scatter.set(i, j, total);
      to.scatter.set(j, i, total);
    }
  }
}
