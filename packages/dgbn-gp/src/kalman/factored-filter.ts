import { LOG_TWO_PI } from "@liftpgm/core";
import type { Channel } from "../solver";
import { ColumnStack, type Factor, flushed, flushedDot, varianceAlong, zeroFactor } from "../state-space/factor";
import type { Gaussian, Move } from "../state-space/move";

/** A value that earlier evidence determines agrees with it to this share of the terms involved. */
const AGREEMENT = 1e-9;

/**
 * A Kalman filter that keeps its covariance as L · D · Lᵀ, with L unit lower triangular. It takes variances of 0
 * and of 1e30 side by side. A prediction costs O(n³) and an observation O(n²), and neither allocates.
 */
export class FactoredFilter implements Gaussian {
  readonly mean: Float64Array;
  readonly covariance: Factor;
  private readonly stack: ColumnStack;
  private readonly work: Float64Array;

  /** `floored` is as for a {@link ColumnStack}. */
  constructor(
    readonly size: number,
    floored = size,
  ) {
    this.mean = new Float64Array(size);
    this.covariance = zeroFactor(size);
    this.stack = new ColumnStack(size, 2 * size, floored);
    this.work = new Float64Array(size);
  }

  /** How many numbers {@link save} writes. */
  get stateLength(): number {
    return this.size * (this.size + 2);
  }

  reset({ mean, covariance }: Gaussian): void {
    for (let i = 0; i < this.size; i++) this.mean[i] = mean[i];
    this.stack.add(covariance).reduce(this.covariance);
  }

  save(store: Float64Array, at: number): void {
    const { size, mean } = this;
    const { columns, weights } = this.covariance;
    for (let i = 0; i < size; i++) {
      store[at + i] = mean[i];
      store[at + size + i] = weights[i];
    }
    for (let i = 0; i < columns.length; i++) store[at + 2 * size + i] = columns[i];
  }

  restore(store: Float64Array, at: number): void {
    const { size, mean } = this;
    const { columns, weights } = this.covariance;
    for (let i = 0; i < size; i++) {
      mean[i] = store[at + i];
      weights[i] = store[at + size + i];
    }
    for (let i = 0; i < columns.length; i++) columns[i] = store[at + 2 * size + i];
  }

  predict(move: Move): void {
    const { size, mean, work } = this;
    for (let i = 0; i < size; i++) work[i] = flushedDot(move.transition, i * size, mean, 0, 1, size);
    for (let i = 0; i < size; i++) mean[i] = work[i] + move.mean[i];
    this.stack.add(this.covariance, move.transition).add(move.covariance).reduce(this.covariance);
  }

  meanAlong(loading: Float64Array): number {
    return flushedDot(loading, 0, this.mean, 0, 1, this.size);
  }

  varianceAlong(loading: Float64Array, product?: Float64Array): number {
    return varianceAlong(this.covariance, loading, product);
  }

  /**
   * Takes in one value by Bierman's update, and returns its log density. A value that the state already determines
   * gives 0 if it agrees, and undefined if it doesn't.
   */
  observe({ loading, offset, noise }: Channel, value: number): number | undefined {
    const { size, mean, work: gain } = this;
    const { columns, weights } = this.covariance;
    let variance = noise;
    for (let j = size - 1; j >= 0; j--) {
      gain[j] = 0;
      const along = flushedDot(loading, j, columns, j * (size + 1), size, size - j);
      if (along === 0 || weights[j] === 0) continue;
      const spread = weights[j] * along;
      const pull = variance === 0 ? 0 : along / variance;
      const before = variance;
      variance += spread * along;
      weights[j] *= before / variance;
      for (let i = j, at = j * (size + 1); i < size; i++, at += size) {
        const entry = columns[at];
        columns[at] = flushed(entry - pull * gain[i], Math.abs(entry));
        gain[i] += entry * spread;
      }
    }
    const signal = value - offset;
    const expected = this.meanAlong(loading);
    const innovation = signal - expected;
    if (variance === 0) {
      let magnitude = Math.abs(value) + Math.abs(offset);
      for (let i = 0; i < size; i++) magnitude += Math.abs(loading[i] * mean[i]);
      return Math.abs(innovation) <= AGREEMENT * magnitude ? 0 : undefined;
    }
    for (let i = 0; i < size; i++) {
      // Where the value replaces a state outright, the old mean is left out, as it may be larger by 1e16.
      const share = gain[i] / variance;
      const kept = flushed(1 - share * loading[i], 1) * mean[i];
      const taken = share * (signal - (expected - loading[i] * mean[i]));
      mean[i] = flushed(kept + taken, Math.abs(kept));
    }
    return -0.5 * (LOG_TWO_PI + Math.log(variance) + innovation * (innovation / variance));
  }
}
