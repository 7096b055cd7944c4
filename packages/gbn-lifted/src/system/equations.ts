import { indicesWhere } from "../columns";
import { FIXED, type Graph, HIDDEN, IMPOSED, INPUT, OBSERVED } from "../lifting/graph";
import type { Parameters } from "../model/parameters";

/**
 * The part of a graph's equations that has no noise. With the noise of hidden nodes set to 0, a node is its prior
 * `mean` plus a `deviation` that comes from known ancestors. A known parent enters as a constant, so that nothing is
 * ever subtracted from a large prior variance.
 */
export class Equations {
  /** The observed nodes. */
  readonly rows: Int32Array;
  /** The nodes that have data: observed and imposed ones, and inputs. */
  readonly given: Int32Array;
  /** By node, as of the last `propagate`. */
  readonly means: Float64Array;
  readonly deviations: Float64Array;
  private readonly carries: Float64Array;

  constructor(
    readonly graph: Graph,
    parameters: Parameters,
  ) {
    const { count, states } = graph;
    this.rows = indicesWhere(count, (node) => states[node] === OBSERVED);
    this.given = indicesWhere(count, (node) => states[node] !== HIDDEN && states[node] !== FIXED);
    this.means = new Float64Array(count);
    this.deviations = new Float64Array(count);
    this.carries = parameters.carriesMean;
  }

  /**
   * Fills `means` and `deviations` from `data`, which has a value per node of `given`, and writes for each row how far
   * it lies from what its known ancestors predict. O(edges).
   */
  propagate(values: Float64Array, data: Float64Array, residuals: Float64Array): void {
    const { count, states, constants, scales, edgeStarts, parents, weights, factors } = this.graph;
    const { means, deviations, carries } = this;
    for (let node = 0, row = 0, datum = 0; node < count; node++) {
      const state = states[node];
      if (state === INPUT) {
        means[node] = data[datum++];
        continue;
      }
      let mean = values[constants[node]] * scales[node];
      let deviation = 0;
      for (let edge = edgeStarts[node]; edge < edgeStarts[node + 1]; edge++) {
        const weight = values[weights[edge]] * factors[edge];
        mean += weight * carries[weights[edge]] * means[parents[edge]];
        deviation += weight * deviations[parents[edge]];
      }
      means[node] = mean;
      deviations[node] = state === OBSERVED || state === IMPOSED ? data[datum++] - mean : deviation;
      if (state === OBSERVED) residuals[row++] = deviations[node] - deviation;
    }
  }

  /** For each row, the size of the numbers that went into its residual, given that of each datum. */
  magnitudes(values: Float64Array, data: Float64Array): Float64Array {
    const { count, constants, scales, edgeStarts, parents, weights, factors } = this.graph;
    const sizes = new Float64Array(count);
    for (const [datum, node] of this.given.entries()) sizes[node] = data[datum];
    for (let node = 0; node < count; node++) {
      sizes[node] += Math.abs(values[constants[node]] * scales[node]);
      for (let edge = edgeStarts[node]; edge < edgeStarts[node + 1]; edge++) {
        sizes[node] += Math.abs(values[weights[edge]] * factors[edge]) * sizes[parents[edge]];
      }
    }
    return Float64Array.from(this.rows, (node) => sizes[node]);
  }
}
