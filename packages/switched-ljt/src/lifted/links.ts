import { costOf } from "../budget";
import { isVariable } from "../model/structure";
import { evaluate, pendingSteps } from "../tables/evaluate";
import type { Table } from "../tables/table";
import type { Unit } from "./census";
import { type Atom, type Block, multiply, type Parfactor, type Part, renamed } from "./parfactor";

/** All that ties a member of a unit to a member of `partner`, or without one, to the context alone. */
export interface Link {
  readonly partner?: Unit;
  /** The partner's atoms, on logical variable 1, and then the ground ones. */
  readonly rest: readonly Atom[];
  /** Names the ground atoms. */
  readonly context: string;
  /** A row over `rest` for each type. Within one unit it holds both orders of the two members. */
  readonly table: Table;
}

/** A unit's parfactors, as those that may be compared with another unit's and those that only weigh its own types. */
export interface Profile {
  readonly unit: Unit;
  readonly links: Map<string, Link>;
  readonly weights: readonly Parfactor[];
}

/** Profiles are evaluated while planning, so they have to be small. */
const MOST_TYPES = 64;
const MOST_COST = 2 ** 22;

export const linkKey = (partner: Unit | undefined, context: string): string => `${partner?.id ?? ""}|${context}`;

export const atomsOn = (blocks: readonly Block[], logvar: number): Atom[] =>
  blocks.map((block) => ({ block, logvars: [logvar] }));

export const groundAtoms = (atoms: readonly Atom[]): Atom[] => atoms.filter(({ logvars }) => logvars.length === 0);

/**
 * Whether a parfactor with one logical variable belongs to the unit's own weights. One that ties it to named members
 * or to a histogram is better kept as a link, since there may be many. A probed one can't be: answers are read
 * through it.
 */
function isOwnWeight({ logvars, atoms, table }: Parfactor): boolean {
  const isGlobal = ({ block }: Atom): boolean => block.cells.length === 0 && isVariable(block.variable);
  return logvars.length === 1 && (table.probed || groundAtoms(atoms).every(isGlobal));
}

/** Undefined if the unit's links can't be compared. */
export function profileOf(unit: Unit, unitOf: ReadonlyMap<string, Unit>, maximise: boolean): Profile | undefined {
  if (unit.types > MOST_TYPES) return undefined;
  const bundles = new Map<string, Omit<Link, "table"> & { readonly parts: Part[] }>();
  for (const parfactor of unit.parfactors.filter((candidate) => !isOwnWeight(candidate))) {
    const { logvars, atoms, table, power } = parfactor;
    if (logvars.length > 2 || table.probed) return undefined;
    const own = logvars.indexOf(unit.cell);
    const theirs = atoms.find((atom) => atom.logvars.includes(1 - own));
    const partner = theirs && unitOf.get(theirs.block.key);
    if (theirs && !(partner && partner.types <= MOST_TYPES)) return undefined;
    const ground = groundAtoms(atoms).sort((a, b) => (a.block.key < b.block.key ? -1 : 1));
    const context = ground.map(({ block }) => block.key).join();
    const rest = [...atomsOn(partner?.blocks ?? [], 1), ...ground];
    const { parts } = bundles.getOrInsertComputed(linkKey(partner, context), () => ({
      partner,
      rest,
      context,
      parts: [],
    }));
    for (const first of partner === unit ? [0, 1] : [own]) {
      parts.push({ atoms: renamed(atoms, (logvar) => (logvar === first ? 0 : 1)), table, power });
    }
  }
  const links = new Map<string, Link>();
  for (const [key, { partner, rest, context, parts }] of bundles) {
    links.set(key, { partner, rest, context, table: multiply(parts, [...atomsOn(unit.blocks, 0), ...rest]) });
  }
  const steps = pendingSteps([...links.values()].map(({ table }) => table));
  if (costOf(steps) > MOST_COST) return undefined;
  evaluate(steps, maximise);
  return { unit, links, weights: unit.parfactors.filter(isOwnWeight) };
}
