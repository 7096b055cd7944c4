import { combine, type Piece, pieceOf, type Setting } from "../evidence/piece";
import { tryToEliminate } from "../lifted/eliminate";
import { type Atom, multiply, type Parfactor, sizesOf } from "../lifted/parfactor";
import type { Sum } from "../lifted/sum-out";
import { Workspace } from "../lifted/workspace";
import type { Range } from "../model/structure";
import { productOf } from "../tables/indexing";
import { Table } from "../tables/table";

const LARGEST_MESSAGE_SUM = 2 ** 16;
const LARGEST_BOUNDARY = 64;

/**
 * A message sees only a part of the model, so it makes no sum that might be a poor choice for the whole: none that
 * is large, and none that ties further terms of one variable together.
 */
function isSafe({ size, parts, left, summed }: Sum): boolean {
  if (size > LARGEST_MESSAGE_SUM) return false;
  if (parts.some(({ table }) => table.size === size)) return true;
  return new Set([...left, ...summed].map(({ block }) => block.variable)).size === left.length + summed.length;
}

/** With parfactors on the same atoms multiplied, as a message may have one from each cell. */
function merged(parfactors: readonly Parfactor[]): Parfactor[] {
  const alike = new Map<string, Parfactor[]>();
  for (const parfactor of parfactors) {
    const key = parfactor.atoms.map(({ block, logvars }) => `${block.key}:${logvars}`).join();
    alike.getOrInsertComputed(key, () => []).push(parfactor);
  }
  return [...alike.values()].map((same) => {
    const [{ logvars, atoms }] = same;
    return same.length === 1 ? same[0] : { logvars, atoms, table: multiply(same, atoms), power: 1 };
  });
}

/**
 * Where what is stuck touches the rest of the model in only a few ground terms, no later cluster could do better
 * than to eliminate it here. Any histogram is then gone by the end of the message.
 */
function finishStuck({ budget }: Setting, workspace: Workspace, goners: ReadonlySet<Range>): void {
  const isGoner = ({ block }: Atom): boolean => goners.has(block.variable);
  const stuck = [...workspace.parfactors].filter(({ atoms }) => atoms.some(isGoner));
  if (!stuck.some(({ atoms }) => atoms.some((atom) => isGoner(atom) && atom.block.cells.length > 0))) return;
  const staying = stuck.flatMap(({ atoms }) => atoms.filter((atom) => !isGoner(atom)));
  const atoms = [...new Map(staying.map((atom) => [atom.block.key, atom])).values()];
  if (atoms.some(({ logvars }) => logvars.length > 0) || productOf(sizesOf(atoms)) > LARGEST_BOUNDARY) return;
  const table = tryToEliminate(stuck, { budget, keep: atoms.map(({ block }) => block) });
  if (table instanceof Table) workspace.replace(stuck, [{ logvars: [], atoms, table, power: 1 }]);
}

/** Sums out of the pieces what it can of `goners`. What is stuck stays for a later cluster, which fuses the two. */
export function messageOf(setting: Setting, pieces: readonly Piece[], goners: ReadonlySet<Range>): Piece {
  const { layout, parfactors } = combine(setting, pieces);
  const workspace = new Workspace(parfactors, ({ variable }) => goners.has(variable));
  for (let sum = workspace.cheapestSum(); sum; sum = workspace.cheapestSum()) {
    if (isSafe(sum)) workspace.sumOut(sum);
    else workspace.skip(sum);
  }
  finishStuck(setting, workspace, goners);
  return pieceOf(merged(workspace.result()), layout);
}
