import { cholesky } from "../dense/cholesky";
import type { Dense } from "../dense/dense";
import { Differences, informationFromGradients } from "./differences";
import type { Objective, Point } from "./problem";
import { type LocalQuadratic, withSecant } from "./quadratic";

export interface LocalModel extends LocalQuadratic {
  /** The information as it was supplied or measured at this point. Absent if it was only carried over. */
  readonly measured?: Dense;
  /** Whether `evaluate` gave that information. */
  readonly supplied?: boolean;
  /** Steps since the information was last measured. */
  readonly age: number;
}

/** A step that gains less stays within about a standard error, where one secant describes both of its ends. */
const NEARBY: number = 0.5;
/** After a step that gains less, the curvature has hardly changed and earlier corrections still hold. */
const CLOSE: number = 0.005;

/** Builds the quadratic model at each accepted point from the cheapest source that can be trusted there. */
export class Curvature {
  private readonly differences: Differences;

  constructor(private readonly objective: Objective) {
    this.differences = new Differences(objective);
  }

  /** @param promised What the `previous` model expected the step to `point` to gain. */
  at(point: Point, previous?: LocalModel, promised: number = 0): LocalModel {
    const exact = point.derivatives && this.objective.current(point).derivatives?.();
    const gradient = exact ? Float64Array.from(exact.gradient) : this.differences.gradient(point);
    const supplied = exact?.information?.clone();
    const gained = previous ? point.value - previous.point.value : Infinity;
    const corrected = (information: Dense): Dense => {
      if (!previous) return information;
      const moved = point.x.map((x, i) => x - previous.point.x[i]);
      const drop = gradient.map((slope, i) => previous.gradient[i] - slope);
      return withSecant(information, moved, drop);
    };
    if (supplied) {
      // A stand-in for the Hessian converges only linearly unless it is corrected.
      const base = previous && gained < CLOSE && this.isDefinite(previous) ? previous.information : supplied;
      const information = gained < NEARBY ? corrected(base) : supplied;
      return { point, gradient, information, measured: supplied, supplied: true, age: 0 };
    }
    // Measuring costs about n/2 gradients, so it waits until as much has been spent on steps.
    const misled = Math.abs(gained / promised - 1) > 0.2;
    if (!previous || (misled && previous.age + 1 >= (gradient.length - 1) / 2))
      return this.measure({ point, gradient });
    return { point, gradient, information: corrected(previous.information), age: previous.age + 1 };
  }

  /** Along the coordinates that are off their bounds. Secants can't mend an information that isn't. */
  private isDefinite({ point, information }: LocalModel): boolean {
    const free = [...point.x.keys()].filter((i) => !this.objective.onBound(point, i));
    return cholesky(information.select(free, free)).indefinite < 0;
  }

  /** The model with its information taken by differences. */
  measure({ point, gradient }: Omit<LocalQuadratic, "information">): LocalModel {
    const measured = point.derivatives
      ? informationFromGradients(this.objective, point, gradient)
      : this.differences.information(point);
    return { point, gradient, information: measured, measured, age: 0 };
  }
}
