import { type Dense, dense } from "../dense/dense";
import { type Objective, type Point, roundingOf } from "./problem";

/** The parabola through a point and two neighbours along one coordinate. */
interface Parabola {
  readonly offsets: readonly number[];
  readonly neighbours: readonly Point[];
  readonly slope: number;
  /** Minus the second derivative. */
  readonly bend: number;
}

const FLAT: Parabola = { offsets: [], neighbours: [], slope: 0, bend: 0 };
const UNKNOWN: Parabola = { ...FLAT, slope: NaN };
const ATTEMPTS: number = 6;

/** Derivatives by differences. Each coordinate's step adapts to its curvature, so units don't matter. */
export class Differences {
  private readonly steps: number[] = [];
  private known: { readonly point: Point; readonly parabolas: readonly Parabola[] } | undefined;

  constructor(private readonly objective: Objective) {}

  /** 2n evaluations, once the steps have adapted. NaN where every neighbour is refused. */
  gradient(point: Point): Float64Array {
    return Float64Array.from(this.parabolas(point), ({ slope }) => slope);
  }

  /** Minus the Hessian, in n(n − 1) evaluations more than the gradient. */
  information(point: Point): Dense {
    const parabolas = this.parabolas(point);
    const information = dense(parabolas.length, parabolas.length);
    parabolas.forEach((first, i) => {
      information.set(i, i, first.bend);
      parabolas.slice(0, i).forEach((second, j) => {
        if (first.bend === 0 || second.bend === 0) return;
        const twists = first.neighbours.map((neighbour, side) => {
          const other = second.neighbours[side];
          const corner = this.objective.with(neighbour, j, other.x[j]);
          return (
            (neighbour.value - corner.value + (other.value - point.value)) /
            (first.offsets[side] * second.offsets[side])
          );
        });
        const usable = twists.filter(Number.isFinite);
        const twist = usable.reduce((sum, value) => sum + value / usable.length, 0);
        information.set(i, j, twist);
        information.set(j, i, twist);
      });
    });
    return information;
  }

  private parabolas(point: Point): readonly Parabola[] {
    if (this.known?.point !== point)
      this.known = { point, parabolas: Array.from(point.x, (_, i) => this.adapt(point, i)) };
    return this.known.parabolas;
  }

  /** Seeks a step whose second difference is far above rounding and far below a standard error's worth. */
  private adapt(point: Point, i: number): Parabola {
    const { objective } = this;
    const wanted = Math.max(1e6 * roundingOf(point), 1e-6);
    const longest = Math.min(objective.maxStep[i] / 50, (objective.upper[i] - objective.lower[i]) / 4);
    let step = Math.min(this.steps[i] ?? 1e-4 * objective.magnitude(point, i), longest);
    let found = longest > 0 ? UNKNOWN : FLAT;
    for (let attempt = 0; attempt < ATTEMPTS && longest > 0; attempt++) {
      step = Math.max(step, 1e-13 * Math.abs(point.x[i]));
      const parabola = this.fit(point, i, step);
      if (!parabola) {
        if (found !== UNKNOWN) break;
        step /= 100;
        continue;
      }
      const difference = Math.abs(parabola.bend) * step * step;
      const rise = Math.abs(parabola.slope) * step;
      const lost = difference < roundingOf(point);
      found = lost ? { ...parabola, bend: 0, slope: rise < roundingOf(point) ? 0 : parabola.slope } : parabola;
      const factor = Math.min(Math.sqrt(wanted / difference), Math.max(1, (1e5 * wanted) / rise), 1e3, longest / step);
      step *= Math.max(factor, 1e-3);
      this.steps[i] = found.slope === 0 && lost ? 1e-4 * objective.magnitude(point, i) : step;
      if (factor > 0.2 && factor < 5) break;
    }
    return found;
  }

  /** Central where both sides are allowed, otherwise from one side. */
  private fit(point: Point, i: number, step: number): Parabola | undefined {
    const { objective } = this;
    const neighbour = (offset: number): Point[] => {
      const x = point.x[i] + offset;
      if (x < objective.lower[i] || x > objective.upper[i]) return [];
      return [objective.with(point, i, x)].filter(({ value }) => value > -Infinity);
    };
    const neighbours = [...neighbour(step), ...neighbour(-step)];
    if (neighbours.length === 1) neighbours.push(...neighbour(2 * (neighbours[0].x[i] - point.x[i])));
    if (neighbours.length < 2) return undefined;
    const offsets = neighbours.map(({ x }) => x[i] - point.x[i]);
    const [near, far] = neighbours.map(({ value }, side) => (value - point.value) / offsets[side]);
    const bend = (2 * (near - far)) / (offsets[1] - offsets[0]);
    return Number.isFinite(bend) ? { offsets, neighbours, slope: near + (bend * offsets[0]) / 2, bend } : undefined;
  }
}

/** Minus the Hessian from differences of an exact gradient, in 2n evaluations. */
export function informationFromGradients(objective: Objective, point: Point, gradient: Float64Array): Dense {
  const size = gradient.length;
  const changes = Array.from(point.x, (x, i) => {
    const step = 1e-5 * Math.min(objective.maxStep[i], Math.max(Math.abs(x), 1e-2 * objective.magnitude(point, i)));
    const [above, below] = [step, -step].map((offset) => {
      const near = objective.with(point, i, x + offset);
      const slopes = near.value > -Infinity ? near.derivatives?.().gradient : undefined;
      return slopes ? { x: near.x[i], slopes: Float64Array.from(slopes) } : { x, slopes: gradient };
    });
    return below.slopes.map((slope, j) => (slope - above.slopes[j]) / (above.x - below.x) || 0);
  });
  const information = dense(size, size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) information.set(i, j, (changes[i][j] + changes[j][i]) / 2);
  }
  return information;
}
