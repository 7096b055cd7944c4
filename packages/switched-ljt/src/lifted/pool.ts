import { indexMap, productOf } from "../tables/indexing";
import { givenTable, type Table } from "../tables/table";
import { add, times, type Wide, ZERO } from "../tables/wide";
import { type Census, plainCensus, type Unit } from "./census";
import { atomsOn, groundAtoms, type Link, linkKey, type Profile, profileOf } from "./links";
import {
  type Atom,
  atomOf,
  type Block,
  multiply,
  newCell,
  type Parfactor,
  sizesOf,
  timesGroundings,
} from "./parfactor";

/*
 * Two savings for counting. Types that every link treats alike are one class, and units whose types fall into the
 * same classes share one histogram over those. Without the second, each group that evidence makes would multiply
 * the number of histograms.
 */

/** Equal tables may have been summed in different orders. */
const ROUNDING = 1e-14;
const LARGEST_CONTEXT = 1024;

const isClose = (a: number, b: number): boolean =>
  a === b || Math.abs(a - b) <= ROUNDING * (1 + Math.min(Math.abs(a), Math.abs(b)));

function rowOf({ table }: Link, { types }: Unit, type: number): Float64Array {
  const length = table.size / types;
  return table.logs.subarray(type * length, (type + 1) * length);
}

/** Whether every link treats `type` of `other` as it does `seedType` of the seed. */
function areAlike(seed: Profile, seedType: number, other: Profile, type: number): boolean {
  let compared = 0;
  for (const [key, link] of seed.links) {
    const counterpart = other.links.get(key);
    // A cell of one has no pairs within it.
    if (!counterpart && link.partner === other.unit && other.unit.cell.size === 1) continue;
    if (!counterpart) return false;
    const row = rowOf(counterpart, other.unit, type);
    if (!rowOf(link, seed.unit, seedType).every((value, i) => isClose(value, row[i]))) return false;
    compared++;
  }
  return compared === other.links.size;
}

/** A seed of one member has no link to itself, which a pool needs. Any symmetric one will do, as all are checked against it. */
function withInnerLinks(seed: Profile): Profile {
  const { unit } = seed;
  if (unit.cell.size > 1) return seed;
  const links = new Map(seed.links);
  for (const link of seed.links.values()) {
    if (link.partner?.cell.domain !== unit.cell.domain || link.partner.types !== unit.types) continue;
    const { types } = unit;
    const contexts = link.table.size / types ** 2;
    const mirror = indexMap([types, types, contexts], [contexts, types * contexts, 1]);
    const isSymmetric = link.table.logs.every((value, i, values) => isClose(value, values[mirror[i]]));
    if (isSymmetric) links.set(linkKey(unit, link.context), { ...link, partner: unit });
  }
  return { ...seed, links };
}

interface Pool {
  readonly seed: Profile;
  /** A type of the seed for each class. */
  readonly classes: readonly number[];
  /** The class of each type of each unit in the pool. */
  readonly members: ReadonlyMap<Profile, readonly number[]>;
}

function poolAround(first: Profile, candidates: Iterable<Profile>): Pool {
  const seed = withInnerLinks(first);
  const classes: number[] = [];
  for (let type = 0; type < seed.unit.types; type++) {
    if (!classes.some((known) => areAlike(seed, known, seed, type))) classes.push(type);
  }
  const members = new Map<Profile, number[]>();
  for (const profile of candidates) {
    if (profile.unit.cell.domain !== seed.unit.cell.domain) continue;
    const classOf = Array.from({ length: profile.unit.types }, (_, type) =>
      classes.findIndex((known) => areAlike(seed, known, profile, type)),
    );
    if (!classOf.includes(-1)) members.set(profile, classOf);
  }
  return { seed, classes, members };
}

