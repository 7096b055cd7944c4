import { pick } from "@liftpgm/core";
import { indicesWhere } from "../columns";
import type { Lifting } from "../lifting/lifting";
import type { Variable } from "../model/network";
import type { Parameter } from "../model/parameters";
import type { StratumSample } from "./sample";

/** The entries other than 0 in the column of one linear parameter. */
export interface DesignColumn {
  /** The parameter's place among the linear ones. */
  readonly place: number;
  readonly rows: Int32Array;
  readonly entries: Float64Array;
}

/** The matrix X in `residuals = (residuals at β = 0) − Xβ`, for each of a sample's sets of data. */
export type Design = readonly (readonly DesignColumn[])[];

/** @param blank The model's values with every linear number at 0. */
export function designOf(sample: StratumSample, linear: readonly Parameter[], blank: Float64Array): Design {
  const { buffers, system } = sample;
  const used = [...linear.entries()].flatMap(([place, { slot }]) =>
    sample.uses[slot] ? [{ place, unit: blank.with(slot, -1) }] : [],
  );
  return Array.from({ length: used.length > 0 ? sample.sets.count : 0 }, (_, set) => {
    sample.read(set, true);
    return used.flatMap(({ place, unit }) => {
      system.equations.propagate(unit, buffers.data, buffers.residuals);
      const rows = indicesWhere(system.height, (row) => buffers.residuals[row] !== 0);
      return rows.length > 0 ? [{ place, rows, entries: pick(buffers.residuals, rows) }] : [];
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
export function shiftingWeights({ network, blocks }: Lifting): Set<number> {
  const noise = new Set<Variable>();
  for (const variable of network.variables) {
    const isHidden = variable.kind === "random" && blocks[variable.index].cells.count === 0;
    const isCentred =
      network.parameters.isAlwaysZero(variable.constant) && variable.links.every(({ parent }) => noise.has(parent));
    if (isHidden && isCentred) noise.add(variable);
  }
  return new Set(
    network.variables.flatMap(({ links }) =>
      links.flatMap(({ parent, weight }) => (noise.has(parent) ? [] : [weight])),
    ),
  );
}
