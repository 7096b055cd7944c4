import { type Dense, type Derivatives, dense, identity, product } from "@liftpgm/linalg-kronecker";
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

/**
 * Coordinates for the search, in which the variances and weights of some loadings become the entries of a Cholesky
 * factor: a parent's standard deviation, of either sign, and each child's total loading on that parent's noise. A weight
 * must grow without bound as its parent's variance shrinks, which bends and blocks the way up; a loading need not.
 */
export class Coordinates {
  /** The places that hold a standard deviation. */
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

  /** The parameters, and a row of derivatives for each. */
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
      parameters[weight] /= x[variance];
      row[variance] -= parameters[weight];
      for (let l = 0; l < row.length; l++) row[l] /= x[variance];
    }
    return { parameters, jacobian };
  }

  /**
   * Turns derivatives by the parameters into ones by the coordinates. V is quadratic in a loading, which the average
   * information ignores; that matters where the likelihood would rise if a variance could fall below 0.
   */
  derivatives(x: Float64Array, gradient: Float64Array, average: Dense): Required<Derivatives> {
    const { parameters, jacobian } = this.toParameters(x);
    const bend = (k: number | undefined): number => (k === undefined ? 0 : Math.max(0, -2 * gradient[k]));
    const inner = average.clone();
    for (const { weight, variance, childVariance } of this.loadings) {
      inner.data[inner.index(weight, weight)] += bend(childVariance) * parameters[variance];
    }
    const information = product(jacobian.t, product(inner, jacobian));
    for (const k of this.deviations) information.data[information.index(k, k)] += bend(k);
    return { gradient: product(jacobian.t, dense(gradient.length, 1, gradient)).data, information };
  }
}