/** The seed's link as one on the pool's classes. */
function pooledLink(link: Link, { seed, classes }: Pool, block: Block): Parfactor {
  const { unit } = seed;
  const isInner = link.partner === unit;
  const contexts = link.table.size / unit.types ** 2;
  const values = classes.flatMap((type) => {
    const row = [...rowOf(link, unit, type)];
    return isInner ? classes.flatMap((other) => row.slice(other * contexts, (other + 1) * contexts)) : row;
  });
  const partner = isInner ? block.logvars[0] : link.partner?.cell;
  return {
    logvars: partner ? [block.logvars[0], partner] : block.logvars,
    atoms: [...atomsOn([block], 0), ...(isInner ? [...atomsOn([block], 1), ...groundAtoms(link.rest)] : link.rest)],
    table: givenTable(Float64Array.from(values), ZERO, link.table.origin),
    power: isInner ? 0.5 : 1,
  };
}

/** A unit's own weights, over the context and then the classes. */
function classWeights(
  { unit, weights }: Profile,
  classOf: readonly number[],
  classes: number,
  context: readonly Atom[],
): Table {
  const ofClass = atomOf({ key: "class", size: classes });
  const ofType = atomsOn(unit.blocks, 0);
  const belongs = new Float64Array(classes * unit.types).fill(-Infinity);
  classOf.forEach((own, type) => {
    belongs[own * unit.types + type] = 0;
  });
  const indicator = { atoms: [ofClass, ...ofType], table: givenTable(belongs), power: 1 };
  return multiply([...weights, indicator], [...context, ofClass, ...ofType], ofType.length);
}

/** The links' offsets, which their values leave out. A link within the pool is seen from both of its ends. */
function scaleOf(profiles: readonly Profile[], pooled: ReadonlySet<Unit | undefined>): Wide {
  let scale = ZERO;
  for (const { unit, links } of profiles) {
    for (const { partner, table } of links.values()) {
      const total = timesGroundings(table.offset, partner ? [unit.cell, partner.cell] : [unit.cell]);
      scale = add(scale, times(total, pooled.has(partner) ? 0.5 : 1));
    }
  }
  return scale;
}

/** Undefined if the pool saves nothing. */
function pooledCensus(pool: Pool): Census | undefined {
  const { seed, classes, members } = pool;
  if (members.size === 1 && classes.length === seed.unit.types) return undefined;
  const profiles = [...members.keys()];
  const atoms = profiles.flatMap(({ weights }) => weights.flatMap((parfactor) => groundAtoms(parfactor.atoms)));
  const context = [...new Map(atoms.map((atom) => [atom.block.key, atom])).values()];
  if (productOf(sizesOf(context)) > LARGEST_CONTEXT) return undefined;
  const units = profiles.map(({ unit }) => unit);
  const pooled = new Set<Unit | undefined>(units);
  const size = units.reduce((sum, unit) => sum + unit.cell.size, 0);
  const cell = newCell(seed.unit.cell.domain, size, false, seed.unit.cell.member);
  const { block } = atomOf({ key: "class", size: classes.length }, [cell], [0]);
  const links = [...seed.links.values()].filter(({ partner }) => partner === seed.unit || !pooled.has(partner));
  return {
    units,
    cell,
    blocks: [block],
    types: classes.length,
    links: links.map((link) => pooledLink(link, pool, block)),
    shares: [...members].map(([profile, classOf]) => ({
      members: profile.unit.cell.size,
      weights: classWeights(profile, classOf, classes.length, context),
    })),
    context,
    scale: scaleOf(profiles, pooled),
  };
}

/** The counts that could be made next. Each unit is in one. */
export function censusesOf(units: readonly Unit[], maximise: boolean): Census[] {
  const unitOf = new Map(units.flatMap((unit) => unit.blocks.map(({ key }) => [key, unit] as const)));
  const censuses: Census[] = [];
  const open = new Set<Profile>();
  for (const unit of units.toSorted((a, b) => b.types - a.types || b.cell.size - a.cell.size)) {
    const profile = profileOf(unit, unitOf, maximise);
    if (profile) open.add(profile);
    else censuses.push(plainCensus(unit));
  }
  for (const seed of open) {
    const pool = poolAround(seed, open);
    const pooled = pooledCensus(pool);
    for (const profile of pool.members.keys()) {
      open.delete(profile);
      if (!pooled) censuses.push(plainCensus(profile.unit));
    }
    if (pooled) censuses.push(pooled);
  }
  return censuses;
}
