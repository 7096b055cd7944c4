import { LOG_TWO_PI } from "@liftpgm/core";
import type { DataSets } from "../lifting/copies";
import type { Conditioning } from "./conditioning";
import type { System } from "./system";

/** The vectors that one set of data passes through on its way to the posterior. */
export class Buffers {
  readonly data: Float64Array;
  readonly residuals: Float64Array;

  constructor({ equations }: Pick<System, "equations">) {
    this.data = new Float64Array(equations.given.length);
    this.residuals = new Float64Array(equations.rows.length);
  }
}

/** The part of a stratum's log-likelihood that the data play no part in. */
export function normaliser({ rank, logDeterminant }: Conditioning, multiplicity: number): number {
  return -0.5 * multiplicity * (rank * LOG_TWO_PI + logDeterminant);
}

/** Σ rᵀV⁻¹r over the sets of data. */
export function misfit(conditioning: Conditioning, values: Float64Array, sets: DataSets, buffers: Buffers): number {
  const { data, residuals } = buffers;
  let squares = 0;
  for (let index = 0; index < sets.count; index++) {
    const weight = sets.read(index, data);
    conditioning.system.equations.propagate(values, data, residuals);
    squares += weight * conditioning.solve(residuals);
  }
  return squares;
}
