import { valuesOfRow } from "@liftpgm/core";
import { centreRows, type Dense, multiply, scoreRows } from "@liftpgm/linalg-kronecker";
import type { SharedPacked } from "./packing";
import { Tile } from "./tile";

/** Rows that observe the same variables, and so share each component's factor and regression. */
export class SharedTile extends Tile<SharedPacked> {
  private readonly isSingular: boolean = this.packed.pattern.conditionals.some(
    ({ constraints }) => constraints.length > 0,
  );

  protected score(): void {
    if (this.isSingular) {
      this.scoreWithConstraints();
      return;
    }
    const { values } = this.setting.memory;
    const loaded = values.view(0, this.rows.length, values.columns);
    this.components.forEach(({ mean, whitening }, k) => {
      scoreRows(this.weightsOf(k), loaded, mean, whitening, this.packed.peaks[k], this.scoring);
    });
  }

  private scoreWithConstraints(): void {
    const { table, memory } = this.setting;
    this.rows.forEach((row, r) => {
      this.packed.pattern.score(valuesOfRow(table, row), true, Infinity, table.placeOf(row)).forEach((score, k) => {
        memory.weights.set(k, r, score);
        memory.best.data[r] = Math.max(memory.best.data[r], score);
      });
    });
  }

  protected fill(k: number, deviations: Dense, scatter: Dense | undefined): Dense {
    const { values, listedWeights } = this.setting.memory;
    const { mean, matrix, variances } = this.components[k];
    const { inputs, pattern, targets } = this.packed;
    const { rows: count, columns } = deviations;
    if (count === 0) return variances;
    centreRows(deviations, values, this.list, mean);
    if (targets.length === 0) return variances;
    multiply(
      deviations.view(inputs, count, columns - inputs, columns),
      deviations.view(0, count, inputs, columns),
      matrix,
    );
    if (scatter) {
      const weight = listedWeights.data.subarray(0, count).reduce((sum, share) => sum + share, 0);
      const covariance = pattern.conditionals[k].covarianceOf(targets);
      for (let i = 0; i < targets.length; i++) {
        for (let j = 0; j <= i; j++)
          scatter.data[scatter.index(inputs + i, inputs + j)] += weight * covariance.get(i, j);
      }
    }
    return variances;
  }
}
