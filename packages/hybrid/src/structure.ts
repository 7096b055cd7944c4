import { internals } from "@liftpgm/gmm-approx";
import type { Block } from "./block";
import { Elimination, type Survey, survey } from "./elimination";
import { ancestorsOf, type Network, parentsFirst } from "./network";
import { Parts } from "./parts";
import type { TableFactor } from "./table-factor";

/** What is known of a variable: nothing, its observed value, or the value that an intervention gives it. */
export type Role = "hidden" | "observed" | "set";

/** Terms of a block with no more configurations than this are answered together, whichever of them each one needs. */
const FEW_CONFIGURATIONS = 64;

const KEPT_ELIMINATIONS = 64;

/** Queried variables, and the block that answers them. */
export interface Group {
  readonly block: Block;
  readonly targets: readonly number[];
}

/** How the joint of some discrete variables is found: by the places of its entries in an enumeration, or else by a plan. */
export interface Route {
  readonly elimination: Elimination;
  readonly places: readonly number[] | undefined;
}

/** What follows from which variables are known, whatever their values. Rows with the same missing cells share it. */
export class Structure {
  /** The evidence and its ancestors, parents first. No other variable bears on the likelihood. */
  readonly relevant: ReadonlySet<number>;
  readonly factors: readonly TableFactor[];
  /** Blocks whose configurations can be enumerated, and those that have too many. */
  readonly smallBlocks: readonly Block[];
  readonly largeBlocks: readonly Block[];
  /** Sums out all that bears on the likelihood. */
  readonly elimination: Elimination;
  private readonly routes: WeakMap<readonly number[], Route> = new WeakMap();
  private readonly groupings: Map<string, readonly Group[]> = new Map();
  private readonly eliminations: internals.RecentCache<Elimination> = new internals.RecentCache(KEPT_ELIMINATIONS);
  private readonly surveys: internals.RecentCache<Survey> = new internals.RecentCache(2);

  /** @param mostEnumerated Operations that enumerating one block, or one elimination, may take. */
  constructor(
    readonly network: Network,
    readonly roles: readonly Role[],
    readonly mostEnumerated: number,
    private readonly parts: Parts = new Parts(network),
  ) {
    const observed = [...roles.keys()].filter((variable) => roles[variable] === "observed");
    const relevant = ancestorsOf(network, observed, (variable) => roles[variable] === "set");
    const blocks = this.partition(relevant).map((members) => this.blockOf(members));
    this.relevant = new Set(relevant);
    this.factors = this.factorsOf(relevant);
    this.smallBlocks = blocks.filter((block) => !this.isLarge(block));
    this.largeBlocks = blocks.filter((block) => this.isLarge(block));
    const scopes = [...this.factors.map(({ scope }) => scope), ...this.smallBlocks.map(({ switches }) => switches)];
    this.elimination = new Elimination(network.sizes, scopes, []);
  }

  readonly isHidden = (variable: number): boolean => this.roles[variable] === "hidden";

  isLarge({ configurations, costEach }: Block): boolean {
    return configurations * costEach > this.mostEnumerated;
  }

  blockOf(members: readonly number[]): Block {
    return this.parts.blockOf(members, this.isHidden);
  }

  /** One block that holds all of the groups' variables. */
  merge(groups: readonly Group[]): Block {
    return this.blockOf(
      parentsFirst(
        this.network,
        groups.flatMap(({ block }) => block.members),
      ),
    );
  }

  /**
   * The blocks for unobserved continuous targets. If they are wanted `together`, targets of different groups are
   * independent given the discrete variables. Otherwise a target needn't wait on its neighbours' discrete parents.
   */
  groupsOf(targets: readonly number[], together: boolean): readonly Group[] {
    return this.groupings.getOrInsertComputed(`${together}${targets}`, () => {
      const wanted = new Set(targets);
      const groups = this.partition([...this.relevant, ...this.beyondEvidence(targets)]).flatMap((members) => {
        const own = members.filter((member) => wanted.has(member));
        return own.length > 0 ? { block: this.blockOf(members), targets: own } : [];
      });
      return together ? groups : groups.flatMap((group) => this.split(group));
    });
  }

