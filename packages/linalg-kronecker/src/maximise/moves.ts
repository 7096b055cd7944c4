import { dot, type Objective, type Point, roundingOf } from "./problem";
import type { LocalQuadratic, Quadratic, Step } from "./quadratic";
import { splitByCurvature } from "./uncertainty";

/** Shortens the step until it gains, or doubles it while it gains much more than the model promised. */
export function lineSearch(
  objective: Objective,
  { point: from, gradient }: LocalQuadratic,
  step: Step,
): Point | undefined {
  const { direction, gain } = step;
  const slope = dot(
    direction,
    gradient.map((value) => value || 0),
  );
  let length = 1;
  let best = objective.along(from, direction, length);
  // A step that ends on a refused bound, such as a variance of 0, should still go most of the way.
  if (best.value === -Infinity && direction.some((move, i) => move !== 0 && objective.onBound(best, i))) {
    length = 0.9;
    best = objective.along(from, direction, length);
  }
  while (!(best.value - from.value > 1e-4 * length * slope)) {
    const vertex = (slope * length) / (2 * (slope * length - (best.value - from.value)));
    length *= Math.min(Math.max(vertex, 0.1), 0.5);
    if (!(length * slope > roundingOf(from) && length > 1e-30)) return undefined;
    best = objective.along(from, direction, length);
  }
  if (length < 1 || best.value - from.value < 1.25 * gain) return best;
  const longest = Math.min(2 ** 20, ...direction.map((move, i) => objective.maxStep[i] / Math.abs(move)));
  for (length = 2; length <= longest; length *= 2) {
    const further = objective.along(from, direction, length);
    if (further.value <= best.value) break;
    best = further;
  }
  return best;
}

/** Looks for higher ground where a zero gradient proves nothing: off a bound, and along directions that don't curve down. */
export function escapeSaddle(
  objective: Objective,
  point: Point,
  { gradient, information }: Quadratic,
): Point | undefined {
  const all = [...point.x.keys()];
  // A standard deviation has no slope at 0, whether or not 0 is its best value.
  const pressed = (i: number): boolean => gradient[i] ** 2 > 1e-6 * Math.abs(information.get(i, i));
  const loose = all.filter((i) => objective.onBound(point, i) && !pressed(i));
  const { flat } = splitByCurvature(
    information,
    all.filter((i) => !objective.onBound(point, i)),
  );
  const probes = [
    ...flat,
    ...loose.map((leader) => ({ leader, direction: point.x.map((_, i) => Number(i === leader)) })),
  ];
  const enough = point.value + Math.max(1e-8, 100 * roundingOf(point));
  for (const { leader, direction } of probes) {
    for (const share of [0.5, -0.5, 0.03, -0.03, 1e-3, -1e-3]) {
      const length = share * objective.magnitude(point, leader);
      const target = point.x[leader] + length;
      if (target < objective.lower[leader] || target > objective.upper[leader]) continue;
      const probe = objective.along(point, direction, length);
      if (probe.value > enough) return probe;
    }
  }
  return undefined;
}

/** Puts each coordinate that is a tiny part of a standard error from a bound onto it, unless that loses. */
export function snapToBounds(objective: Objective, point: Point, { information }: Quadratic): Point {
  let best = point;
  point.x.forEach((x, i) => {
    const bound = x - objective.lower[i] < objective.upper[i] - x ? objective.lower[i] : objective.upper[i];
    const bend = information.get(i, i);
    if (x === bound || !(bend > 0 && bend * (x - bound) ** 2 < 1e-3)) return;
    const snapped = objective.with(best, i, bound);
    if (snapped.value >= best.value - roundingOf(best)) best = snapped;
  });
  return best;
}
