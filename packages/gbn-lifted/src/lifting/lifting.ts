import type { Population } from "@liftpgm/core";
import type { Axes } from "../evidence/axes";
import type { KnownTerms } from "../evidence/known";
import type { Network, Variable } from "../model/network";
import { areWhole, type Blocks, blocksOf, singleBlocks } from "./blocks";
import { cellsOf, type DomainCells, labelsOf, type Partition, sharedCells, singleCells } from "./cells";

/** Evidence with its domains cut into cells, so that each variable is known on whole blocks. */
export interface Lifting {
  readonly network: Network;
  readonly population: Population;
  readonly members: Axes;
  readonly cells: Partition;
  /** By variable index. */
  readonly blocks: readonly Blocks[];
  /** Whether members with the same pattern of evidence share a cell. */
  readonly isShared: boolean;
}

/** Setting up a stratum takes about as long as this many nodes do. */
const NODES_PER_STRATUM = 100;
/** Below this many nodes the difference is too small to matter. */
const NEGLIGIBLE_NODES = 10_000;
const FEW_TERMS = NEGLIGIBLE_NODES / NODES_PER_STRATUM;

/** The ways to cut the domains into cells, the cheapest by estimate first. */
export function* liftings(
  network: Network,
  population: Population,
  members: Axes,
  known: KnownTerms[],
): Generator<Lifting> {
  const shared = sharedCells(network, population, members, known);
  const terms = known.reduce((sum, { values }) => sum + values.length, 0);
  const pays = terms <= FEW_TERMS || estimatedNodes(network, shared, known) <= terms / 2 + NEGLIGIBLE_NODES;
  for (const isShared of [pays, !pays]) {
    const cells = isShared ? shared : singleCells(network, population, members, known);
    const group = isShared ? blocksOf : singleBlocks;
    const blocks = network.variables.map(({ index, domains }) => group(known[index], cellsOf(cells, domains)));
    const isExact = (variable: Variable): boolean =>
      areWhole(
        blocks[variable.index],
        cellsOf(cells, variable.domains),
        labelsOf(network, variable, known[variable.index]),
      );
    if (!isShared || network.variables.every(isExact)) yield { network, population, members, cells, blocks, isShared };
  }
}

/** The known blocks, and the strata as so many more. */
function estimatedNodes(network: Network, cells: Partition, known: readonly KnownTerms[]): number {
  let nodes = 0;
  const strata = new Map<string, number>();
  for (const { index, domains } of network.variables) {
    const axes = cellsOf(cells, domains);
    const count = countBlocks(known[index], axes);
    const choices = axes.map(({ sizes }) => sizes.reduce((sum, size) => sum + Number(size > 1), 1));
    const product = choices.reduce((a, b) => a * b, 1);
    const key = domains.toSorted().join();
    strata.set(key, Math.max(strata.get(key) ?? 0, Math.min(product, count * 2 ** domains.length)));
    nodes += count;
  }
  return nodes + NODES_PER_STRATUM * [...strata.values()].reduce((a, b) => a + b, 0);
}

/** Each term is one part in the size of its block, so the blocks can be counted without being found. */
function countBlocks({ members, values }: KnownTerms, axes: readonly DomainCells[]): number {
  if (axes.every(({ count }) => count === 1)) return Math.min(values.length, 1);
  let blocks = 0;
  for (let row = 0; row < values.length; row++) {
    let size = 1;
    for (let a = 0; a < axes.length; a++) size *= axes[a].seats[axes[a].cellOf[members[a][row]]];
    blocks += 1 / size;
  }
  return blocks;
}
