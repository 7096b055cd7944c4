import { pick } from "@liftpgm/core";
import { indicesWhere } from "../columns";
import type { Graph } from "../lifting/graph";
import { checkEntries } from "../limits";
import type { Network } from "../model/network";
import { Equations } from "./equations";
import { Loadings } from "./loadings";
import { PrecisionPattern } from "./precision";

/** A row that depends on more hidden nodes than this would fill the precision matrix, and may be kept out of it. */
const LONG_ROW = 100;

/**
 * A stratum's observed nodes as rows `residual = loadings · hidden noise + own noise`, and how they will be conditioned
 * on: first through a sparse precision matrix, then the rest by orthogonalisation. Holds no numbers of the model.
 */
export class System {
  readonly equations: Equations;
  readonly loadings: Loadings;
  /** By row, the slot of its own noise's variance. */
  readonly variances: Int32Array;
  /** Rows by how they are handled. An exact row has neither noise nor hidden parents, so it is only checked. */
  readonly sparseRows: Int32Array;
  readonly denseRows: Int32Array;
  readonly exactRows: Int32Array;
  /** Absent if no sparse row has a hidden parent. */
  readonly pattern?: PrecisionPattern;

  /** @param denseBudget Up to this cost all rows are orthogonalised, which keeps the most digits. */
  constructor(graph: Graph, network: Network, denseBudget: number) {
    this.equations = new Equations(graph, network.parameters);
    this.loadings = new Loadings(graph, network);
    const { rows } = this.equations;
    const slots = Int32Array.from(network.variables, ({ variance }) => variance);
    this.variances = pick(slots, pick(graph.variables, rows));
    const lengths = rows.map((node) => this.loadings.lengthOf(node));
    const isExact = network.variables.map(({ variance }) => network.parameters.isAlwaysZero(variance));
    const noiseless = (row: number): boolean => isExact[graph.variables[rows[row]]];
    const longest = longestSparseRow(lengths, this.loadings.width, denseBudget);
    this.exactRows = indicesWhere(rows.length, (row) => lengths[row] === 0 && noiseless(row));
    this.sparseRows = indicesWhere(rows.length, (row) => lengths[row] <= longest && !noiseless(row));
    this.denseRows = indicesWhere(rows.length, (row) => lengths[row] > (noiseless(row) ? 0 : longest));
    checkEntries(
      this.denseRows.length * this.denseLength,
      "numbers for observations that have no noise or sum many hidden terms",
    );
    if (this.sparseRows.some((row) => lengths[row] > 0)) {
      this.pattern = new PrecisionPattern(this.loadings, pick(rows, this.sparseRows));
    }
  }

  get height(): number {
    return this.variances.length;
  }

  /** The length of the vectors that are orthogonalised: hidden noise, then the dense rows' own. */
  get denseLength(): number {
    return this.loadings.width + this.denseRows.length;
  }

  /** Operations to prepare for any data. */
  get factorCost(): number {
    const dense = this.denseRows.length;
    return (
      denseCost(dense, this.loadings.width) + (this.pattern?.analysis.operations ?? 0) + (dense + 1) * this.solveCost
    );
  }

  /** Operations for one set of data. */
  get solveCost(): number {
    const sparse = 4 * (this.equations.graph.parents.length + this.loadings.columns.length + this.height);
    return sparse + 4 * (this.pattern?.analysis.entries ?? 0) + 2 * this.denseRows.length * this.denseLength;
  }
}

const denseCost = (rows: number, width: number): number => 4 * rows * rows * (width + rows);

function longestSparseRow(lengths: Int32Array, width: number, denseBudget: number): number {
  let [linked, long, fillCost] = [0, 0, 0];
  for (let row = 0; row < lengths.length; row++) {
    if (lengths[row] > 0) linked++;
    if (lengths[row] <= LONG_ROW) continue;
    long++;
    fillCost += lengths[row] ** 3 / 3;
  }
  if (denseCost(linked, width) <= denseBudget) return 0;
  return denseCost(long, width) < Math.min(fillCost, width ** 3 / 3 + long * width ** 2) ? LONG_ROW : Infinity;
}
