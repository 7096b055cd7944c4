import { pick } from "@liftpgm/core";
import { indicesWhere } from "../columns";
import type { Network, Variable } from "../model/network";
import type { Sample } from "./sample";

/** The entries other than 0 in one column of X. */
export interface DesignColumn {
  /** The place of its parameter among the linear ones. */
  readonly place: number;
  readonly rows: Int32Array;
  readonly entries: Float64Array;
}

/** The matrix X in `residuals = (residuals at β = 0) − Xβ`, for each of a sample's sets of data. */
export type Design = readonly (readonly DesignColumn[])[];

/** @param columns By place, values of the model whose linear part is minus the column's β. */
export function designOf(sample: Sample, columns: readonly (readonly [place: number, values: Float64Array])[]): Design {
  const { residuals } = sample;
  return Array.from({ length: sample.setCount }, (_, set) => {
    if (columns.length > 0) sample.select(set, true);
    return columns.flatMap(([place, values]) => {
      sample.findResiduals(values, residuals);
      const rows = indicesWhere(residuals.length, (row) => residuals[row] !== 0);
      return rows.length > 0 ? [{ place, rows, entries: pick(residuals, rows) }] : [];
    });
  });
}

export function columnTimes({ rows, entries }: DesignColumn, vector: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < rows.length; i++) sum += entries[i] * vector[rows[i]];
  return sum;
}

export function writeColumn({ rows, entries }: DesignColumn, vector: Float64Array): Float64Array {
  vector.fill(0);
  for (let i = 0; i < rows.length; i++) vector[rows[i]] = entries[i];
  return vector;
}

/** The slots of the weights that residuals and X can depend on: all but those on a parent that is nothing but noise. */
export function shiftingWeights(network: Network, hidden: ReadonlySet<Variable>): Set<number> {
  const noise = new Set<Variable>();
  for (const variable of network.variables) {
    const isCentred =
      network.parameters.isAlwaysZero(variable.constant) && variable.links.every(({ parent }) => noise.has(parent));
    if (hidden.has(variable) && isCentred) noise.add(variable);
  }
  return new Set(
    network.variables.flatMap(({ links }) =>
      links.flatMap(({ parent, weight }) => (noise.has(parent) ? [] : [weight])),
    ),
  );
}
