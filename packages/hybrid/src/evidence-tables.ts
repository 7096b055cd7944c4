import { ImpossibleEvidenceError, logSumExp, type Place, type Random } from "@liftpgm/core";
import { CERTAIN, type Configurations, fromTable } from "./configurations";
import { checkElimination, isAffordable, namesOf } from "./cost";
import { assignConfiguration, countConfigurations } from "./network";
import { remember } from "./remember";
import type { Elimination, Structure } from "./structure";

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
  private readonly tables: readonly ArrayLike<number>[];
  private readonly distributions: Map<string, Float64Array> = new Map();

  /** @throws {@link ImpossibleEvidenceError} */
  constructor(
    readonly structure: Structure,
    readonly values: Float64Array,
    readonly maxCost: number,
    place?: Place,
  ) {
    const elimination = this.checked([], []);
    const scratch = values.slice();
    this.scratch = scratch;
    const own = structure.factors.map((factor) => factor.logTable(values));
    const constraints: number[][] = [];
    const densities = structure.smallBlocks.map((block, b) => {
      const logs: number[] = [];
      constraints[b] = [];
      for (let index = 0; index < block.configurations; index++) {
        assignConfiguration(structure.network.sizes, block.switches, index, scratch);
        const weighed = block.weigh(scratch);
        logs.push(weighed.logDensity);
        constraints[b].push(weighed.constraints);
      }
      return logs;
    });
    this.hasConstraints = constraints.some((counts) => counts.some((count) => count !== counts[0]));
    this.tables = [...own, ...densities];
    this.logLikelihood = elimination.plan.run(this.tables)[0];
    if (!(this.logLikelihood > -Infinity)) throw this.impossible(elimination, place);
    if (!this.hasConstraints) return;

    // A point mass outweighs any density, so each constraint that is met earns more than all else can make up.
    const bonus = 2 * (this.tables.reduce((sum, table) => sum + spanOf(table), 0) + NEGLIGIBLE);
    const raised = densities.map((logs, b) => logs.map((log, index) => log + bonus * constraints[b][index]));
    this.tables = [...own, ...raised];
    const [total] = elimination.plan.run(this.tables);
    this.logLikelihood = total - bonus * Math.round((total - this.logLikelihood) / bonus);
  }

  /** The log tables of an elimination's scopes. */
  tablesOf({ extra }: Elimination): readonly ArrayLike<number>[] {
    return extra.length === 0 ? this.tables : [...this.tables, ...extra.map((factor) => factor.logTable(this.values))];
  }

  /** The joint posterior of unobserved discrete variables, the last one fastest. */
  distribution(variables: readonly number[]): Float64Array {
    return remember(this.distributions, variables.join(), () => {
      const elimination = this.checked(variables, variables);
      const table = elimination.plan.run(this.tablesOf(elimination));
      const total = logSumExp(table);
      let sum = 0;
      for (let i = 0; i < table.length; i++) sum += table[i] = Math.exp(table[i] - total);
      // Far from the evidence, the logarithms have too few digits left to sum to 1 by themselves.
      for (let i = 0; i < table.length; i++) table[i] /= sum;
      return table;
    });
  }

  configurations(variables: readonly number[]): Configurations {
    if (variables.length === 0) return CERTAIN;
    return fromTable(this.structure.network.sizes, variables, this.distribution(variables));
  }

  /** Finds the distributions of many small sets of variables in one pass, where that is cheaper than one each. */
  foresee(sets: readonly (readonly number[])[]): void {
    if (sets.length < FEWEST_SURVEYED) return;
    const { structure, distributions } = this;
    const open = sets.filter(
      (set) =>
        set.length > 0 &&
        countConfigurations(structure.network.sizes, set) <= LARGEST_SURVEYED &&
        !distributions.has(set.join()),
    );
    if (open.length < FEWEST_SURVEYED) return;
    const survey = structure.surveyOf(open);
    if (!isAffordable(survey, this.maxCost / 3)) return;
    const { marginals } = survey.plan.marginals([...this.tablesOf(survey), ...survey.links]);
    for (const [i, set] of open.entries()) distributions.set(set.join(), marginals[survey.standIns[i]]);
  }

  /** Joint draws, as configurations of equal weight. */
  draw(variables: readonly number[], count: number, random: Random): Configurations {
    const elimination = this.checked(variables, []);
    const drawn = elimination.plan.draw(this.tablesOf(elimination), count, random);
    return {
      weights: new Array<number>(count).fill(1 / count),
      assign(c, values) {
        for (const variable of variables) values[variable] = drawn[variable][c];
      },
    };
  }

  private checked(wanted: readonly number[], keep: readonly number[]): Elimination {
    const elimination = this.structure.eliminationOf(wanted, keep);
    checkElimination(elimination, this.maxCost);
    return elimination;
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
