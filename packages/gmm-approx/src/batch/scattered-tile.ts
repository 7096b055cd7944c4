import { LOG_TWO_PI } from "@liftpgm/core";
import { centreRows, type Dense, multiply, scoreRows } from "@liftpgm/linalg-kronecker";
import { Tile } from "./tile";

/**
 * Rows that each miss a few cells m of their own. With Λ the precision matrix and d the deviations from the mean,
 * the missing ones have covariance C = Λₘₘ⁻¹ and mean −C·Λₘₒ·dₒ, so only a small block is inverted for each row.
 */
export class ScatteredTile extends Tile {
  /** Row r's missing slots are `holes` from `starts[r]` to `starts[r + 1]`. */
  private readonly holes: Int32Array = new Int32Array(this.setting.memory.values.data.length);
  private readonly starts: Int32Array = new Int32Array(this.setting.memory.values.rows + 1);
  private readonly block: Float64Array = new Float64Array(this.packed.inputs ** 2);
  /** By component and then by hole: its expected deviation, and its variance. */
  private expected: Float64Array = new Float64Array(0);
  private variances: Float64Array = new Float64Array(0);

  /** With its holes filled by their conditional means, a row is as far from the mean as its observed cells are. */
  protected score(): void {
    const { values, deviations: room, pulls, zeros } = this.setting.memory;
    const { rows, list } = this;
    this.findHoles();
    const deviations = room.view(0, rows.length, room.columns);
    this.components.forEach(({ mean, matrix: precision, whitening }, k) => {
      centreRows(deviations, values, list, mean);
      multiply(pulls.view(0, rows.length, room.columns), deviations, precision);
      this.solveHoles(k);
      scoreRows(this.weightsOf[k], deviations, zeros, whitening, this.packed.peaks[k], this.scoring);
    });
  }

  protected fill(k: number, deviations: Dense, scatter: Dense | undefined): Dense {
    const { values, listedWeights, pulls: variances } = this.setting.memory;
    const { holes, starts, list } = this;
    const own = k * starts[this.rows.length];
    centreRows(deviations, values, list, this.components[k].mean);
    for (let i = 0, row = 0; i < deviations.rows; i++, row += deviations.columns) {
      for (let hole = starts[list[i]], end = starts[list[i] + 1]; hole < end; hole++) {
        deviations.data[row + holes[hole]] = this.expected[own + hole];
        variances.data[row + holes[hole]] = this.variances[own + hole];
      }
      if (scatter) this.addCovariance(k, list[i], listedWeights.data[i], scatter);
    }
    return variances;
  }

  private findHoles(): void {
    const { data, columns } = this.setting.memory.values;
    const { rows, holes, starts, list } = this;
    let count = 0;
    for (let r = 0, at = 0; r < rows.length; r++) {
      for (let slot = 0; slot < columns; slot++) if (Number.isNaN(data[at++])) holes[count++] = slot;
      starts[r + 1] = count;
      list[r] = r;
    }
    const needed = count * this.components.length;
    if (this.expected.length >= needed) return;
    this.expected = new Float64Array(needed);
    this.variances = new Float64Array(needed);
  }

  /** Fills the holes from Λ·d. Each row's offset becomes ½·log det 2πC, which leaves the density of its observed cells. */
  private solveHoles(k: number): void {
    const { deviations, pulls, offsets } = this.setting.memory;
    const { holes, starts, block, expected, variances } = this;
    const pulled = pulls.data;
    const own = k * starts[this.rows.length];
    for (let r = 0, row = 0; r < this.rows.length; r++, row += deviations.columns) {
      const first = starts[r];
      const size = starts[r + 1] - first;
      offsets.data[r] = (size * LOG_TWO_PI - this.invertBlock(k, first, size)) / 2;
      for (let a = 0; a < size; a++) {
        let sum = 0;
        for (let b = 0; b < a; b++) sum += block[a * size + b] * pulled[row + holes[first + b]];
        for (let b = a; b < size; b++) sum += block[b * size + a] * pulled[row + holes[first + b]];
        deviations.data[row + holes[first + a]] = expected[own + first + a] = sum;
        variances[own + first + a] = -block[a * size + a];
      }
    }
  }

  private addCovariance(k: number, r: number, weight: number, scatter: Dense): void {
    const { holes, block } = this;
    const first = this.starts[r];
    const size = this.starts[r + 1] - first;
    this.invertBlock(k, first, size);
    for (let a = 0; a < size; a++) {
      const line = scatter.index(holes[first + a], 0);
      for (let b = 0; b <= a; b++) scatter.data[line + holes[first + b]] -= weight * block[a * size + b];
    }
  }

  /** Leaves the lower triangle of −C in `block`, and returns log det Λₘₘ. */
  private invertBlock(k: number, first: number, size: number): number {
    const { holes, block } = this;
    const { data, offset, columns } = this.components[k].matrix;
    for (let a = 0; a < size; a++) {
      const line = offset + holes[first + a] * columns;
      for (let b = 0; b <= a; b++) block[a * size + b] = data[line + holes[first + b]];
    }
    return negateAndInvert(block, size);
  }
}

let column: Float64Array = new Float64Array(0);

/**
 * Turns the lower triangle of a small positive definite matrix A into that of −A⁻¹ by sweeping each pivot, and
 * returns log det A. At these sizes the calls of a Cholesky factorisation would cost more than the arithmetic.
 */
function negateAndInvert(a: Float64Array, size: number): number {
  if (column.length < size) column = new Float64Array(2 * size);
  const swept = column;
  let logDeterminant = 0;
  let product = 1;
  for (let p = 0; p < size; p++) {
    for (let i = 0; i < p; i++) swept[i] = a[p * size + i];
    for (let i = p; i < size; i++) swept[i] = a[i * size + p];
    const scale = 1 / swept[p];
    product *= swept[p];
    if (product > 1e50 || product < 1e-50) {
      logDeterminant += Math.log(product);
      product = 1;
    }
    for (let i = 0; i < size; i++) {
      if (i === p) continue;
      const factor = swept[i] * scale;
      for (let j = 0, at = i * size; j <= i; j++, at++) a[at] -= factor * swept[j];
      a[i > p ? i * size + p : p * size + i] = factor;
    }
    a[p * size + p] = -scale;
  }
  return logDeterminant + Math.log(product);
}
