import { valuesOfRow } from "@liftpgm/core";
import { addLines, centreRows, type Dense, multiply, type Scoring, scoreRows } from "@liftpgm/linalg-kronecker";
import type { SharedPacked } from "./packing";
import { Tile } from "./tile";

/** So many coordinates mostly tell which of well separated components a row belongs to. */
const GLANCE = 8;
/** Looking for leaders pays from this many inputs and components on, while so small a share of the weights isn't 0. */
const LEADERS = { inputs: 20, components: 16, share: 0.1 };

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
    const { inputs, peaks } = this.packed;
    const isLarge = inputs >= LEADERS.inputs && peaks.length >= LEADERS.components;
    if (isLarge && this.scoring.cut < Infinity && this.shareWeighted() < LEADERS.share) this.scoreLeaders();
    this.scoreAll(this.scoring);
  }

  /** Sets `means` to the loaded rows' posterior means of the targets. */
  predict(means: Dense): void {
    means.data.fill(0);
    for (let k = 0; k < this.components.length; k++) {
      addLines(means, this.list, this.listRows(k), this.setting.memory.values, this.components[k].lines);
    }
  }

  private scoreAll(scoring: Scoring): void {
    for (let k = 0; k < this.components.length; k++) this.scoreOne(k, scoring);
  }

  private scoreOne(k: number, scoring: Scoring): void {
    const { mean, whitening } = this.components[k];
    scoreRows(this.weightsOf[k], this.loaded, mean, whitening, this.packed.peaks[k], scoring);
  }

  /** Of the weights of the previous tile's first row, which are still in place. */
  private shareWeighted(): number {
    return this.weightsOf.reduce((count, own) => count + Number(own.get(0, 0) > 0), 0) / this.weightsOf.length;
  }

  /** Raises each row's best to the score of the component that leads at a glance, so that the others are soon abandoned. */
  private scoreLeaders(): void {
    const { rows, scoring, list: leaders } = this;
    const { weights, best } = this.setting.memory;
    this.scoreAll({ ...scoring, depth: GLANCE });
    const [scores, highest] = [weights.data, best.data];
    leaders.fill(0);
    for (let k = 0; k < weights.rows; k++) {
      for (let r = 0, at = k * weights.columns; r < rows.length; r++) if (scores[at++] === highest[r]) leaders[r] = k;
    }
    highest.fill(-Infinity);
    const four = { ...scoring, from: 0, to: 0 };
    for (let r = 0; r < rows.length; r++) {
      four.from = r - (r % 4);
      four.to = r + 1;
      this.scoreOne(leaders[r], four);
    }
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
