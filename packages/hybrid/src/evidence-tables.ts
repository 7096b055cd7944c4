import { ImpossibleEvidenceError, type Place, type Random } from "@liftpgm/core";
import { CERTAIN, type Configurations, fromTable } from "./configurations";
import { checkElimination, isAffordable, namesOf } from "./cost";
import type { Elimination } from "./elimination";
import { type Normalised, normalise, sumByPlace } from "./enumeration";
import { assignConfiguration, countConfigurations } from "./network";
import type { Structure } from "./structure";

/** Outweighs the rounding of a sum, with room to spare. */
const NEGLIGIBLE = 50;
/** One pass for all pays from this many sets on, and for sets of up to this many configurations. */
const FEWEST_SURVEYED = 8;
const LARGEST_SURVEYED = 256;

/** The evidence as factors on the unobserved discrete variables, and exact sums over them. Large blocks are left out. */
export class EvidenceTables {
  readonly logLikelihood: number;
  /** Whether configurations differ in how many observed values they determine. */
  readonly hasConstraints: boolean;
  /** The known values, and room to assign the unobserved variables. */
  readonly scratch: Float64Array;
  private readonly tables: ArrayLike<number>[];
  /** The latest enumeration's result, and the distributions that plans gave. */
  private latest: { readonly elimination: Elimination; readonly weights: ArrayLike<number> } | undefined;
  private distributions: Map<string, ArrayLike<number>> | undefined;

  /** @throws {@link ImpossibleEvidenceError} */
  constructor(
    readonly structure: Structure,
    readonly values: Float64Array,
    readonly maxCost: number,
    place?: Place,
  ) {
    const { elimination, factors, smallBlocks, network } = structure;
    if (!elimination.enumeration) checkElimination(elimination, maxCost);
    const scratch = values.slice();
    const tables: ArrayLike<number>[] = [];
    const constraints: number[] = [];
    this.scratch = scratch;
    this.tables = tables;
    this.hasConstraints = false;
    for (const factor of factors) tables.push(factor.logTable(values));
    for (const block of smallBlocks) {
      const logs = new Array<number>(block.configurations);
      const first = constraints.length;
      for (let index = 0; index < logs.length; index++) {
        assignConfiguration(network.sizes, block.switches, index, scratch);
        logs[index] = block.weigh(scratch);
        constraints.push(block.constraints);
        this.hasConstraints ||= block.constraints !== constraints[first];
      }
      tables.push(logs);
    }
    this.logLikelihood = this.logTotal();
    if (!(this.logLikelihood > -Infinity)) throw this.impossible(elimination, place);
    if (this.hasConstraints) this.logLikelihood = this.favourConstraints(constraints);
  }

  /**
   * A point mass outweighs any density, so each constraint that is met earns more than all else can make up.
   * Returns the log-likelihood of the configurations that meet the most.
   * @param constraints For each configuration of each block.
   */
  private favourConstraints(constraints: readonly number[]): number {
    const { tables } = this;
    const bonus = 2 * (tables.reduce((sum, table) => sum + spanOf(table), 0) + NEGLIGIBLE);
    for (let t = this.structure.factors.length, at = 0; t < tables.length; t++) {
      tables[t] = Array.from(tables[t], (log) => log + bonus * constraints[at++]);
    }
    const total = this.logTotal();
    return total - bonus * Math.round((total - this.logLikelihood) / bonus);
  }

  private logTotal(): number {
    const { elimination } = this.structure;
    return this.enumerate(elimination)?.logTotal ?? elimination.plan.run(this.tables)[0];
  }

  private enumerate(elimination: Elimination): Normalised | undefined {
    const result = elimination.enumeration?.run(this.tablesOf(elimination));
    this.latest = result && { elimination, weights: result.weights };
    return result;
  }

  /** The log tables of an elimination's scopes. */
  tablesOf({ extra }: Elimination): readonly ArrayLike<number>[] {
    return extra.length === 0 ? this.tables : [...this.tables, ...extra.map((factor) => factor.logTable(this.values))];
  }

