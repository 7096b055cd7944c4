import { cholesky, type Dense, type Derivatives, dense, identity, product } from "@liftpgm/linalg-kronecker";
import type { Network, Variable } from "../model/network";
import type { Parameter } from "../model/parameters";
import { addScaled } from "../system/vectors";

/** A free weight on a hidden parent whose variance is free too. The numbers are places among the searched parameters. */
export interface Loading {
  readonly child: Variable;
  readonly parent: Variable;
  readonly weight: number;
  readonly variance: number;
  readonly childVariance?: number;
}

/** Later parents first. */
export function freeLoadings(
  network: Network,
  hidden: ReadonlySet<Variable>,
  searched: readonly Parameter[],
): Loading[] {
  const places = new Map(searched.map(({ slot }, place) => [slot, place]));
  return network.variables
    .flatMap((child) =>
      child.links.flatMap(({ parent, weight: slot }) => {
        const [weight, variance] = [places.get(slot), places.get(parent.variance)];
        return weight !== undefined && variance !== undefined && hidden.has(parent)
          ? [{ child, parent, weight, variance, childVariance: places.get(child.variance) }]
          : [];
      }),
    )
    .sort((a, b) => b.parent.index - a.parent.index);
}

/** A bend is added whole if the information stays positive definite with only this share of itself. */
const TRUSTED_SHARE = 0.7;

/**
 * Coordinates for the search, in which the variances and weights of some loadings become the entries of a Cholesky
 * factor: a parent's standard deviation, of either sign, and each child's total loading on that parent's noise. A weight
 * must grow without bound as its parent's variance shrinks, which bends and blocks the way up; a loading need not.
 */
export class Coordinates {
  /** The places that hold a standard deviation, later parents first. */
  readonly deviations: ReadonlySet<number>;

  constructor(private readonly loadings: readonly Loading[]) {
    this.deviations = new Set(loadings.map(({ variance }) => variance));
  }

  /** For each way to a loading's child through another of its parents: that parent's loading, and the weight on it. */
  private detours({ child, parent }: Loading): (readonly [first: number, second: number])[] {
    return this.loadings
      .filter((second) => second.child === child)
      .flatMap((second) =>
        this.loadings
          .filter((first) => first.parent === parent && first.child === second.parent)
          .map((first) => [first.weight, second.weight] as const),
      );
  }

  fromParameters(parameters: Float64Array): Float64Array {
    const x = parameters.map((value, k) => (this.deviations.has(k) ? Math.sqrt(value) : value));
    for (const loading of this.loadings.toSorted((a, b) => a.child.index - b.child.index)) {
      const direct = parameters[loading.weight] * x[loading.variance];
      x[loading.weight] = this.detours(loading).reduce(
        (sum, [first, second]) => sum + x[first] * parameters[second],
        direct,
      );
    }
    return x;
  }

  /** The parameters, and a row of derivatives for each. The weights on a deviation of 0 are 0. */
  toParameters(x: Float64Array): { readonly parameters: Float64Array; readonly jacobian: Dense } {
    const parameters = x.map((value, k) => (this.deviations.has(k) ? value * value : value));
    const jacobian = identity(x.length);
    const rowOf = (k: number): Float64Array => jacobian.data.subarray(k * x.length, (k + 1) * x.length);
    for (const k of this.deviations) jacobian.set(k, k, 2 * x[k]);
    for (const loading of this.loadings) {
      const { weight, variance } = loading;
      const row = rowOf(weight);
      for (const [first, second] of this.detours(loading)) {
        parameters[weight] -= x[first] * parameters[second];
        addScaled(row, -x[first], rowOf(second));
        row[first] -= parameters[second];
      }
      const divisor = x[variance] || Infinity;
      parameters[weight] = parameters[weight] / divisor || 0;
      row[variance] -= parameters[weight];
      for (let l = 0; l < row.length; l++) row[l] /= divisor;
    }
    return { parameters, jacobian };
  }

  /** The places of the weights whose parent has no noise of its own, and so adds nothing to that of its parents. */
  idleWeights(parameters: Float64Array): number[] {
    const isIdle = ({ child, parent, variance }: Loading): boolean =>
      parameters[variance] === 0 &&
      parent.links.every((link) => this.loadings.some((own) => own.child === child && own.parent === link.parent));
    return this.loadings.filter(isIdle).map(({ weight }) => weight);
  }

  /**
   * The information by the parameters at a singular maximum. Where a slope presses a child's variance against 0, a change
   * of its weights adds to its whole variance in the second order, which the average information ignores.
   */
  informationAtBounds(parameters: Float64Array, gradient: Float64Array, average: Dense): Dense {
    const x = this.fromParameters(parameters);
    const entry = ({ parent, variance }: Loading, column: number): number => {
      const own = this.loadings.find((loading) => loading.child === parent && loading.variance === column);
      return column === variance ? x[column] : own ? x[own.weight] : 0;
    };
    const information = average.clone();
    for (const first of this.loadings) {
      const { child, childVariance } = first;
      if (childVariance === undefined || parameters[childVariance] > 0 || gradient[childVariance] > 0) continue;
      for (const second of this.loadings.filter((loading) => loading.child === child)) {
        const covariance = [...this.deviations].reduce((sum, k) => sum + entry(first, k) * entry(second, k), 0);
        information.data[information.index(first.weight, second.weight)] -= 2 * gradient[childVariance] * covariance;
      }
    }
    return information;
  }

  /**
   * Turns derivatives by the parameters into ones by the coordinates. The covariance LLᵀ is quadratic in the factor L,
   * which the average information ignores. With G the slopes by the covariance, the slopes by L are 2GL, which gives
   * G column by column, and each column of L bends by −2G. At a singular maximum that is all its curvature.
   */
  derivatives(x: Float64Array, byParameter: Float64Array, average: Dense): Required<Derivatives> {
    const { jacobian } = this.toParameters(x);
    const information = product(jacobian.t, product(average, jacobian));
    const gradient = product(jacobian.t, dense(byParameter.length, 1, byParameter)).data;
    const variables = Math.max(0, ...this.loadings.map(({ child }) => child.index + 1));
    const slopes = dense(variables, variables);
    for (const { child, childVariance } of this.loadings) {
      if (childVariance !== undefined) slopes.set(child.index, child.index, byParameter[childVariance]);
    }
    for (const deviation of this.deviations) {
      const own = this.loadings.filter(({ variance }) => variance === deviation);
      const rows = [...own.map(({ child }) => child.index), own[0].parent.index];
      const places = [...own.map(({ weight }) => weight), deviation];
      for (const [i, row] of rows.entries()) {
        const known = own.reduce((sum, { child, weight }) => sum + slopes.get(row, child.index) * x[weight], 0);
        const slope = (gradient[places[i]] / 2 - known) / (x[deviation] || Infinity);
        slopes.set(row, own[0].parent.index, slope);
        slopes.set(own[0].parent.index, row, slope);
      }
      addBend(information, places, slopes.select(rows, rows));
    }
    return { gradient, information };
  }
}

/** Adds −2·slopes at `places`; or, where that would leave no safe maximum, only its positive diagonal entries. */
function addBend(information: Dense, places: readonly number[], slopes: Dense): void {
  const tested = information.select(places, places);
  addScaled(tested.data, -2 / TRUSTED_SHARE, slopes.data);
  const isSafe = cholesky(tested).dependent.length === 0;
  for (const [i, k] of places.entries()) {
    for (const [j, l] of places.entries()) {
      const bend = -2 * slopes.get(i, j);
      if (isSafe || (i === j && bend > 0)) information.data[information.index(k, l)] += bend;
    }
  }
}
