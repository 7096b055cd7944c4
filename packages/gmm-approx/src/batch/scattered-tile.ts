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

  /** With its holes filled by their conditional means, a row is as far from the mean as its observed cells are. */
  protected score(): void {
    const { values, list, deviations: room, zeros } = this.setting.memory;
    const { rows, holes, starts } = this;
    for (let r = 0, at = 0, count = 0; r < rows.length; r++) {
      for (let slot = 0; slot < values.columns; slot++) if (Number.isNaN(values.data[at++])) holes[count++] = slot;
      starts[r + 1] = count;
      list.data[r] = r;
    }
    const deviations = room.view(0, rows.length, room.columns);
    this.components.forEach(({ whitening }, k) => {
      this.fill(k, deviations, undefined);
      scoreRows(this.weightsOf(k), deviations, zeros, whitening, this.packed.peaks[k], this.scoring);
    });
  }

  /** Also sets each row's offset to ½·log det 2πC, which turns the whole density into that of the observed cells. */
  protected fill(k: number, deviations: Dense, scatter: Dense | undefined): Dense {
    const { values, list, listedWeights, offsets, pulls: room } = this.setting.memory;
    const { mean, matrix: precision } = this.components[k];
    const { holes, starts, block } = this;
    const { rows: count, columns: width, data: filled } = deviations;
    // Λ·d, whose entries at a row's holes give way to their variances once they are used.
    const pulls = room.view(0, count, width);
    centreRows(deviations, values, list, mean);
    multiply(pulls, deviations, precision);
    const [pulled, entries] = [pulls.data, precision.data];
    for (let i = 0, row = 0; i < count; i++, row += width) {
      const r = list.data[i] | 0;
      const first = starts[r];
      const size = starts[r + 1] - first;
      for (let a = 0; a < size; a++) {
        const line = precision.offset + holes[first + a] * width;
        for (let b = 0; b <= a; b++) block[a * size + b] = entries[line + holes[first + b]];
      }
      offsets.data[i] = (size * LOG_TWO_PI - negateAndInvert(block, size)) / 2;
      for (let a = 0; a < size; a++) {
        let sum = 0;
        for (let b = 0; b < a; b++) sum += block[a * size + b] * pulled[row + holes[first + b]];
        for (let b = a; b < size; b++) sum += block[b * size + a] * pulled[row + holes[first + b]];
        filled[row + holes[first + a]] = sum;
      }
      for (let a = 0; a < size; a++) {
        pulled[row + holes[first + a]] = -block[a * size + a];
        if (!scatter) continue;
        const line = scatter.index(holes[first + a], 0);
        for (let b = 0; b <= a; b++)
          scatter.data[line + holes[first + b]] -= listedWeights.data[i] * block[a * size + b];
      }
    }
    return pulls;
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
