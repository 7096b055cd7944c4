import type { Tuples } from "../columns";
import { lastSeatWeight } from "./cells";
import type { Projections } from "./projection";
import type { Contrast, Stratum } from "./strata";

/** Independent sets of data for one stratum's network. */
export interface DataSets {
  readonly count: number;
  /** Writes a value per given node, and returns how many times the set counts. */
  read(index: number, out: Float64Array): number;
}

/** A stratum's data: one copy per combination of seats in its cells, the last domain fastest. */
export class Copies implements DataSets {
  readonly count: number;
  /** The given nodes in runs of one variable each. */
  private readonly runs: { readonly end: number; readonly values: Float64Array }[] = [];
  private readonly offsets: Int32Array;
  private readonly hasWeights: boolean;

  constructor(
    projections: Projections,
    private readonly stratum: Stratum,
    given: Int32Array,
  ) {
    const { axes, cells, domains, graph } = stratum;
    this.count = axes.reduce((product, { seats }, a) => product * seats[cells[a]], 1);
    this.hasWeights = axes.some((axis, a) => lastSeatWeight(axis, cells[a]) > 1);
    this.offsets = new Int32Array(given.length);
    for (let end = 0; end < given.length;) {
      const variable = graph.variables[given[end]];
      const { offsets, values } = projections.of(projections.lifting.network.variables[variable], domains);
      for (; end < given.length && graph.variables[given[end]] === variable; end++) {
        this.offsets[end] = offsets[graph.blocks[given[end]]];
      }
      this.runs.push({ end, values });
    }
  }

  read(copy: number, out: Float64Array): number {
    const { runs, offsets } = this;
    for (let run = 0, datum = 0; run < runs.length; run++) {
      const { end, values } = runs[run];
      for (; datum < end; datum++) out[datum] = values[offsets[datum] + copy];
    }
    return this.hasWeights ? this.weightOf(copy) : 1;
  }

  private weightOf(copy: number): number {
    const { axes, cells } = this.stratum;
    let weight = 1;
    for (let a = axes.length - 1, rest = copy; a >= 0; a--) {
      const seats = axes[a].seats[cells[a]];
      if (rest % seats === seats - 1) weight *= lastSeatWeight(axes[a], cells[a]);
      rest = Math.floor(rest / seats);
    }
    return weight;
  }

  /** Writes the copies from `first` on, each times the root of its weight, as a column of `length` per given node. */
  readColumns(first: number, length: number, columns: readonly Float64Array[]): void {
    for (let run = 0, datum = 0; run < this.runs.length; run++) {
      const { end, values } = this.runs[run];
      for (; datum < end; datum++) {
        const start = this.offsets[datum] + first;
        columns[datum].fill(0, length).set(values.subarray(start, start + length));
      }
    }
    for (let i = 0; this.hasWeights && i < length; i++) {
      const root = Math.sqrt(this.weightOf(first + i));
      for (const column of columns) column[i] *= root;
    }
  }
}

/** The copy that belongs to each tuple of members of the contrast's domains. */
export function copiesOf({ axes, cells }: Contrast, { count, columns }: Tuples): Int32Array {
  const copies = new Int32Array(count);
  axes.forEach(({ seats, seatOf }, a) => {
    const [members, size, last] = [columns[a], seats[cells[a]], seatOf.length - 1];
    for (let i = 0; i < count; i++) copies[i] = copies[i] * size + seatOf[Math.min(members[i], last)];
  });
  return copies;
}
