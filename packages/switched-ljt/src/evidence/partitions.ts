import { type Domain, type MemberKey, type Observations, type Population, partition } from "@liftpgm/core";
import { type Cell, newCell, type Parfactor } from "../lifted/parfactor";
import type { Division } from "../lifted/split";
import type { Memo } from "../memo";
import type { Factor, Membership, Variable } from "../model/structure";
import { listsKey, relationKeys, valueKey } from "./member-keys";

/** A domain's cells. It stays valid when members that nothing was said of get names. */
export interface Partition {
  readonly cells: readonly Cell[];
  /** The partitions that it is the common refinement of, each known by its first cell's id. */
  readonly parts: ReadonlySet<number>;
  /** Where it only sets a list apart from the rest, the members of its first cell. A model may have thousands of such. */
  readonly listed?: ReadonlySet<number>;
  cellOf(member: number): Cell;
}

/** The partitions of some domains, by name. */
export type Layout = ReadonlyMap<string, Partition>;

function refines(fine: Partition, coarse: Partition): boolean {
  if (fine !== coarse) for (const part of coarse.parts) if (!fine.parts.has(part)) return false;
  return true;
}

/** Makes the partitions that constraints and evidence call for. The same causes give the same cells. */
export class Partitioner {
  constructor(
    private readonly memo: Memo,
    private readonly population: Population,
    /** Spells the domains' sizes. */
    private readonly tag: string,
  ) {}

  /** The domain as one cell. */
  whole(name: string): Partition {
    const { size } = this.population.domain(name);
    return this.memo.get(`whole ${size} ${name}`, [], () =>
      partitionOf(size > 0 ? [newCell(name, size, false, 0)] : [], { cellOf: new Int32Array(1) }, new Set()),
    );
  }

  /** The partitions that a factor's `where` calls for, with one at least for each of its domains. */
  byConstraints({ domains, memberships }: Factor): [string, Partition][] {
    const byList = (membership: Membership): [string, Partition] => {
      const name = domains[membership.logvar];
      return [name, this.memo.get(this.tag, [membership], () => this.byList(name, membership.members))];
    };
    return [...domains.map((name): [string, Partition] => [name, this.whole(name)]), ...memberships.map(byList)];
  }

  /** A partition for each of the variable's arguments. */
  byValues({ domains: names, size }: Variable, observations: Observations): readonly Partition[] {
    if (names.length === 0) return [];
    return this.memo.get(this.tag, [observations], () => {
      const domains = names.map((name) => this.population.domain(name));
      if (domains.length === 1)
        return [this.byKeys(domains[0], [valueKey(domains[0], observations, size)], () => false)];
      // As constants, the members of a sparse relation leave a sparse ground model.
      return relationKeys(domains, observations, size).map((keys, a) => this.byKeys(domains[a], keys, () => true));
    });
  }

  /** The coarsest layout that refines each of these partitions. */
  layout(partitions: Iterable<readonly [domain: string, partition: Partition]>): Layout {
    const layout = new Map<string, Partition>();
    let apart: Map<string, Set<Partition>> | undefined;
    for (const [name, next] of partitions) {
      const known = layout.get(name);
      if (!known || (next.parts.size > known.parts.size && refines(next, known))) layout.set(name, next);
      else if (!refines(known, next)) {
        apart ??= new Map();
        apart.getOrInsertComputed(name, () => new Set()).add(next);
      }
    }
    for (const [name, others] of apart ?? []) layout.set(name, this.join(name, layout.get(name) as Partition, others));
    return layout;
  }

  private join(name: string, first: Partition, others: Iterable<Partition>): Partition {
    const all = [first, ...[...others].filter((other) => !refines(first, other))];
    const parts = new Set(all.flatMap((own) => [...own.parts]));
    const finest = all.find((own) => own.parts.size === parts.size);
    if (finest) return finest;
    return this.memo.get("join", all, () => {
      const domain = this.population.domain(name);
      const dense = all.filter(({ listed }) => !listed);
      const keys = dense.map((own) => keyOf(domain, own));
      if (dense.length < all.length)
        keys.push(
          listsKey(
            domain,
            all.map(({ listed }) => listed ?? []),
          ),
        );
      return this.byKeys(domain, keys, (member) => dense.some(({ cellOf }) => cellOf(member).isConstant), parts);
    });
  }

  private byList(name: string, members: readonly string[]): Partition {
    const domain = this.population.domain(name);
    const listed = new Set(members.map((member) => domain.find(member)));
    const indices = [...listed];
    const size = indices.reduce((sum, member) => sum + domain.weightOf(member), 0);
    if (size === 0 || size === domain.size) return this.whole(name);
    let other = 0;
    while (listed.has(other)) other++;
    return listPartition(
      [newCell(name, size, false, indices[0]), newCell(name, domain.size - size, false, other)],
      listed,
    );
  }

  private byKeys(
    domain: Domain,
    keys: MemberKey[],
    mayBeConstant: (member: number) => boolean,
    parts?: Set<number>,
  ): Partition {
    const found = partition(domain, keys);
    if (found.count <= 1) return this.whole(domain.name);
    const cells: Cell[] = [];
    // Cells are numbered in order of first appearance.
    for (let member = 0; cells.length < found.count; member++) {
      if (found.cellOf[member] < cells.length) continue;
      const size = found.sizes[cells.length];
      cells.push(newCell(domain.name, size, size === 1 && mayBeConstant(member), member));
    }
    return partitionOf(cells, found, parts ?? new Set([cells[0].id]));
  }
}

/** Apart from its maker, so that it doesn't keep the evidence alive. */
function partitionOf(cells: readonly Cell[], { cellOf }: { cellOf: Int32Array }, parts: Set<number>): Partition {
  return { cells, parts, cellOf: (member) => cells[cellOf[Math.min(member, cellOf.length - 1)]] };
}

function listPartition(cells: readonly Cell[], listed: ReadonlySet<number>): Partition {
  return { cells, parts: new Set([cells[0].id]), listed, cellOf: (member) => cells[listed.has(member) ? 0 : 1] };
}

/** A key that has 0 for the cell of the unnamed members. Cells of one partition have consecutive ids. */
function keyOf({ named }: Domain, { cells, cellOf }: Partition): MemberKey {
  const values = new Int32Array(named);
  const shift = cells.length - cellOf(named).id;
  for (let member = 0; member < named; member++) values[member] = (cellOf(member).id + shift) % cells.length;
  return { values, count: cells.length };
}

/** How the cells of `coarse` that the parfactors have fall into those of `fine`, which refines it. */
export function divisionOf(parfactors: readonly Parfactor[], coarse: Layout, fine: Layout): Division {
  const isUsed = (cell: Cell): boolean => parfactors.some(({ logvars }) => logvars.includes(cell));
  const division = new Map<Cell, Cell[]>();
  for (const [name, own] of coarse) {
    const finer = fine.get(name) as Partition;
    if (finer === own) continue;
    const cells = own.listed && !isUsed(own.cells[1]) ? new Set([...own.listed].map(finer.cellOf)) : finer.cells;
    for (const cell of cells) division.getOrInsertComputed(own.cellOf(cell.member), () => []).push(cell);
  }
  return division;
}
