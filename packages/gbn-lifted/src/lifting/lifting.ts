import type { Population } from "@liftpgm/core";
import type { Axes } from "../evidence/axes";
import type { KnownTerms } from "../evidence/known";
import type { Network } from "../model/network";
import { areWhole, type Blocks, blocksOf } from "./blocks";
import { cellsOf, labelsOf, type Partition, sharedCells, singleCells } from "./cells";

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

/** The ways to cut the domains into cells, the cheapest by estimate first. */
export function* liftings(
  network: Network,
  population: Population,
  members: Axes,
  known: KnownTerms[],
): Generator<Lifting> {
  const lift = (isShared: boolean): Lifting => {
    const cells = (isShared ? sharedCells : singleCells)(network, population, members, known);
    const blocks = network.variables.map(({ index, domains }) => blocksOf(known[index], cellsOf(cells, domains)));
    return { network, population, members, cells, blocks, isShared };
  };
  const shared = lift(true);
  const isExact = network.variables.every((variable) => {
    const blocks = shared.blocks[variable.index];
    return areWhole(blocks, cellsOf(shared.cells, variable.domains), labelsOf(network, variable, blocks.terms));
  });
  const terms = known.reduce((sum, { values }) => sum + values.length, 0);
  const pays = estimatedNodes(shared) <= terms / 2 + NEGLIGIBLE_NODES;
  if (isExact && pays) yield shared;
  yield lift(false);
  if (isExact && !pays) yield shared;
}

/** The known blocks, and the strata as so many more. */
function estimatedNodes({ network, cells, blocks }: Lifting): number {
  let nodes = 0;
  const strata = new Map<string, number>();
  for (const { index, domains } of network.variables) {
    const { count } = blocks[index].cells;
    const choices = cellsOf(cells, domains).map(({ sizes }) => sizes.reduce((sum, size) => sum + Number(size > 1), 1));
    const product = choices.reduce((a, b) => a * b, 1);
    const key = domains.toSorted().join();
    strata.set(key, Math.max(strata.get(key) ?? 0, Math.min(product, count * 2 ** domains.length)));
    nodes += count;
  }
  return nodes + NODES_PER_STRATUM * [...strata.values()].reduce((a, b) => a + b, 0);
}
