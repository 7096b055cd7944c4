import { LOG_TWO_PI } from "@liftpgm/core";
import type { internals } from "@liftpgm/gmm-approx";
import { type Dense, dense, type LinearEquation, multiplySymmetric } from "@liftpgm/linalg-kronecker";

/** What the Gaussians of one block have in common. Variables are counted by their position in the block. */
export class Layout {
  readonly hidden: number[] = [];
  readonly observed: number[] = [];
  /** Each unobserved variable's place among those, by its position and by its number in the network. */
  readonly places: number[] = [];
  readonly placeOfParent: Map<number, number> = new Map();
  /** Room for a number for each of them. */
  readonly scratch: number[] = [];

  constructor(members: readonly number[], isHidden: (variable: number) => boolean) {
    members.forEach((member, position) => {
      this.places.push(isHidden(member) ? this.hidden.length : -1);
      if (isHidden(member)) {
        this.placeOfParent.set(member, this.hidden.length);
        this.scratch.push(0);
      }
      (isHidden(member) ? this.hidden : this.observed).push(position);
    });
  }
}

const NONE: readonly number[] = [];

/**
 * Linear equations, given some of their variables that all have noise, as weighted least squares. No variance is
 * subtracted from another, so a prior may be any number of times wider than the noise.
 *
 * With u the h unobserved variables less their prior means, their own equations are a triangle L·u ≈ 0. Each of the e
 * observed ones is rotated into it, in at most e·h² operations. Then L·u ≈ z, and u has covariance (LᵀL)⁻¹.
 */
export class NoisyGaussian implements internals.ConditionedGaussian {
  readonly constraints: readonly number[] = NONE;
  readonly gainColumns: number = 0;
  private readonly logPeak: number;
  /** The rows of L, each from its first entry that may not be 0 to the diagonal. */
  private readonly rows: number[][] = [];
  /** For each observed variable: 1 / its noise's deviation; a row of L, a cosine and a sine for each rotation; and -1. */
  private readonly steps: number[] = [];
  /** By place: a variable without noise as weights on the earlier ones. Its own place in u is left unused. */
  private sums: (readonly number[] | undefined)[] | undefined;
  private variances: number[] | undefined;

  /** @param equations By position. Their intercepts and observed parents aren't read. */
  constructor(
    private readonly layout: Layout,
    equations: readonly LinearEquation[],
  ) {
    const { rows } = this;
    let logDeterminant = 0;
    for (const { variance } of equations) logDeterminant += Math.log(variance || 1);
    for (const position of layout.hidden) {
      const { variance } = equations[position];
      const place = rows.length;
      const scale = variance > 0 ? 1 / Math.sqrt(variance) : -1;
      const start = this.spread(equations[position], -scale, place);
      layout.scratch[place] = scale;
      rows.push(variance > 0 ? layout.scratch.slice(start, place + 1) : [1]);
      if (variance > 0) continue;
      this.sums ??= [];
      this.sums[place] = layout.scratch.slice(0, place).fill(0, 0, start);
    }
    for (const position of layout.observed) this.observe(equations[position]);
    for (const row of rows) logDeterminant += 2 * Math.log(row[row.length - 1]);
    this.logPeak = -(logDeterminant + layout.observed.length * LOG_TWO_PI) / 2;
  }

  logDensity(mean: Float64Array, values: Float64Array): number {
    const squares = this.rotate(mean, values);
    return squares < Infinity ? this.logPeak - squares / 2 : -Infinity;
  }

