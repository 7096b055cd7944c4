import type { Range } from "../model/structure";
import { stridesAlong } from "../tables/indexing";
import { sumProduct } from "../tables/product";
import { constantTable, type Table } from "../tables/table";
import { times, type Wide } from "../tables/wide";

/** Members of one domain that nothing tells apart. */
export interface Cell {
  readonly id: number;
  readonly domain: string;
  readonly size: number;
  /** A single member that stands in atoms as a constant, where any other cell has a logical variable. */
  readonly isConstant: boolean;
  /** The index of a member that stands for all of them. */
  readonly member: number;
}

let cellsMade = 0;

export function newCell(domain: string, size: number, isConstant: boolean, member: number): Cell {
  return { id: cellsMade++, domain, size, isConstant, member };
}

/** In place of a logical variable's number. */
export const CONSTANT = -1;

/** The terms of a variable with arguments from these cells. Two blocks have the same key or no term in common. */
export interface Block {
  readonly key: string;
  readonly variable: Range;
  readonly cells: readonly Cell[];
  /** For each argument, which of `logvars` it is, or {@link CONSTANT}. */
  readonly slots: readonly number[];
  readonly logvars: readonly Cell[];
}

export interface Atom {
  readonly block: Block;
  /** The parfactor's logical variable for each of the block's. */
  readonly logvars: readonly number[];
}

/** A ground factor `table ^ power` for each choice of members. Logical variables on one cell take distinct members. */
export interface Parfactor {
  readonly logvars: readonly Cell[];
  /** The table's axes. No atom stands twice. */
  readonly atoms: readonly Atom[];
  readonly table: Table;
  readonly power: number;
}

/** The atom with, for each argument, this cell and this logical variable or {@link CONSTANT}. */
export function atomOf(variable: Range, cells: readonly Cell[] = [], args: readonly number[] = []): Atom {
  const logvars: number[] = [];
  const ranges: Cell[] = [];
  let { key } = variable;
  const slots = args.map((arg, a) => {
    if (arg !== CONSTANT && !logvars.includes(arg)) {
      logvars.push(arg);
      ranges.push(cells[a]);
    }
    const slot = logvars.indexOf(arg);
    key += slot <= 0 ? ` ${cells[a].id}` : ` ${cells[a].id}.${slot}`;
    return slot;
  });
  return { block: { key, variable, cells, slots, logvars: ranges }, logvars };
}

export function sameAtom(a: Atom, b: Atom): boolean {
  return a.block.key === b.block.key && a.logvars.every((logvar, i) => logvar === b.logvars[i]);
}

export const sizesOf = (atoms: readonly Atom[]): number[] => atoms.map(({ block }) => block.variable.size);

/** A parfactor with this table on one block. */
export function onBlock(block: Block, table: Table): Parfactor {
  return { logvars: block.logvars, atoms: [{ block, logvars: block.logvars.map((_, i) => i) }], table, power: 1 };
}

export function constantFactor(log: Wide): Parfactor {
  return { logvars: [], atoms: [], table: constantTable(log), power: 1 };
}

/** How many members a logical variable on `cell` can take beside the `others`. */
function choicesFor(cell: Cell, others: readonly Cell[]): number {
  return others.reduce((left, other) => (other === cell ? left - 1 : left), cell.size);
}

/** `log` times the number of groundings of these logical variables. */
export function timesGroundings(log: Wide, logvars: readonly Cell[]): Wide {
  return logvars.reduce((product, cell, i) => times(product, choicesFor(cell, logvars.slice(0, i))), log);
}

export function renamed(atoms: readonly Atom[], rename: (logvar: number) => number): Atom[] {
  return atoms.map((atom) =>
    atom.logvars.length > 0 ? { block: atom.block, logvars: atom.logvars.map(rename) } : atom,
  );
}

/** Drops each logical variable that no atom uses, and raises the table to the number of its members instead. */
export function release(parfactor: Parfactor): Parfactor {
  const { atoms, logvars } = parfactor;
  const unused = logvars.findIndex((_, logvar) => !atoms.some((atom) => atom.logvars.includes(logvar)));
  if (unused < 0) return parfactor;
  const left = logvars.toSpliced(unused, 1);
  const copies = choicesFor(logvars[unused], left);
  // A power past 2^53 would be rounded, so the one so far is applied first.
  const isExact = parfactor.power * copies < 2 ** 52;
  return release({
    logvars: left,
    atoms: renamed(atoms, (logvar) => (logvar > unused ? logvar - 1 : logvar)),
    table: isExact ? parfactor.table : multiply([parfactor], atoms),
    power: isExact ? parfactor.power * copies : copies,
  });
}

/** A parfactor's table with its atoms, once its logical variables are numbered as those of a product. */
export type Part = Omit<Parfactor, "logvars">;

/** The product over `axes`, which hold every atom of the parts, with the last `summed` of them summed out. */
export function multiply(parts: readonly Part[], axes: readonly Atom[], summed = 0): Table {
  const operands = parts.map(({ atoms, table, power }) => {
    const positions = atoms.map((atom) => axes.findIndex((axis) => sameAtom(axis, atom)));
    return { table, strides: stridesAlong(axes.length, positions, sizesOf(atoms)), power, start: 0 };
  });
  return sumProduct(sizesOf(axes), operands, summed);
}