  /** Sums out all discrete variables but `keep`. `wanted` holds those whose tables must take part. */
  eliminationOf(wanted: readonly number[], keep: readonly number[]): Elimination {
    const beyond = wanted.filter((variable) => !this.relevant.has(variable));
    if (beyond.length + keep.length === 0) return this.elimination;
    return this.eliminations.get(`${beyond};${keep}`, () => {
      const extra = this.factorsOf(this.beyondEvidence(beyond));
      const scopes = [...this.elimination.scopes, ...extra.map(({ scope }) => scope)];
      return new Elimination(this.network.sizes, scopes, extra, keep);
    });
  }

  /** Quickest for a list that it was given before. */
  routeTo(variables: readonly number[]): Route {
    const kept = this.routes.get(variables);
    if (kept) return kept;
    const whole = this.eliminationOf(variables, []);
    const places = whole.enumeration?.placesIn(variables);
    if (!places) return { elimination: this.eliminationOf(variables, variables), places };
    return this.routes.getOrInsertComputed(variables, () => ({ elimination: whole, places }));
  }

  surveyOf(sets: readonly (readonly number[])[]): Survey {
    return this.surveys.get(sets.join(";"), () =>
      survey(this.network.sizes, this.eliminationOf(sets.flat(), []), sets),
    );
  }

  private split(group: Group): readonly Group[] {
    if (group.block.configurations <= FEW_CONFIGURATIONS) return [group];
    const targetsOf = new Map<Block, number[]>();
    for (const target of group.targets)
      targetsOf.getOrInsertComputed(this.groupsOf([target], true)[0].block, () => []).push(target);
    return Array.from(targetsOf, ([block, targets]) => ({ block, targets }));
  }

  private beyondEvidence(seeds: readonly number[]): number[] {
    return ancestorsOf(this.network, seeds, (variable) => this.relevant.has(variable) || !this.isHidden(variable));
  }

  private factorsOf(variables: readonly number[]): TableFactor[] {
    return variables
      .filter((variable) => this.network.nodes[variable].values)
      .map((variable) => this.parts.factorOf(variable, this.isHidden));
  }

  /** Splits the continuous ones of some variables into sets that are joined through unobserved parents. */
  private partition(variables: readonly number[]): number[][] {
    const { nodes } = this.network;
    const continuous = parentsFirst(this.network, variables).filter((variable) => !nodes[variable].values);
    const leaders = [...nodes.keys()];
    const leaderOf = (variable: number): number => {
      let at = variable;
      while (leaders[at] !== at) at = leaders[at] = leaders[leaders[at]];
      return at;
    };
    for (const variable of continuous) {
      for (const parent of nodes[variable].parents.filter(this.isHidden))
        leaders[leaderOf(variable)] = leaderOf(parent);
    }
    const sets = new Map<number, number[]>();
    for (const variable of continuous) sets.getOrInsertComputed(leaderOf(variable), () => []).push(variable);
    return [...sets.values()];
  }
}

export function rolesOf(values: Float64Array, isSet: (variable: number) => boolean): Role[] {
  const roles: Role[] = [];
  for (let i = 0; i < values.length; i++)
    roles.push(Number.isNaN(values[i]) ? "hidden" : isSet(i) ? "set" : "observed");
  return roles;
}

/** A guess at the numbers that a structure holds for each variable. */
const NUMBERS_PER_VARIABLE = 1000;

/** Gives rows their structures. It keeps one for each pattern of missing cells, and starts afresh when out of room. */
export function structuresFor(
  network: Network,
  maxCost: number,
  isSet: (variable: number) => boolean = () => false,
): (values: Float64Array) => Structure {
  const kept = new Map<string, Structure>();
  let parts = new Parts(network);
  let latest: Structure | undefined;
  return (values) => {
    if (latest && hasPattern(values, latest.roles)) return latest;
    let key = "";
    for (let i = 0; i < values.length; i++) if (Number.isNaN(values[i])) key += `${i},`;
    latest = kept.getOrInsertComputed(key, () => {
      if (parts.left <= 0) {
        kept.clear();
        parts = new Parts(network);
      }
      const structure = new Structure(network, rolesOf(values, isSet), maxCost, parts);
      // The first has all the room for its blocks, however large the network.
      if (kept.size > 0) parts.left -= NUMBERS_PER_VARIABLE * values.length;
      return structure;
    });
    return latest;
  };
}

function hasPattern(values: Float64Array, roles: readonly Role[]): boolean {
  for (let i = 0; i < values.length; i++) if (Number.isNaN(values[i]) !== (roles[i] === "hidden")) return false;
  return true;
}
