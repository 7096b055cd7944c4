import type { Layout } from "./layout";

/**
 * A symmetric matrix S of even order, of which the 2 × 2 tiles on and below the diagonal are kept, with a pending
 * change: it stands for S + u wᵀ + w uᵀ. The change is applied by the next transition, which reads every entry anyway.
 */
export class Symmetric {
  readonly entries: Float64Array;
  readonly u: Float64Array;
  readonly w: Float64Array;
  private readonly size: number;
  private readonly work: Float64Array;

  constructor(private readonly layout: Layout) {
    const { size } = layout;
    this.size = size;
    this.entries = new Float64Array(size * size);
    this.work = new Float64Array(layout.paired ? 0 : size * size);
    this.u = new Float64Array(size);
    this.w = new Float64Array(size);
  }

  reset(entries?: Float64Array): void {
    for (let at = 0; at < this.entries.length; at++) this.entries[at] = entries ? entries[at] : 0;
    for (let i = 0; i < this.size; i++) this.u[i] = this.w[i] = 0;
  }

  /** out = S x, without the pending change, for the vectors that begin at `at` and `outAt`. Returns xᵀ S x. */
  times(x: Float64Array, at: number, out: Float64Array, outAt: number): number {
    const { size, entries } = this;
    let form = 0;
    for (let i = 0; i < size; i += 2) {
      const x0 = x[at + i];
      const x1 = x[at + i + 1];
      let sum0 = 0;
      let sum1 = 0;
      let tile = i * size;
      for (let j = 0; j < i; j += 2, tile += 2) {
        const s00 = entries[tile];
        const s01 = entries[tile + 1];
        const s10 = entries[tile + size];
        const s11 = entries[tile + size + 1];
        const y0 = x[at + j];
        const y1 = x[at + j + 1];
        sum0 += s00 * y0 + s01 * y1;
        sum1 += s10 * y0 + s11 * y1;
        out[outAt + j] += s00 * x0 + s10 * x1;
        out[outAt + j + 1] += s01 * x0 + s11 * x1;
      }
      const own0 = sum0 + entries[tile] * x0 + entries[tile + size] * x1;
      const own1 = sum1 + entries[tile + size] * x0 + entries[tile + size + 1] * x1;
      out[outAt + i] = own0;
      out[outAt + i + 1] = own1;
      form += x0 * (sum0 + own0) + x1 * (sum1 + own1);
    }
    return form;
  }

  /**
   * S ← A (S + u wᵀ + w uᵀ) Aᵀ + Q, where A[i, j] = data[a + i · down + j · across] and Q begins at data[q].
   * The caller sets u and w anew.
   */
  transform(data: Float64Array, a: number, down: number, across: number, q: number): void {
    if (this.layout.paired) this.transformTiles(data, a, down, across, q);
    else this.transformBands(data, a, down, across, q);
  }

  private transformTiles(data: Float64Array, a: number, down: number, across: number, q: number): void {
    const { size, entries, u, w } = this;
    for (let i = 0; i < size; i += 2) {
      const left = a + i * (size + 1);
      const a00 = data[left];
      const a01 = data[left + across];
      const a10 = data[left + down];
      const a11 = data[left + size + 1];
      const u0 = u[i];
      const u1 = u[i + 1];
      const w0 = w[i];
      const w1 = w[i + 1];
      for (let j = 0, tile = i * size, right = a; j <= i; j += 2, tile += 2, right += 2 * size + 2) {
        const s00 = entries[tile] + (u0 * w[j] + w0 * u[j]);
        const s01 = entries[tile + 1] + (u0 * w[j + 1] + w0 * u[j + 1]);
        const s10 = entries[tile + size] + (u1 * w[j] + w1 * u[j]);
        const s11 = entries[tile + size + 1] + (u1 * w[j + 1] + w1 * u[j + 1]);
        const t00 = a00 * s00 + a01 * s10;
        const t01 = a00 * s01 + a01 * s11;
        const t10 = a10 * s00 + a11 * s10;
        const t11 = a10 * s01 + a11 * s11;
        const b00 = data[right];
        const b01 = data[right + across];
        const b10 = data[right + down];
        const b11 = data[right + size + 1];
        const below = t10 * b00 + t11 * b01 + data[q + tile + size];
        entries[tile] = t00 * b00 + t01 * b01 + data[q + tile];
        entries[tile + 1] = j === i ? below : t00 * b10 + t01 * b11 + data[q + tile + 1];
        entries[tile + size] = below;
        entries[tile + size + 1] = t10 * b10 + t11 * b11 + data[q + tile + size + 1];
      }
    }
  }

  private transformBands(data: Float64Array, a: number, down: number, across: number, q: number): void {
    const { size, entries, work, u, w } = this;
    const { bands } = this.layout;
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) {
        entries[j * size + i] = entries[i * size + j] += u[i] * w[j] + w[i] * u[j];
      }
    }
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) work[i * size + j] = 0;
      for (let k = bands[2 * i]; k < bands[2 * i + 1]; k++) {
        const weight = data[a + i * down + k * across];
        if (weight !== 0) for (let j = 0; j < size; j++) work[i * size + j] += weight * entries[k * size + j];
      }
    }
    for (let j = 0; j < size; j++) {
      for (let i = j; i < size; i++) entries[i * size + j] = data[q + i * size + j];
      for (let k = bands[2 * j]; k < bands[2 * j + 1]; k++) {
        const weight = data[a + j * down + k * across];
        if (weight !== 0) for (let i = j; i < size; i++) entries[i * size + j] += weight * work[i * size + k];
      }
    }
  }

  /** x ← A x + b, for A as in {@link transform} and the b that begins at data[b]. */
  transformVector(x: Float64Array, data: Float64Array, a: number, down: number, across: number, b: number): void {
    const { size, work } = this;
    const { paired, bands } = this.layout;
    if (paired) {
      for (let i = 0, tile = a; i < size; i += 2, tile += 2 * size + 2) {
        const x0 = x[i];
        const x1 = x[i + 1];
        x[i] = data[tile] * x0 + data[tile + across] * x1 + data[b + i];
        x[i + 1] = data[tile + down] * x0 + data[tile + size + 1] * x1 + data[b + i + 1];
      }
      return;
    }
    for (let i = 0; i < size; i++) work[i] = x[i];
    for (let i = 0; i < size; i++) {
      let sum = data[b + i];
      for (let k = bands[2 * i]; k < bands[2 * i + 1]; k++) sum += data[a + i * down + k * across] * work[k];
      x[i] = sum;
    }
  }

  /** The whole matrix, without the pending change. */
  full(): Float64Array {
    const { size, entries } = this;
    return entries.map((entry, at) =>
      at % size > at / size ? entries[(at % size) * size + Math.floor(at / size)] : entry,
    );
  }
}
