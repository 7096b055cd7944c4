import { ascending, pick } from "@liftpgm/core";
import { distinctTuples, pickTuples, TupleSet, type Tuples } from "../columns";
import type { KnownTerms } from "../evidence/known";
import type { DomainCells } from "./cells";

/** A variable's known terms, grouped into blocks: the products of one cell per domain. */
export interface Blocks {
  readonly terms: KnownTerms;
  readonly cells: TupleSet;
  /** By term. */
  readonly blockOf: Int32Array;
  /** By block. */
  readonly firstRows: Int32Array;
}

export function blocksOf(terms: KnownTerms, domains: readonly DomainCells[]): Blocks {
  // A domain with one cell tells no blocks apart, which saves a pass over the terms.
  const telling = domains.flatMap((domain, a) => (domain.count > 1 ? [a] : []));
  const { ids, firstRows } = distinctTuples(
    { count: terms.values.length, columns: telling.map((a) => pick(domains[a].cellOf, terms.members[a])) },
    telling.map((a) => domains[a].count),
  );
  const cells = new TupleSet(cellsOfTerms(pickTuples({ columns: terms.members }, firstRows), domains));
  return { terms, cells, blockOf: ids, firstRows };
}

/** As `blocksOf`, for cells in which no two members have known terms. */
export function singleBlocks(terms: KnownTerms, domains: readonly DomainCells[]): Blocks {
  const rows = ascending(terms.values.length);
  const cells = new TupleSet(cellsOfTerms({ count: rows.length, columns: terms.members }, domains));
  return { terms, cells, blockOf: rows, firstRows: rows };
}

/** The cells of some terms, whose members may be unnamed. */
export function cellsOfTerms({ count, columns }: Tuples, domains: readonly DomainCells[]): Tuples {
  const cellColumns = domains.map(({ cellOf }, a) => {
    const [members, cells, last] = [columns[a], new Int32Array(count), cellOf.length - 1];
    for (let row = 0; row < count; row++) cells[row] = cellOf[Math.min(members[row], last)];
    return cells;
  });
  return { count, columns: cellColumns };
}

/** For each tuple of cells, the product over its domains of a number per cell. */
export function productPerTuple({ count, columns }: Tuples, numbers: readonly ArrayLike<number>[]): Float64Array {
  const products = new Float64Array(count).fill(1);
  columns.forEach((cells, a) => {
    const ofCell = numbers[a];
    for (let row = 0; row < count; row++) products[row] *= ofCell[cells[row]];
  });
  return products;
}

/** Whether every block is known throughout and has one label: the proof that the cells' members are exchangeable. */
export function areWhole(blocks: Blocks, domains: readonly DomainCells[], labels: Float64Array | undefined): boolean {
  const { terms, cells, blockOf, firstRows } = blocks;
  const seats = domains.map((domain) => domain.seats);
  if (productPerTuple(cells, seats).reduce((sum, size) => sum + size, 0) !== terms.values.length) return false;
  for (let row = 0; labels && row < labels.length; row++)
    if (labels[row] !== labels[firstRows[blockOf[row]]]) return false;
  return true;
}
