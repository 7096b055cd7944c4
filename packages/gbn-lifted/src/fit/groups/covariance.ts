import { type Dense, dense } from "@liftpgm/linalg-kronecker";
import { dot } from "../../system/vectors";
import { rotate } from "./reduction";

/**
 * The covariance of reduced rows: T·Σ·Tᵀ + noise·I for a group whose head has the triangle T, and noise·I for the rows
 * after the heads. Σ is that of a group's coefficients. Every operation is O(groups).
 */
export class GroupCovariance {
  noise = 1;
  /** Of the heads' blocks. */
  logDeterminant = 0;
  /** By group, the upper triangle U of its block UᵀU. */
  private readonly factors: Float64Array;
  private readonly scratch: Float64Array;

  /** @param rows The reduced rows of `width` entries, of which each group has `size`. */
  constructor(
    private readonly rows: Float64Array,
    private readonly width: number,
    private readonly size: number,
    private readonly groups: number,
  ) {
    this.factors = new Float64Array(groups * size * size);
    this.scratch = new Float64Array(size);
  }

  /** With Σ = root·rootᵀ. Rotating the columns of T·root into √noise·I keeps the digits that their squares would lose. */
  factor(root: Dense, noise: number): void {
    this.noise = noise;
    this.factors.fill(0);
    this.logDeterminant = 0;
    for (let group = 0; group < this.groups; group++) this.logDeterminant += this.factorGroup(group, root);
  }

  private factorGroup(group: number, { data, columns }: Dense): number {
    const { rows, width, size, factors, scratch } = this;
    const first = group * size;
    for (let i = 0; i < size; i++) factors[(first + i) * size + i] = Math.sqrt(this.noise);
    for (let column = 0; column < columns; column++) {
      for (let i = 0; i < size; i++) {
        let sum = 0;
        for (let j = i; j < size; j++) sum += rows[(first + i) * width + j] * data[j * columns + column];
        scratch[i] = sum;
      }
      for (let i = 0; i < size; i++) rotate(factors, (first + i) * size + i, scratch, i, size - i);
    }
    let logs = 0;
    for (let i = 0; i < size; i++) logs += Math.log(factors[(first + i) * size + i]);
    return 2 * logs;
  }

  /** Writes V⁻¹v, and returns vᵀV⁻¹v. */
  solve(vector: Float64Array, out: Float64Array): number {
    const heads = this.groups * this.size;
    out.set(vector);
    let squares = 0;
    for (let row = heads; row < out.length; row++) {
      out[row] /= this.noise;
      squares += out[row] * vector[row];
    }
    squares += this.forward(out);
    this.backward(out);
    return squares;
  }

  /** v ← U⁻ᵀv in each head. Returns the sum of their squares. */
  private forward(vector: Float64Array): number {
    const { size, factors } = this;
    let squares = 0;
    for (let first = 0; first < this.groups * size; first += size) {
      for (let i = 0; i < size; i++) {
        let rest = vector[first + i];
        for (let j = 0; j < i; j++) rest -= factors[(first + j) * size + i] * vector[first + j];
        rest /= factors[(first + i) * size + i];
        vector[first + i] = rest;
        squares += rest * rest;
      }
    }
    return squares;
  }

  /** v ← U⁻¹v in each head. */
  private backward(vector: Float64Array): void {
    const { size, factors } = this;
    for (let first = 0; first < this.groups * size; first += size) {
      for (let i = size - 1; i >= 0; i--) {
        let rest = vector[first + i];
        for (let j = i + 1; j < size; j++) rest -= factors[(first + i) * size + j] * vector[first + j];
        vector[first + i] = rest / factors[(first + i) * size + i];
      }
    }
  }

  /** The trace of the heads' V⁻¹. */
  inverseTrace(): number {
    const unit = new Float64Array(this.groups * this.size);
    let trace = 0;
    for (let i = 0; i < this.size; i++) {
      unit.fill(0);
      for (let row = i; row < unit.length; row += this.size) unit[row] = 1;
      trace += this.forward(unit);
    }
    return trace;
  }

  /** Σ TᵀV⁻¹T over the groups. */
  information(): Dense {
    const { rows, width, size } = this;
    const whitened = Array.from({ length: size }, (_, k) => {
      const column = new Float64Array(this.groups * size);
      for (let row = 0; row < column.length; row++) column[row] = rows[row * width + k];
      this.forward(column);
      return column;
    });
    return dense(size, size, Float64Array.from(whitened.flatMap((left) => whitened.map((right) => dot(left, right)))));
  }

  /** T·middle·Tᵀ·v in each head, and 0 after them. */
  times({ data }: Dense, vector: Float64Array): Float64Array {
    const { rows, width, size, scratch } = this;
    const out = new Float64Array(vector.length);
    for (let first = 0; first < this.groups * size; first += size) {
      for (let j = 0; j < size; j++) {
        let sum = 0;
        for (let i = 0; i <= j; i++) sum += rows[(first + i) * width + j] * vector[first + i];
        scratch[j] = sum;
      }
      for (let j = 0; j < size; j++) {
        let sum = 0;
        for (let k = 0; k < size; k++) sum += data[j * size + k] * scratch[k];
        for (let i = 0; i <= j; i++) out[first + i] += rows[(first + i) * width + j] * sum;
      }
    }
    return out;
  }
}
