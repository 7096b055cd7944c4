import { mayCancelInputs, type Variable } from "../model/network";
import { flushCancelled } from "../system/vectors";
import { type Blocks, productPerTuple } from "./blocks";
import { cellsOf, type DomainCells, lastSeatWeight } from "./cells";
import type { Lifting } from "./lifting";

/** A variable's known values in the strata of some domains. */
export interface Projection {
  /** Where each block's values start: one per combination of seats in those domains, the last domain fastest. */
  readonly offsets: Int32Array;
  readonly values: Float64Array;
}

/** Changes the known values to the basis of the strata, each variable and set of domains when first needed. */
export class Projections {
  private readonly known = new Map<string, Projection>();

  constructor(readonly lifting: Lifting) {}

  of(variable: Variable, domains: readonly string[]): Projection {
    const key = `${variable.index}:${domains}`;
    return this.known.getOrInsertComputed(key, () => project(this.lifting, variable, domains));
  }
}

/** √size × the average along the variable's other domains, then centred along each of `domains`. O(known terms). */
function project(lifting: Lifting, variable: Variable, domains: readonly string[]): Projection {
  const blocks = lifting.blocks[variable.index];
  const { count, columns } = blocks.cells;
  const axes = cellsOf(lifting.cells, variable.domains);
  const kept = domains.map((name) => variable.domains.indexOf(name));
  const averaged = [...axes.keys()].filter((a) => !kept.includes(a));
  const offsets = new Int32Array(count + 1);
  for (let block = 0; block < count; block++) {
    let seats = 1;
    for (let k = 0; k < kept.length; k++) seats *= axes[kept[k]].seats[columns[kept[k]][block]];
    offsets[block + 1] = offsets[block] + seats;
  }
  const weighted = weightedValues(blocks, axes, averaged);
  const values = sumBySeat(blocks, axes, kept, weighted, offsets);
  // A fit would take what rounding leaves of a sum for a covariate in small units.
  if (variable.kind === "input" && mayCancelInputs(lifting.network))
    flushCancelled(values, sumBySeat(blocks, axes, kept, weighted.map(Math.abs), offsets));
  const sizes = productPerTuple(
    { count, columns: averaged.map((a) => columns[a]) },
    averaged.map((a) => axes[a].sizes),
  );
  for (let block = 0; block < count; block++) {
    const [start, end, root] = [offsets[block], offsets[block + 1], Math.sqrt(sizes[block])];
    if (root > 1) for (let i = start; i < end; i++) values[i] /= root;
    for (let k = 0, stride = end - start; k < kept.length; k++) {
      const [axis, cell] = [axes[kept[k]], columns[kept[k]][block]];
      const extent = axis.seats[cell];
      stride /= extent;
      subtractShare(values, { start, end, stride, extent }, axis.sizes[cell], lastSeatWeight(axis, cell));
    }
  }
  return { offsets, values };
}

/** Each value times the number of terms along the `averaged` domains that it stands for. */
function weightedValues({ terms }: Blocks, axes: readonly DomainCells[], averaged: readonly number[]): Float64Array {
  let { values } = terms;
  for (const a of averaged) {
    const last = axes[a].cellOf.length - 1;
    const weight = lastSeatWeight(axes[a], axes[a].cellOf[last]);
    if (weight > 1) values = values.map((value, row) => (terms.members[a][row] === last ? weight * value : value));
  }
  return values;
}

function sumBySeat(
  { terms, blockOf, cells }: Blocks,
  axes: readonly DomainCells[],
  kept: readonly number[],
  values: Float64Array,
  offsets: Int32Array,
): Float64Array {
  const sums = new Float64Array(offsets[cells.count]);
  const places = new Int32Array(Math.min(CHUNK, values.length));
  for (let first = 0; first < values.length; first += CHUNK) {
    const length = Math.min(CHUNK, values.length - first);
    places.fill(0, 0, length);
    for (const a of kept) appendSeats(places, length, axes[a], terms.members[a], first);
    for (let i = 0; i < length; i++) sums[offsets[blockOf[first + i]] + places[i]] += values[first + i];
  }
  return sums;
}

/** Terms are placed this many at a time, which keeps the loops simple and the memory small. */
const CHUNK = 256;

function appendSeats(places: Int32Array, length: number, axis: DomainCells, members: Int32Array, first: number): void {
  const { seats, seatOf, cellOf } = axis;
  for (let i = 0; i < length; i++) {
    const member = members[first + i];
    places[i] = places[i] * seats[cellOf[member]] + seatOf[member];
  }
}

/** The lines along one axis of the grid that lies between `start` and `end`. */
interface Lines {
  readonly start: number;
  readonly end: number;
  readonly stride: number;
  readonly extent: number;
}

/** From each value subtracts the sum of its line over `divisor`. A line's last value counts `lastWeight` times. */
export function subtractShare(values: Float64Array, lines: Lines, divisor: number, lastWeight = 1): void {
  const { start, end, stride, extent } = lines;
  const span = stride * extent;
  for (let outer = start; outer < end; outer += span) {
    for (let first = outer; first < outer + stride; first++) {
      let sum = (lastWeight - 1) * values[first + span - stride];
      for (let i = first; i < first + span; i += stride) sum += values[i];
      const share = sum / divisor;
      for (let i = first; i < first + span; i += stride) values[i] -= share;
    }
  }
}
