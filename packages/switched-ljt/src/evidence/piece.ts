import type { Budget } from "../budget";
import type { Parfactor } from "../lifted/parfactor";
import { split } from "../lifted/split";
import type { Memo } from "../memo";
import type { Variable } from "../model/structure";
import type { Facts } from "./facts";
import { divisionOf, type Layout, type Partition, type Partitioner } from "./partitions";

/** What the work on one configuration goes by. */
export interface Setting {
  readonly facts: Facts;
  readonly partitioner: Partitioner;
  readonly budget: Budget;
  readonly memo: Memo;
  /** Spells the domains' sizes. */
  readonly tag: string;
}

/** Parfactors on the cells of one layout: a factor that has absorbed its evidence, or a message. */
export interface Piece {
  readonly layout: Layout;
  readonly parfactors: readonly Parfactor[];
  readonly variables: readonly Variable[];
}

/** Keeps the partitions of only those domains that the parfactors still have. */
export function pieceOf(parfactors: readonly Parfactor[], layout: Layout): Piece {
  const found = new Set<Variable>();
  for (const { atoms } of parfactors) for (const { block } of atoms) found.add(block.variable as Variable);
  const variables = [...found];
  const used = [...layout].filter(([name]) => variables.some(({ domains }) => domains.includes(name)));
  return { layout: used.length === layout.size ? layout : new Map(used), parfactors, variables };
}

/** The partitions by which the facts on a variable tell its members apart. */
export function partitionsOf({ facts, partitioner }: Setting, variable: Variable): [string, Partition][] {
  const { domains } = variable;
  const sources = facts.sourcesOf(variable);
  if (sources.length === 0) return domains.map((name) => [name, partitioner.whole(name)]);
  return sources.flatMap((source) =>
    partitioner.byValues(variable, source).map((partition, a): [string, Partition] => [domains[a], partition]),
  );
}

/** The pieces' parfactors on common cells, which also refine the partitions in `more`. */
export function combine(
  { partitioner, budget }: Setting,
  pieces: readonly Piece[],
  more: readonly (readonly [string, Partition])[] = [],
): Omit<Piece, "variables"> {
  const partitions = [...more];
  for (const piece of pieces) for (const entry of piece.layout) partitions.push(entry);
  const layout = partitioner.layout(partitions);
  const parfactors: Parfactor[] = [];
  for (const piece of pieces) {
    for (const parfactor of split(piece.parfactors, divisionOf(piece.parfactors, piece.layout, layout), budget))
      parfactors.push(parfactor);
    budget.checkCopies(parfactors.length, parfactors.at(-1)?.table.origin ?? -1);
  }
  return { layout, parfactors };
}