  addMoments(mean: Float64Array, values: Float64Array, targets: readonly number[], out: internals.MomentLists): void {
    this.variances ??= [];
    const { rows, variances } = this;
    const { places, scratch: u } = this.layout;
    this.rotate(mean, values);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const last = row.length - 1;
      let rest = u[i];
      for (let j = 0; j < last; j++) rest -= row[j] * u[i - last + j];
      u[i] = rest / row[last];
    }
    for (const target of targets) {
      const place = places[target];
      variances[place] ??= this.rootOf(place).reduce((sum, entry) => sum + entry * entry, 0);
      const shift = this.sums?.[place]?.reduce((sum, weight, i) => sum + weight * u[i], 0) ?? u[place];
      out.means.push(mean[target] + shift);
      out.variances.push(variances[place]);
    }
  }

  covarianceOf(targets: readonly number[]): Dense {
    const root = dense(targets.length, this.rows.length);
    for (const [i, target] of targets.entries())
      root.data.set(this.rootOf(this.layout.places[target]), root.index(i, 0));
    const covariance = dense(targets.length, targets.length);
    multiplySymmetric(covariance, root, root.t);
    return covariance;
  }

  addCovarianceParts(targets: readonly number[], weight: number, sum: Dense): void {
    const { data } = this.covarianceOf(targets);
    for (let at = 0; at < data.length; at++) sum.data[at] += weight * data[at];
  }

  /** Writes an equation's weights times `scale` into the scratch before `end`, and returns where they start. */
  private spread({ parents }: LinearEquation, scale: number, end: number): number {
    const { placeOfParent, scratch } = this.layout;
    let start = end;
    for (const edge of parents) {
      const place = placeOfParent.get(edge[0]);
      if (place === undefined) continue;
      const sum = this.sums?.[place];
      while (start > (sum ? 0 : place)) scratch[--start] = 0;
      if (sum) for (let i = 0; i < sum.length; i++) scratch[i] += scale * edge[1] * sum[i];
      else scratch[place] += scale * edge[1];
    }
    return start;
  }

  /** Rotates an observed variable's equation with the rows of L, from the last one up, until it is all 0. */
  private observe(equation: LinearEquation): void {
    const { rows, steps } = this;
    const open = this.layout.scratch;
    const scale = 1 / Math.sqrt(equation.variance);
    let start = this.spread(equation, scale, rows.length);
    steps.push(scale);
    for (let i = rows.length - 1; i >= start; i--) {
      if (open[i] === 0) continue;
      const lacking = i + 1 - start - rows[i].length;
      if (lacking > 0) rows[i] = new Array<number>(lacking).fill(0).concat(rows[i]);
      const row = rows[i];
      const last = row.length - 1;
      while (start > i - last) open[--start] = 0;
      const length = lengthOf(row[last], open[i]);
      const cosine = row[last] / length;
      const sine = open[i] / length;
      for (let j = 0; j <= last; j++) {
        const own = row[j];
        row[j] = cosine * own + sine * open[start + j];
        open[start + j] = cosine * open[start + j] - sine * own;
      }
      steps.push(i, cosine, sine);
    }
    steps.push(-1);
  }

  /** Rotates the evidence likewise, and leaves z in the scratch. What is left over is its squared Mahalanobis distance. */
  private rotate(mean: Float64Array, values: Float64Array): number {
    const { steps } = this;
    const { observed, scratch: z } = this.layout;
    for (let i = 0; i < z.length; i++) z[i] = 0;
    let squares = 0;
    for (let o = 0, at = 0; o < observed.length; o++, at++) {
      let rest = steps[at++] * (values[observed[o]] - mean[observed[o]]);
      for (; steps[at] >= 0; at += 3) {
        const i = steps[at];
        const own = z[i];
        z[i] = steps[at + 1] * own + steps[at + 2] * rest;
        rest = steps[at + 1] * rest - steps[at + 2] * own;
      }
      squares += rest * rest;
    }
    return squares;
  }

  /** A variable's weights on u times L⁻¹, without the trailing zeros. Covariances are products of these. */
  private rootOf(place: number): number[] {
    const result = this.sums?.[place]?.slice() ?? new Array<number>(place + 1).fill(0).fill(1, place);
    for (let i = result.length - 1; i >= 0; i--) {
      const row = this.rows[i];
      const last = row.length - 1;
      result[i] /= row[last];
      for (let j = 0; j < last; j++) result[i - last + j] -= result[i] * row[j];
    }
    return result;
  }
}

/** `Math.hypot` is slow, and needed only where a square overflows or vanishes. */
function lengthOf(a: number, b: number): number {
  const length = Math.sqrt(a * a + b * b);
  return length > 1e-150 && length < 1e150 ? length : Math.hypot(a, b);
}
