import { flushedDot } from "../state-space/factor";
import { type Gaussian, identityMove } from "../state-space/move";
import type { CrossCovariances } from "./cross-covariances";
import { FactoredFilter } from "./factored-filter";
import type { FactoredPass, Problem } from "./factored-pass";

/** Smooths the events that a factored pass has reached. It follows the coordinates u of each filtered state m + L u. */
export class FactoredSmoother {
  private readonly coordinates: FactoredFilter;
  private readonly unit: Float64Array;
  private readonly loading: Float64Array;
  private readonly work: Float64Array;
  /** The state's smoothed mean. */
  private readonly mean: Float64Array;

  constructor(
    private readonly problem: Problem,
    private readonly pass: FactoredPass,
  ) {
    const { size } = problem.system;
    this.coordinates = new FactoredFilter(size, 0);
    this.unit = identityMove(size).transition;
    [this.loading, this.work, this.mean] = [0, 0, 0].map(() => new Float64Array(size));
  }

  /** Answers the requests, given the smoothed coordinates at the last event reached if later events have changed them. */
  run(last: Gaussian | undefined, cross?: CrossCovariances): void {
    const { pass, coordinates, loading, work, mean } = this;
    const { task, channels } = this.problem;
    const { filter } = pass;
    const { size } = filter;
    coordinates.reset(last ?? { mean: work.fill(0), covariance: { ...filter.covariance, columns: this.unit } });
    this.writeMean(mean);
    pass.rewind(
      (request) => {
        const slot = task.slots[request];
        task.means[slot] = flushedDot(channels[task.channels[request]].loading, 0, mean, 0, 1, size);
        task.variances[slot] = coordinates.varianceAlong(pass.loadingOf(request, loading), cross && work);
        cross?.add(slot, task.variances[slot], loading, work);
      },
      (back, move, reversal) => {
        coordinates.predict(back);
        this.writeMean(work);
        reversal.sharpen(filter, move, mean, work);
        for (let i = 0; i < size; i++) mean[i] = work[i];
        cross?.alter((vector) => {
          for (let i = 0; i < size; i++) work[i] = flushedDot(back.transition, i * size, vector, 0, 1, size);
          vector.set(work);
        });
      },
    );
  }

  private writeMean(out: Float64Array): void {
    const { size, mean, covariance } = this.pass.filter;
    for (let i = 0; i < size; i++)
      out[i] = mean[i] + flushedDot(covariance.columns, i * size, this.coordinates.mean, 0, 1, i + 1);
  }
}
