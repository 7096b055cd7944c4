import type { Task } from "../solver";

/**
 * Gathers the covariances between sums of signals during a backward pass. Each sum that has met a request carries a
 * vector, which the pass moves back in time; its product with a later-met request's probe is their covariance.
 */
export class CrossCovariances {
  private readonly vectors = new Map<number, Float64Array>();

  constructor(private readonly joint: NonNullable<Task["joint"]>) {}

  /** Counts the signal of `slot`. `seed` is the vector that it adds to its sum's. */
  add(slot: number, variance: number, probe: Float64Array, seed: Float64Array): void {
    const { count, sums, weights, covariance } = this.joint;
    const [sum, weight] = [sums[slot], weights[slot]];
    for (const [other, vector] of this.vectors) {
      let shared = 0;
      for (let i = 0; i < vector.length; i++) if (probe[i] !== 0) shared += probe[i] * vector[i];
      covariance[sum * count + other] += weight * shared;
      covariance[other * count + sum] += weight * shared;
    }
    covariance[sum * count + sum] += weight * weight * variance;
    const own = this.vectors.getOrInsertComputed(sum, () => new Float64Array(seed.length));
    for (let i = 0; i < own.length; i++) own[i] += weight * seed[i];
  }

  /** Lets `change` alter each vector in place. */
  alter(change: (vector: Float64Array) => void): void {
    for (const vector of this.vectors.values()) change(vector);
  }

  /** Replaces each vector, as a change of basis does. */
  replace(convert: (vector: Float64Array) => Float64Array): void {
    for (const [sum, vector] of this.vectors) this.vectors.set(sum, convert(vector));
  }
}
