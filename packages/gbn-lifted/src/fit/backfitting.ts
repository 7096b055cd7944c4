import { Buckets, pick } from "@liftpgm/core";
import { cholesky, dense, solveCholesky } from "@liftpgm/linalg-kronecker";
import type { Parameters } from "../model/parameters";
import type { LoadingMatrix } from "../system/loadings";
import { dot } from "../system/vectors";
import { columnTimes, type DesignColumn, designOf, writeColumn } from "./design";
import type { StratumSample } from "./stratum-sample";

const SWEEPS = 12;
/** The sweeps pay once a factorisation takes this many operations per observation. */
const COSTLY_FACTOR = 1000;

/** Whether {@link backfitVariances} applies to this sample, and costs less than the steps that it saves. */
export function suitsBackfitting({ system, setCount }: StratumSample): boolean {
  const { pattern, sparseRows, height, variances } = system;
  const isCostly = pattern !== undefined && pattern.analysis.operations > COSTLY_FACTOR * height;
  return isCostly && setCount === 1 && sparseRows.length === height && variances.every((slot) => slot === variances[0]);
}

/**
 * Starting values for the free variances, without any factorisation. Each sweep moves every hidden node to its best
 * given the others, and then sets each variance to its sum of squares over its degrees of freedom. Those treat a node's
 * neighbours as independent, which in large crossed tables is nearly so.
 */
export function backfitVariances(sample: StratumSample, parameters: Parameters, start: Float64Array): Float64Array {
  const { system, residuals } = sample;
  const regress = leastSquares(sample, parameters, start);
  sample.select(0, false);
  sample.findResiduals(start, residuals);
  const nodes = new HiddenNodes(system.loadings.at(start), system.equations.rows, system.loadings.width);
  const [noise, slots] = [system.variances[0], system.loadings.variances];
  const values = start.slice();
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    regress(residuals);
    // The loadings hold the starting variances, so a node's prior variance is a ratio.
    const priors = values.map((value, slot) => value / start[slot]);
    const [squares, freedom] = [new Float64Array(values.length), new Float64Array(values.length)];
    for (let node = 0; node < slots.length; node++) {
      freedom[slots[node]] += nodes.update(node, priors[slots[node]], values[noise], residuals);
      squares[slots[node]] += start[slots[node]] * nodes.means[node] ** 2;
    }
    freedom[noise] = freedom.reduce((left, used) => left - used, system.height);
    squares[noise] = dot(residuals, residuals);
    for (const { slot } of parameters.free) {
      const estimate = squares[slot] / freedom[slot];
      if (estimate > 0 && estimate < Infinity) values[slot] = estimate;
    }
  }
  return values;
}

/** Returns a function that takes from residuals what the free linear numbers can explain. */
function leastSquares(
  sample: StratumSample,
  { free, all }: Parameters,
  values: Float64Array,
): (residuals: Float64Array) => void {
  const blank = values.map((value, slot) => (all[slot].role === "linear" ? 0 : value));
  const linear = free.filter(({ role }) => role === "linear");
  const [columns] = designOf(
    sample,
    linear.map(({ slot }, place) => [place, blank.with(slot, -1)]),
  );
  const products = (vector: Float64Array): number[] => columns.map((column) => columnTimes(column, vector));
  const gram = columns.flatMap((column) => products(writeColumn(column, sample.weighted)));
  const factor = dense(columns.length, columns.length, Float64Array.from(gram));
  cholesky(factor);
  return (residuals) => {
    const shares = dense(columns.length, 1, Float64Array.from(products(residuals)));
    solveCholesky(factor, shares);
    for (const [j, column] of columns.entries()) subtractColumn(residuals, shares.data[j], column);
  };
}

function subtractColumn(vector: Float64Array, share: number, { rows, entries }: DesignColumn): void {
  for (let i = 0; i < rows.length; i++) vector[rows[i]] -= share * entries[i];
}

/** The hidden nodes' noise, each with a posterior mean and variance of its own. */
class HiddenNodes {
  readonly means: Float64Array;
  private readonly variances: Float64Array;
  /** By row, what those variances add to its own. */
  private readonly spreads: Float64Array;
  /** The observed nodes' loadings, by column. */
  private readonly starts: Int32Array;
  private readonly rows: Int32Array;
  private readonly entries: Float64Array;

  constructor(matrix: LoadingMatrix, observed: Int32Array, width: number) {
    const [rowOf, columnOf] = observedEntries(matrix, observed, width);
    const { starts, items } = new Buckets(columnOf, width + 1);
    [this.starts, this.rows, this.entries] = [starts, pick(rowOf, items), pick(matrix.entries, items)];
    this.means = new Float64Array(width);
    this.variances = new Float64Array(width);
    this.spreads = new Float64Array(observed.length);
  }

  /** Updates one node and the residuals. Returns the share of its prior variance that the data take away. */
  update(node: number, prior: number, noise: number, residuals: Float64Array): number {
    const { rows, entries, spreads, means, variances } = this;
    const [first, end] = [this.starts[node], this.starts[node + 1]];
    let pull = 0;
    let squares = 0;
    let precision = 0;
    for (let i = first; i < end; i++) {
      const square = entries[i] * entries[i];
      pull += entries[i] * residuals[rows[i]];
      squares += square;
      precision += square / (noise + spreads[rows[i]] - square * variances[node]);
    }
    const move = (prior * pull - noise * means[node]) / (prior * squares + noise);
    const widening = prior / (1 + prior * precision) - variances[node];
    for (let i = first; i < end; i++) {
      residuals[rows[i]] -= move * entries[i];
      spreads[rows[i]] += widening * entries[i] * entries[i];
    }
    means[node] += move;
    variances[node] += widening;
    return (prior * precision) / (1 + prior * precision);
  }
}

/** The row and the column of each entry. Those of nodes that aren't observed get the column `width`. */
function observedEntries({ starts, columns }: LoadingMatrix, observed: Int32Array, width: number): Int32Array[] {
  const [rowOf, columnOf] = [new Int32Array(columns.length), new Int32Array(columns.length).fill(width)];
  for (let row = 0; row < observed.length; row++) {
    for (let i = starts[observed[row]]; i < starts[observed[row] + 1]; i++) {
      rowOf[i] = row;
      columnOf[i] = columns[i];
    }
  }
  return [rowOf, columnOf];
}