  /** The joint posterior of unobserved discrete variables, the last one fastest. */
  distribution(variables: readonly number[]): ArrayLike<number> {
    const foreseen = this.distributions?.get(variables.join());
    if (foreseen) return foreseen;
    const { elimination, places } = this.structure.routeTo(variables);
    const whole = places && (this.latest?.elimination === elimination ? this.latest : this.enumerate(elimination));
    if (whole) return sumByPlace(whole.weights, places);
    checkElimination(elimination, this.maxCost);
    return this.keep(variables, normalise(elimination.plan.run(this.tablesOf(elimination))).weights);
  }

  private keep(variables: readonly number[], distribution: ArrayLike<number>): ArrayLike<number> {
    this.distributions ??= new Map();
    this.distributions.set(variables.join(), distribution);
    return distribution;
  }

  configurations(variables: readonly number[]): Configurations {
    if (variables.length === 0) return CERTAIN;
    return fromTable(this.structure.network.sizes, variables, this.distribution(variables));
  }

  /** Finds the distributions of many small sets of variables in one pass, where that is cheaper than one each. */
  foresee(sets: readonly (readonly number[])[]): void {
    const { structure, distributions } = this;
    if (sets.length < FEWEST_SURVEYED || sets.every((set) => structure.routeTo(set).places)) return;
    const open = sets.filter(
      (set) =>
        set.length > 0 &&
        countConfigurations(structure.network.sizes, set) <= LARGEST_SURVEYED &&
        !distributions?.has(set.join()),
    );
    if (open.length < FEWEST_SURVEYED) return;
    const { elimination, links, standIns } = structure.surveyOf(open);
    if (!isAffordable(elimination, this.maxCost / 3)) return;
    const { marginals } = elimination.plan.marginals([...this.tablesOf(elimination), ...links]);
    for (const [i, set] of open.entries()) this.keep(set, marginals[standIns[i]]);
  }

  /** Joint draws, as configurations of equal weight. */
  draw(variables: readonly number[], count: number, random: Random): Configurations {
    const elimination = this.structure.eliminationOf(variables, []);
    checkElimination(elimination, this.maxCost);
    const drawn = elimination.plan.draw(this.tablesOf(elimination), count, random);
    return {
      weights: new Array<number>(count).fill(1 / count),
      assign(c, values) {
        for (const variable of variables) values[variable] = drawn[variable][c];
      },
    };
  }

  /** Names the first factor that leaves no configuration possible. */
  private impossible({ plan }: Elimination, place: Place | undefined): ImpossibleEvidenceError {
    const { structure, values, tables } = this;
    const neutral = tables.map(({ length }) => new Float64Array(length));
    const first = tables.findIndex(
      (_, i) => !(plan.run([...tables.slice(0, i + 1), ...neutral.slice(i + 1)])[0] > -Infinity),
    );
    if (first < structure.factors.length) {
      const { variable } = structure.factors[first];
      const { name, values: labels } = structure.network.nodes[variable];
      const reason = `the evidence is impossible: ${name} = ${labels?.[values[variable]]} has probability 0 given the rest`;
      return new ImpossibleEvidenceError(reason, place);
    }
    const names = namesOf(structure, structure.smallBlocks[first - structure.factors.length].observed);
    const reason = `the evidence on ${names} is impossible: it contradicts a relation without noise, or is too far out`;
    return new ImpossibleEvidenceError(reason, place);
  }
}

/** How much a table can change the log of a sum: from its least possible entry to all of its entries at their most. */
function spanOf(table: ArrayLike<number>): number {
  let [least, most] = [Infinity, -Infinity];
  for (let i = 0; i < table.length; i++) {
    if (table[i] > -Infinity) least = Math.min(least, table[i]);
    most = Math.max(most, table[i]);
  }
  return most - least + Math.log(table.length);
}
