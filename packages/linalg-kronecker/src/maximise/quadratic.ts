import { cholesky } from "../dense/cholesky";
import { type Dense, dense } from "../dense/dense";
import { multiply, product } from "../dense/multiply";
import { solveCholesky } from "../dense/triangular";
import { dot, type Objective, type Point } from "./problem";

/** The local model: a step d gains gradient·d − dᵀ·information·d / 2. */
export interface Quadratic {
  readonly gradient: Float64Array;
  readonly information: Dense;
}

export interface LocalQuadratic extends Quadratic {
  readonly point: Point;
}

export interface Step {
  readonly direction: Float64Array;
  /** What the model promises for the whole step. */
  readonly gain: number;
}

const column = (values: Float64Array): Dense => dense(values.length, 1, values);
const times = (matrix: Dense, vector: Float64Array): Float64Array => product(matrix, column(vector)).data;

/** The BFGS update: the nearest information under which moving by `moved` lowers the gradient by `drop`. */
export function withSecant(information: Dense, moved: Float64Array, drop: Float64Array): Dense {
  const expected = times(information, moved);
  const [modelled, seen] = [dot(moved, expected), dot(moved, drop)];
  if (!(modelled > 0 && seen > 0.01 * modelled)) return information;
  const updated = information.clone();
  multiply(updated, column(expected), column(expected).t, -1 / modelled, 1);
  multiply(updated, column(drop), column(drop).t, 1 / seen, 1);
  return updated;
}

/** The best step within the bounds and `maxStep`, after the model has been made concave and its diagonal
 * inflated by at least the share `damping`. */
export function newtonStep(objective: Objective, model: LocalQuadratic, damping: number): Step {
  const { point, information } = model;
  const { x } = point;
  const gradient = model.gradient.map((slope) => slope || 0);
  const least = x.map((value, i) => Math.max(objective.lower[i] - value, -objective.maxStep[i]));
  const most = x.map((value, i) => Math.min(objective.upper[i] - value, objective.maxStep[i]));
  const curvature = information.clone();
  gradient.forEach((slope, i) => {
    const blocked = slope > 0 ? most[i] === 0 : least[i] === 0;
    const own = Math.abs(information.get(i, i));
    if (blocked && slope !== 0) least[i] = most[i] = 0;
    // A coordinate that is held, or has no curvature, must not make the others' model look indefinite.
    if (least[i] === most[i] || own === 0) {
      curvature.block(i, 0, 1, x.length).fill(0);
      curvature.block(0, i, x.length, 1).fill(0);
    }
    curvature.set(i, i, own || Math.abs(slope) / objective.magnitude(point, i) || 1);
  });
  const definite = damped(curvature, damping);
  const direction = maximiseInBox({ gradient, information: definite }, least, most);
  return { direction, gain: dot(direction, gradient) - dot(direction, times(definite, direction)) / 2 };
}

/** Inflates the diagonal until the matrix is positive definite with a margin as large as the inflation it needed. */
function damped(matrix: Dense, least: number): Dense {
  const inflated = (share: number): Dense => {
    const copy = matrix.clone();
    for (let i = 0; i < copy.rows; i++) copy.set(i, i, (1 + share) * copy.get(i, i));
    return copy;
  };
  let share = least;
  while (share < 1e100 && cholesky(inflated(share)).dependent.length > 0) share *= 3;
  return inflated(2 * share);
}

/** An active-set search for the maximum of a concave model over least ≤ d ≤ most, a box that holds 0. */
function maximiseInBox({ gradient, information }: Quadratic, least: Float64Array, most: Float64Array): Float64Array {
  const step = new Float64Array(gradient.length);
  const all = [...step.keys()];
  const free = new Set(all.filter((i) => least[i] < most[i]));
  const slopes = (): Float64Array => times(information, step).map((pull, i) => gradient[i] - pull);
  for (let round = 0; round <= 4 * step.length; round++) {
    const moving = [...free];
    const factor = information.select(moving, moving);
    const change = column(slopes()).select(moving);
    cholesky(factor);
    solveCholesky(factor, change);
    const walls = moving.map((i, k) => (change.data[k] > 0 ? most[i] : least[i]));
    const reach = moving.map((i, k) => (change.data[k] === 0 ? Infinity : (walls[k] - step[i]) / change.data[k]));
    const share = Math.min(1, ...reach);
    moving.forEach((i, k) => {
      step[i] = reach[k] === share ? walls[k] : step[i] + share * change.data[k];
      if (reach[k] === share) free.delete(i);
    });
    if (share < 1) continue;
    const remaining = slopes();
    const released = all.find((i) => !free.has(i) && (remaining[i] > 0 ? step[i] < most[i] : step[i] > least[i]));
    if (released === undefined) break;
    free.add(released);
  }
  return step;
}
