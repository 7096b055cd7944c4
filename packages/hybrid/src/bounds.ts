import { LOG_TWO_PI, QueryError } from "@liftpgm/core";
import type { EliminationPlan } from "@liftpgm/switched-ljt";
import type { Block } from "./block";
import { checkElimination, namesOf, tooManyConfigurations } from "./cost";
import { Elimination } from "./elimination";
import type { EvidenceTables } from "./evidence-tables";
import { ancestorsOf, assignConfiguration, configurationOf, countConfigurations, parentsFirst } from "./network";
import type { Structure } from "./structure";

/** What handling one table takes beside its arithmetic, counted as operations. */
const OVERHEAD_PER_TABLE = 1000;

/** An observed member of a large block. */
interface Observation {
  readonly variable: number;
  /** The member and its unobserved continuous ancestors. */
  readonly members: readonly number[];
  /** The depth at which all their discrete parents have values. */
  readonly settledAt: number;
  /** The log of the most that its density can be given any other observations, as a factor on its own switches. */
  readonly scope: readonly number[];
  readonly ceilings: Float64Array;
}

interface Level {
  readonly plan: EliminationPlan;
  readonly ceilings: readonly Float64Array[];
  readonly settled: Block;
}

/**
 * Upper bounds on the weight of partial configurations. All tables and small blocks are summed exactly. Observations
 * of large blocks count by their exact joint density once they are settled, and until then by their ceilings.
 */
export class Bounds {
  /** The variables in the order in which they get values, which settles observations early. */
  readonly order: readonly number[];
  /** Operations so far. */
  spent: number = 0;
  private readonly observations: readonly Observation[];
  private readonly scopes: readonly (readonly number[])[];
  private readonly tables: readonly ArrayLike<number>[];
  private readonly levels: Level[] = [];

  constructor(
    private readonly evidence: EvidenceTables,
    wanted: readonly number[],
  ) {
    const { structure, maxCost } = evidence;
    const { network, isHidden, largeBlocks } = structure;
    const hopeless = largeBlocks.find(({ costEach, switches }) => costEach > maxCost || switches.length === 0);
    if (hopeless) throw tooManyConfigurations(structure, hopeless, maxCost);
    if (evidence.hasConstraints) throw noBound("a variable whose variance is 0 in some of its cases");
    const order: number[] = [];
    const depths = new Map<number, number>();
    const depthOf = (variable: number): number => {
      if (!depths.has(variable)) depths.set(variable, order.push(variable));
      return depths.get(variable) ?? 0;
    };
    this.observations = largeBlocks.flatMap((block) => {
      const noise = privateNoise(structure, block);
      return block.observed.map((variable) => {
        const isBeyond = (other: number): boolean =>
          other !== variable && (!isHidden(other) || !!network.nodes[other].values);
        const members = ancestorsOf(network, [variable], isBeyond);
        const switches = members.flatMap((member) => network.nodes[member].given).filter(isHidden);
        const settledAt = switches.reduce((deepest, own) => Math.max(deepest, depthOf(own)), 0);
        return { variable, members, settledAt, ...ceilingsOf(evidence, variable, noise(variable)) };
      });
    });
    parentsFirst(network, wanted).forEach(depthOf);
    const elimination = structure.eliminationOf(order, []);
    this.order = order;
    this.scopes = elimination.scopes;
    this.tables = evidence.tablesOf(elimination);
  }

  /** The log bound for each value of the variable at `depth`, where `values` holds the earlier ones. It is scratch. */
  ofChildren(depth: number, values: Float64Array): Float64Array {
    const { sizes } = this.evidence.structure.network;
    this.levels[depth] ??= this.levelAt(depth);
    const { plan, ceilings, settled } = this.levels[depth];
    const chosen = this.order
      .slice(0, depth)
      .map((variable) => new Array<number>(sizes[variable]).fill(-Infinity).with(values[variable], 0));
    const tables = [...this.tables, ...ceilings, ...chosen];
    this.spent += plan.cost + OVERHEAD_PER_TABLE * tables.length;
    return plan.run(tables).map((bound, value) => {
      if (bound === -Infinity || settled.members.length === 0) return bound;
      values[this.order[depth]] = value;
      this.spent += settled.costEach;
      return bound + settled.weigh(values);
    });
  }

  private levelAt(depth: number): Level {
    const { structure, maxCost } = this.evidence;
    const open = this.observations.filter(({ settledAt }) => settledAt > depth + 1);
    const members = this.observations.flatMap((own) => (own.settledAt > depth + 1 ? [] : own.members));
    const scopes = [
      ...this.scopes,
      ...open.map(({ scope }) => scope),
      ...this.order.slice(0, depth).map((variable) => [variable]),
    ];
    const elimination = new Elimination(structure.network.sizes, scopes, [], [this.order[depth]]);
    checkElimination(elimination, maxCost);
    const settled = structure.blockOf(parentsFirst(structure.network, members));
    return { plan: elimination.plan, ceilings: open.map((own) => own.ceilings), settled };
  }
}

/**
 * For each case of a member, the variance that no other member shares: its own noise, and the least of that of
 * unobserved parents with no other child. No evidence elsewhere in the block can reduce it.
 */
function privateNoise({ network, isHidden }: Structure, { members }: Block): (variable: number) => number[] {
  const children = new Map<number, number>();
  for (const parent of members.flatMap((member) => network.nodes[member].parents)) {
    children.set(parent, (children.get(parent) ?? 0) + 1);
  }
  const least = new Map<number, number>();
  const noiseOf = (variable: number): number[] =>
    network.nodes[variable].cases.map(({ variance, parents }) =>
      parents.reduce((sum, [parent, weight]) => sum + weight ** 2 * (least.get(parent) ?? 0), variance),
    );
  for (const member of members.filter((own) => isHidden(own) && children.get(own) === 1)) {
    least.set(
      member,
      noiseOf(member).reduce((a, b) => Math.min(a, b)),
    );
  }
  return noiseOf;
}

/** A Gaussian density is at most 1/√(2π·variance). */
function ceilingsOf(
  { structure, values }: EvidenceTables,
  variable: number,
  noise: readonly number[],
): Pick<Observation, "scope" | "ceilings"> {
  const { nodes, sizes } = structure.network;
  const scope = nodes[variable].given.filter(structure.isHidden);
  const scratch = values.slice();
  const ceilings = new Float64Array(countConfigurations(sizes, scope)).map((_, index) => {
    assignConfiguration(sizes, scope, index, scratch);
    return -(LOG_TWO_PI + Math.log(noise[configurationOf(sizes, nodes[variable].given, scratch)])) / 2;
  });
  if (ceilings.includes(Infinity)) throw noBound(`${namesOf(structure, [variable])}, which has no noise of its own`);
  return { scope, ceilings };
}

function noBound(what: string): QueryError {
  return new QueryError(
    `there are too many configurations to enumerate, and the search can't bound the density of ${what}`,
  );
}
