import type { Random } from "@liftpgm/core";
import type { Partition } from "../evidence/partitions";
import { combine, type Piece, partitionsOf, type Setting } from "../evidence/piece";
import { eliminate } from "../lifted/eliminate";
import { atomOf, type Block, type Cell, CONSTANT, onBlock, type Parfactor } from "../lifted/parfactor";
import { singleOf, split, withRest } from "../lifted/split";
import { once } from "../memo";
import type { Variable } from "../model/structure";
import { type CountMoments, countMoments, drawValues, expectedCounts, normalised } from "../tables/passes";
import { probe, type Table } from "../tables/table";
import { type GroundTerm, personsOf } from "./terms";

/** The last table of a plan, and how to read the answer once that was evaluated. */
export interface Question<T> {
  readonly root: Table;
  read(): T;
}

/** Plans to eliminate everything, with a probe on each of the blocks. */
export function withProbes(
  { budget }: Setting,
  parfactors: readonly Parfactor[],
  blocks: readonly Block[],
  maximise = false,
): { readonly root: Table; readonly probes: readonly Table[] } {
  const probes = blocks.map(({ variable }) => probe(variable.size));
  const marks = blocks.map((block, b) => onBlock(block, probes[b]));
  return { root: eliminate([...parfactors, ...marks], { budget, maximise }), probes };
}

/** The variables' blocks with at most one logical variable. Probes on others would keep cells from being pooled. */
function simpleBlocksOf(parfactors: readonly Parfactor[], isAsked: (variable: Variable) => boolean): Block[] {
  const blocks = new Map<string, Block>();
  for (const { atoms } of parfactors) {
    for (const { block } of atoms)
      if (block.logvars.length <= 1 && isAsked(block.variable as Variable)) blocks.set(block.key, block);
  }
  return [...blocks.values()];
}

/** The distribution of any one term of each of the variables' simple blocks, by key, from one elimination. */
export function askMarginals(
  setting: Setting,
  parfactors: readonly Parfactor[],
  isAsked: (variable: Variable) => boolean,
): Question<Map<string, Float64Array>> {
  const blocks = simpleBlocksOf(parfactors, isAsked);
  const { root, probes } = withProbes(setting, parfactors, blocks);
  const read = once(() => {
    const counts = expectedCounts(root);
    return new Map(blocks.map(({ key }, b) => [key, normalised(counts.get(probes[b]) as Float64Array)]));
  });
  return { root, read };
}

/** How many terms of a variable with one argument have the value. */
export function askCount(
  setting: Setting,
  parfactors: readonly Parfactor[],
  variable: Variable,
  value: number,
): Question<CountMoments> {
  const blocks = simpleBlocksOf(parfactors, (other) => other === variable);
  const { root } = withProbes(setting, parfactors, blocks);
  let seen = 0;
  let untouched = -blocks.reduce((terms, { cells }) => terms + cells[0].size, 0);
  for (const { cells } of setting.partitioner.layout(partitionsOf(setting, variable)).values()) {
    for (const { member, size } of cells) {
      const fixed = setting.facts.valueOf(variable, [member]);
      if (fixed === value) seen += size;
      else if (Number.isNaN(fixed)) untouched += size;
    }
  }
  const share = 1 / variable.size;
  const read = (): CountMoments => {
    const { mean, variance } = countMoments(root, value);
    return { mean: seen + untouched * share + mean, variance: untouched * share * (1 - share) + variance };
  };
  return { root, read };
}

/** Splits the terms' members off their cells, which gives each term a block of its own. Equal terms get one object. */
function singleOut(
  setting: Setting,
  pieces: readonly Piece[],
  terms: readonly GroundTerm[],
  needsConstants: (term: GroundTerm) => boolean,
): { readonly parfactors: readonly Parfactor[]; readonly blocks: readonly Block[] } {
  const variables = new Set(terms.map(({ variable }) => variable));
  const { layout, parfactors } = combine(
    setting,
    pieces,
    [...variables].flatMap((variable) => partitionsOf(setting, variable)),
  );
  const { population } = setting.facts;
  const constants = new Set(terms.filter(needsConstants).flatMap((term) => personsOf(population, term)));
  const singles = new Map<Cell, Map<string, Cell>>();
  const distinct = new Map<string, Block>();
  const blocks = terms.map((term) => {
    const cells = personsOf(population, term).map((person, a): Cell => {
      const cell = (layout.get(term.variable.domains[a]) as Partition).cellOf(term.members[a]);
      if (cell.isConstant) return cell;
      return singles
        .getOrInsertComputed(cell, () => new Map())
        .getOrInsertComputed(person, () => singleOf(cell, constants.has(person)));
    });
    const { block } = atomOf(
      term.variable,
      cells,
      cells.map(({ isConstant }) => (isConstant ? CONSTANT : 0)),
    );
    return distinct.getOrInsertComputed(block.key, () => block);
  });
  const division = new Map([...singles].map(([cell, own]) => [cell, withRest(cell, [...own.values()])]));
  return { parfactors: split(parfactors, division, setting.budget), blocks };
}

/** A distribution over some axes, the last one fastest, and the axis of each term. */
export interface JointTable {
  readonly probabilities: Float64Array;
  readonly sizes: readonly number[];
  readonly axes: readonly number[];
}

/** The terms must be free. */
export function askJoint(
  setting: Setting,
  pieces: readonly Piece[],
  terms: readonly GroundTerm[],
): Question<JointTable> {
  const { parfactors, blocks } = singleOut(setting, pieces, terms, () => true);
  const keep = [...new Set(blocks)];
  const root = eliminate(parfactors, { budget: setting.budget, keep });
  const read = once(() => ({
    probabilities: normalised(root.weights.slice()),
    sizes: keep.map(({ variable }) => variable.size),
    axes: blocks.map((block) => keep.indexOf(block)),
  }));
  return { root, read };
}

/** Joint draws of free terms. Members that stand in no relation stay lifted, so that they can be counted with the rest. */
export function askDraws(
  setting: Setting,
  pieces: readonly Piece[],
  terms: readonly GroundTerm[],
  count: number,
  random: Random,
): Question<Int32Array[]> {
  const { parfactors, blocks } = singleOut(setting, pieces, terms, ({ members }) => members.length > 1);
  const distinct = [...new Set(blocks)];
  const { root, probes } = withProbes(setting, parfactors, distinct);
  const read = (): Int32Array[] => {
    const drawn = drawValues(root, count, random);
    const byBlock = new Map(distinct.map((block, b) => [block, drawn.get(probes[b]) as Int32Array]));
    return blocks.map((block) => byBlock.get(block) as Int32Array);
  };
  return { root, read };
}
