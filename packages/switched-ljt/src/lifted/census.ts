import { productOf } from "../tables/indexing";
import { Table } from "../tables/table";
import { type Wide, ZERO } from "../tables/wide";
import type { Atom, Block, Cell, Parfactor } from "./parfactor";
import type { Usage, Workspace } from "./workspace";

/** Blocks on one cell that must be counted together. A member's joint value of them is its type. */
export interface Unit {
  readonly id: number;
  readonly cell: Cell;
  readonly blocks: readonly Block[];
  readonly types: number;
  readonly parfactors: readonly Parfactor[];
}

/** A count to be made: of the members of `cell` by their joint value of `blocks`, in place of the units' parfactors. */
export interface Census {
  readonly units: readonly Unit[];
  readonly cell: Cell;
  readonly blocks: readonly Block[];
  readonly types: number;
  /** Parfactors that treat all the members alike, and become factors on the histogram. */
  readonly links: readonly Parfactor[];
  /** Sets of members with a weight of their own for each value of `context` and then each type. */
  readonly shares: readonly { readonly members: number; readonly weights: Table }[];
  readonly context: readonly Atom[];
  /** The log of a constant that was taken out of the links. */
  readonly scale: Wide;
}

/** The sets of blocks that can be counted: those that meet no block with a second logical variable on their cell. */
export function unitsOf({ usages }: Workspace): Unit[] {
  const seen = new Set<Usage>();
  const units: Unit[] = [];
  for (const first of usages.values()) {
    if (first.block.logvars.length !== 1 || first.parfactors.size === 0 || seen.has(first)) continue;
    const [cell] = first.block.logvars;
    const own = new Set([first]);
    const parfactors = new Set<Parfactor>();
    for (const usage of own) {
      seen.add(usage);
      if (usage.block.logvars.length > 1) continue;
      for (const parfactor of usage.parfactors) {
        parfactors.add(parfactor);
        for (const { block } of parfactor.atoms)
          if (block.logvars.includes(cell)) own.add(usages.get(block.key) as Usage);
      }
    }
    const blocks = [...own].map(({ block }) => block);
    if (blocks.some(({ logvars }) => logvars.length > 1)) continue;
    const types = productOf(blocks.map(({ variable }) => variable.size));
    units.push({ id: units.length, cell, blocks, types, parfactors: [...parfactors] });
  }
  return units;
}

/** Counts one unit as it stands. */
export function plainCensus(unit: Unit): Census {
  const { cell, blocks, types, parfactors } = unit;
  const shares = [{ members: cell.size, weights: new Table(types) }];
  return { units: [unit], cell, blocks, types, links: parfactors, shares, context: [], scale: ZERO };
}
