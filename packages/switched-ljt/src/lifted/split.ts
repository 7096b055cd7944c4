import type { Budget } from "../budget";
import { productOf } from "../tables/indexing";
import { atomOf, type Cell, CONSTANT, newCell, type Parfactor } from "./parfactor";

/** Where each logical variable of a factor has gone in one of its copies. */
export interface Placement {
  readonly cells: readonly Cell[];
  /** Its number among `logvars`, or {@link CONSTANT}. Two that are equal have one number. */
  readonly args: readonly number[];
  readonly logvars: readonly Cell[];
}

/**
 * Visits each way to put logical variable i on one of `options[i]` that has groundings. With `mayBeEqual`, those on
 * one cell are visited both as one member and as distinct ones. A placement is valid only during its visit.
 */
export function forEachPlacement(
  options: readonly (readonly Cell[])[],
  mayBeEqual: boolean,
  visit: (placement: Placement) => void,
): void {
  const [cells, args, logvars]: [Cell[], number[], Cell[]] = [[], [], []];
  const placement = { cells, args, logvars };
  const descend = (cell: Cell, arg: number): void => {
    cells.push(cell);
    args.push(arg);
    extend();
    cells.pop();
    args.pop();
  };
  const extend = (): void => {
    if (cells.length === options.length) {
      visit(placement);
      return;
    }
    for (const cell of options[cells.length]) {
      if (cell.isConstant) {
        if (mayBeEqual || !cells.includes(cell)) descend(cell, CONSTANT);
        continue;
      }
      let taken = 0;
      for (let logvar = 0; logvar < logvars.length; logvar++) {
        if (logvars[logvar] !== cell) continue;
        taken++;
        if (mayBeEqual) descend(cell, logvar);
      }
      if (taken === cell.size) continue;
      descend(cell, logvars.push(cell) - 1);
      logvars.pop();
    }
  };
  extend();
}

/** The cells into which some cells fall. */
export type Division = ReadonlyMap<Cell, readonly Cell[]>;

/** How many parfactors {@link split} would make at most, and the origin of the one with the most copies. */
function countCopies(parfactors: readonly Parfactor[], division: Division): { copies: number; origin: number } {
  let [copies, most, origin] = [0, 0, -1];
  for (const { logvars, table } of parfactors) {
    const own = productOf(logvars.map((cell) => division.get(cell)?.length ?? 1));
    copies += own;
    if (own > most && table.origin >= 0) [most, origin] = [own, table.origin];
  }
  return { copies, origin };
}

/** The same product of ground factors, on finer cells. The copies share their table. */
export function split(parfactors: readonly Parfactor[], division: Division, budget: Budget): readonly Parfactor[] {
  if (division.size === 0) return parfactors;
  const { copies, origin } = countCopies(parfactors, division);
  budget.checkCopies(copies, origin);
  const result: Parfactor[] = [];
  for (const parfactor of parfactors) {
    if (!parfactor.atoms.some(({ block }) => block.cells.some((cell) => division.has(cell)))) {
      result.push(parfactor);
      continue;
    }
    const options = parfactor.logvars.map((cell) => division.get(cell) ?? [cell]);
    forEachPlacement(options, false, (placement) => {
      const atoms = parfactor.atoms.map((atom) => {
        const { variable, cells, slots } = atom.block;
        if (cells.length === 0) return atom;
        return atomOf(
          variable,
          slots.map((slot, a) =>
            slot < 0 ? (division.get(cells[a])?.[0] ?? cells[a]) : placement.cells[atom.logvars[slot]],
          ),
          slots.map((slot) => (slot < 0 ? CONSTANT : placement.args[atom.logvars[slot]])),
        );
      });
      result.push({ logvars: [...placement.logvars], atoms, table: parfactor.table, power: parfactor.power });
    });
  }
  return result;
}

/** A cell of one that is taken out of `cell`. */
export function singleOf(cell: Cell, isConstant: boolean): Cell {
  return newCell(cell.domain, 1, isConstant, cell.member);
}

/** The singles, and a cell of the members that are left, if there are any. */
export function withRest(cell: Cell, singles: readonly Cell[]): readonly Cell[] {
  const left = cell.size - singles.length;
  return left > 0 ? [...singles, newCell(cell.domain, left, false, cell.member)] : singles;
}
