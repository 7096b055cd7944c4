import { type Recipe, Table, type TermVisitor } from "./table";

/** For each joint entry, the result's entry that it is added to, and its entry of each input. */
export interface Grouping {
  readonly targets: Int32Array;
  readonly sources: readonly Int32Array[];
}

class GroupedSum implements Recipe {
  readonly inputs: Recipe["inputs"];
  private sorted?: { readonly bounds: Int32Array; readonly sources: readonly Int32Array[] };

  constructor(
    private readonly size: number,
    readonly jointSize: number,
    tables: readonly Table[],
    private readonly group: () => Grouping,
  ) {
    this.inputs = tables.map((table) => ({ table, power: 1 }));
  }

  forEachTerm(visit: TermVisitor, only: (input: Table) => boolean): void {
    this.inputs.forEach(({ table }, i) => {
      if (only(table)) visit(table, this.sort().sources[i], 1);
    });
  }

  bounds(): Int32Array {
    return this.sort().bounds;
  }

  /** A counting sort by target, which makes each group a run. */
  private sort(): NonNullable<GroupedSum["sorted"]> {
    if (this.sorted) return this.sorted;
    const { targets, sources } = this.group();
    const bounds = new Int32Array(this.size + 1);
    for (let j = 0; j < targets.length; j++) bounds[targets[j] + 1]++;
    for (let run = 0; run < this.size; run++) bounds[run + 1] += bounds[run];
    const inOrder = (source: Int32Array): Int32Array => {
      const next = bounds.slice();
      const sorted = new Int32Array(source.length);
      for (let j = 0; j < source.length; j++) sorted[next[targets[j]]++] = source[j];
      return sorted;
    };
    this.sorted = { bounds, sources: sources.map(inOrder) };
    return this.sorted;
  }
}

/** The product of the tables, summed in groups that follow no axis. `group` is called only on evaluation. */
export function groupedSum(size: number, jointSize: number, tables: readonly Table[], group: () => Grouping): Table {
  return new Table(size, new GroupedSum(size, jointSize, tables, group));
}
