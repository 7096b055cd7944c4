import { LOG_TWO_PI } from "@liftpgm/core";
import type { internals } from "@liftpgm/gmm-approx";
import { type Dense, dense, type LinearEquation, multiplySymmetric } from "@liftpgm/linalg-kronecker";

/**
 * Linear equations that all have noise, given some of their variables, as weighted least squares. No variance is
 * subtracted from another, so a prior may be any number of times wider than the noise.
 *
 * With u the h unobserved variables less their prior means, their own equations are a triangle L·u ≈ 0. Each of the e
 * observed ones is rotated into it, in at most e·h² operations. Then L·u ≈ z, and u has covariance (LᵀL)⁻¹.
 */
export class NoisyGaussian implements internals.ConditionedGaussian {
  readonly constraints: readonly number[] = [];
  readonly gainColumns: number = 0;
  private readonly logPeak: number;
  /** Each variable's place in u, or -1 if it is observed. */
  private readonly places: number[] = [];
  /** The rows of L, each from its first entry that may not be 0 to the diagonal. */
  private readonly rows: number[][] = [];
  private readonly observations: Observation[] = [];
  private readonly variances: number[] = [];
  /** For the latest evidence: z, and then u. */
  private readonly z: number[] = [];

  /** @param equations Parents first. Only unobserved variables are parents, and the intercepts aren't read. */
  constructor(equations: readonly LinearEquation[], isHidden: readonly boolean[]) {
    const { places, rows } = this;
    let logDeterminant = 0;
    equations.forEach((equation, i) => {
      logDeterminant += Math.log(equation.variance);
      places.push(isHidden[i] ? rows.length : -1);
      if (!isHidden[i]) return;
      const scale = 1 / Math.sqrt(equation.variance);
      const row = this.weightsBefore(rows.length, equation, -scale);
      row.push(scale);
      rows.push(row);
      this.z.push(0);
    });
    equations.forEach((equation, variable) => {
      if (!isHidden[variable]) this.observe(variable, equation);
    });
    for (const row of rows) logDeterminant += 2 * Math.log(row[row.length - 1]);
    this.logPeak = -(logDeterminant + this.observations.length * LOG_TWO_PI) / 2;
  }

  logDensity(mean: Float64Array, values: Float64Array): number {
    const squares = this.rotate(mean, values);
    return squares < Infinity ? this.logPeak - squares / 2 : -Infinity;
  }

  addMoments(mean: Float64Array, values: Float64Array, targets: readonly number[], out: internals.MomentLists): void {
    const { rows, places, variances, z: u } = this;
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
      variances[place] ??= this.inverseRow(place).reduce((sum, entry) => sum + entry * entry, 0);
      out.means.push(mean[target] + u[place]);
      out.variances.push(variances[place]);
    }
  }

  covarianceOf(targets: readonly number[]): Dense {
    const root = dense(targets.length, this.rows.length);
    for (const [i, target] of targets.entries()) root.data.set(this.inverseRow(this.places[target]), root.index(i, 0));
    const covariance = dense(targets.length, targets.length);
    multiplySymmetric(covariance, root, root.t);
    return covariance;
  }

  addCovarianceParts(targets: readonly number[], weight: number, sum: Dense): void {
    const { data } = this.covarianceOf(targets);
    for (let at = 0; at < data.length; at++) sum.data[at] += weight * data[at];
  }

  /** An equation's weights times `scale`, by place in u, from its first parent up to `end`. */
  private weightsBefore(end: number, { parents }: LinearEquation, scale: number): number[] {
    const start = parents.reduce((first, [parent]) => Math.min(first, this.places[parent]), end);
    const weights: number[] = [];
    for (let place = start; place < end; place++) weights.push(0);
    for (const [parent, weight] of parents) weights[this.places[parent] - start] += scale * weight;
    return weights;
  }

  /** Rotates an observed variable's equation with the rows of L, from the last one up, until it is all 0. */
  private observe(variable: number, equation: LinearEquation): void {
    const { rows } = this;
    const scale = 1 / Math.sqrt(equation.variance);
    const rotations: number[] = [];
    const open = this.weightsBefore(rows.length, equation, scale);
    for (let i = rows.length - 1; open.length > 0; i--, open.pop()) {
      if (open[open.length - 1] === 0) continue;
      const row = rows[i];
      padTo(row, open.length);
      padTo(open, row.length);
      const last = row.length - 1;
      const length = lengthOf(row[last], open[last]);
      const cosine = row[last] / length;
      const sine = open[last] / length;
      for (let j = 0; j <= last; j++) {
        const own = row[j];
        row[j] = cosine * own + sine * open[j];
        open[j] = cosine * open[j] - sine * own;
      }
      rotations.push(i, cosine, sine);
    }
    this.observations.push({ variable, scale, rotations });
  }

  /** Rotates the evidence likewise, into z. What is left over is its squared Mahalanobis distance. */
  private rotate(mean: Float64Array, values: Float64Array): number {
    const { z } = this;
    for (let i = 0; i < z.length; i++) z[i] = 0;
    let squares = 0;
    for (const { variable, scale, rotations } of this.observations) {
      let rest = scale * (values[variable] - mean[variable]);
      for (let at = 0; at < rotations.length; at += 3) {
        const i = rotations[at];
        const own = z[i];
        z[i] = rotations[at + 1] * own + rotations[at + 2] * rest;
        rest = rotations[at + 1] * rest - rotations[at + 2] * own;
      }
      squares += rest * rest;
    }
    return squares;
  }

  /** A row of L⁻¹, up to its diagonal. */
  private inverseRow(place: number): number[] {
    const result = new Array<number>(place + 1).fill(0);
    result[place] = 1;
    for (let i = place; i >= 0; i--) {
      const row = this.rows[i];
      const last = row.length - 1;
      result[i] /= row[last];
      for (let j = 0; j < last; j++) result[i - last + j] -= result[i] * row[j];
    }
    return result;
  }
}

interface Observation {
  readonly variable: number;
  /** 1 / the standard deviation of its noise. */
  readonly scale: number;
  /** In threes: the row of L, the cosine and the sine. */
  readonly rotations: readonly number[];
}

/** Puts zeros in front. */
function padTo(list: number[], length: number): void {
  if (list.length < length) list.unshift(...new Array<number>(length - list.length).fill(0));
}

/** `Math.hypot` is slow, and needed only where a square overflows or vanishes. */
function lengthOf(a: number, b: number): number {
  const length = Math.sqrt(a * a + b * b);
  return length > 1e-150 && length < 1e150 ? length : Math.hypot(a, b);
}
