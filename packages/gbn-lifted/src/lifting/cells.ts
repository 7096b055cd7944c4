import { ascending, Buckets, type Cells, type Domain, type MemberKey, type Population, partition } from "@liftpgm/core";
import type { Axes, Axis, Nesting } from "../evidence/axes";
import type { KnownTerms } from "../evidence/known";
import type { Network, Variable } from "../model/network";

/**
 * A domain's cells. Inside a cell every named member has a seat of its own, and the unnamed members share the last.
 */
export interface DomainCells extends Cells, Axis {
  /** By cell, how many seats it has. */
  readonly seats: Int32Array;
  /** By member, as `cellOf` is. */
  readonly seatOf: Int32Array;
}

export type Partition = ReadonlyMap<string, DomainCells>;

export const cellsOf = (cells: Partition, domains: readonly string[]): DomainCells[] =>
  domains.map((name) => cells.get(name) as DomainCells);

/** How many members the last seat of a cell holds. */
export const lastSeatWeight = ({ sizes, seats }: DomainCells, cell: number): number => sizes[cell] - seats[cell] + 1;

/**
 * A label per known term, where terms with different labels play different parts in the model: a constant's slot, a
 * value that is an edge's weight, or whether the term was imposed.
 */
export function labelsOf(network: Network, variable: Variable, known: KnownTerms): Float64Array | undefined {
  const isWeight = network.variables.some(({ links }) => links.some(({ times }) => times === variable));
  if (isWeight || variable.kind === "fixed") return known.values;
  return known.imposed > 0 ? new Float64Array(known.values.length).fill(1, 0, known.imposed) : undefined;
}

/**
 * Puts two members in one cell if their sets of (variable, other arguments, label) have the same 62-bit sum of hashes.
 * `blocksOf` then checks that the sets were indeed the same. O(known terms).
 */
export function sharedCells(network: Network, population: Population, axes: Axes, known: KnownTerms[]): Partition {
  const sums = new Map<string, Int32Array[]>();
  for (const variable of network.variables) {
    const terms = known[variable.index];
    const labels = labelsOf(network, variable, terms);
    const grid = variable.domains.reduce((size, name) => size * (axes.get(name) as Axis).count, 1);
    if (terms.values.length === 0 || (terms.values.length === grid && !labels)) continue;
    variable.domains.forEach((name, a) => {
      const [low, high] = sums.getOrInsertComputed(name, () =>
        [0, 1].map(() => new Int32Array((axes.get(name) as Axis).count)),
      );
      addHashes(low, high, terms.members, a, labels, variable.index);
    });
  }
  return partitionBy(population, axes, ({ name, named }) =>
    (sums.get(name) ?? []).map((sum) => {
      const unnamed = sum[named] ?? 0;
      return { values: sum.subarray(0, named).map((hash) => (hash ^ unnamed) >>> 1), count: 2 ** 31 };
    }),
  );
}

function addHashes(
  low: Int32Array,
  high: Int32Array,
  members: readonly Int32Array[],
  axis: number,
  labels: Float64Array | undefined,
  seed: number,
): void {
  const own = members[axis];
  const others = members.filter((_, a) => a !== axis);
  const words = labels && new Int32Array(labels.buffer, labels.byteOffset, 2 * labels.length);
  for (let row = 0; row < own.length; row++) {
    let first = mix(0x243f6a88, seed);
    let second = mix(0x13198a2e, seed);
    for (let a = 0; a < others.length; a++) {
      first = mix(first, others[a][row]);
      second = mix(second, others[a][row]);
    }
    if (words) {
      first = mix(mix(first, words[2 * row]), words[2 * row + 1]);
      second = mix(mix(second, words[2 * row]), words[2 * row + 1]);
    }
    low[own[row]] += first;
    high[own[row]] += second;
  }
}

function mix(hash: number, word: number): number {
  const once = Math.imul(hash ^ word, 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 15), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Gives every member that a known term names a cell of its own. The other members of a domain still share one. */
export function singleCells(network: Network, population: Population, axes: Axes, known: KnownTerms[]): Partition {
  return partitionBy(population, axes, ({ name, named }) => {
    const values = new Int32Array(named + 1);
    for (const { index, domains } of network.variables) {
      const column = known[index].members[domains.indexOf(name)] ?? [];
      for (let row = 0; row < column.length; row++) values[column[row]] = column[row] + 1;
    }
    return [{ values: values.subarray(0, named), count: named + 1 }];
  });
}

/** Members that hold other members are never alike, and nested ones are alike only under the same owner. */
function partitionBy(population: Population, axes: Axes, keysOf: (domain: Domain) => MemberKey[]): Partition {
  const outers = new Set([...axes.values()].map(({ nesting }) => nesting?.outer));
  const plain = new Map<string, Cells>();
  for (const [name, domain] of population.domains) {
    const nesting = axes.get(name)?.nesting;
    const owners = nesting ? [{ values: nesting.owners, count: (axes.get(nesting.outer) as Axis).count }] : [];
    const apart = (): MemberKey => ({ values: ascending(domain.named + 1).subarray(1), count: domain.named + 1 });
    plain.set(name, partition(domain, outers.has(name) ? [apart()] : [...keysOf(domain), ...owners]));
  }
  return new Map([...plain].map(([name, cells]) => [name, seated(cells, axes.get(name)?.nesting, plain)]));
}

function seated(
  { count, cellOf, sizes }: Cells,
  ofMembers: Nesting | undefined,
  all: ReadonlyMap<string, Cells>,
): DomainCells {
  const [seats, seatOf] = [new Int32Array(count), new Int32Array(cellOf.length)];
  for (let member = 0; member < cellOf.length; member++) seatOf[member] = seats[cellOf[member]]++;
  let nesting: Nesting | undefined;
  if (ofMembers) {
    // An outer member is its own cell, under its own number.
    const { outer } = ofMembers;
    const owners = new Int32Array(count);
    for (let member = 0; member < cellOf.length; member++) owners[cellOf[member]] = ofMembers.owners[member];
    nesting = { outer, owners, owned: new Buckets(owners, (all.get(outer) as Cells).count) };
  }
  return { count, cellOf, sizes, seats, seatOf, nesting };
}
