import type { Place, Pruning, Random } from "@liftpgm/core";
import { selectComponents } from "@liftpgm/gmm-approx";
import { type Configurations, fromTable, project, toTable } from "./configurations";
import { tooManyConfigurations } from "./cost";
import { EvidenceTables } from "./evidence-tables";
import { countConfigurations } from "./network";
import { discreteOf, type Question, switchesOf } from "./question";
import { type Found, searchBestFirst } from "./search";
import type { Group, Structure } from "./structure";

/** The most configurations that are weighed all at once so that the heaviest can be selected. */
const MOST_SELECTED_FROM = 2 ** 20;

/** The posterior of the discrete variables that one query depends on. */
export interface Weights {
  /** Of variables whose configurations index the components of continuous terms. */
  ofSwitches(variables: readonly number[]): Configurations;
  /** The joint table of queried variables. */
  ofTerms(variables: readonly number[]): ArrayLike<number>;
  /** Set if `epsilon` was given. */
  readonly pruning?: Pruning;
  readonly logLikelihood: number;
}

export interface Settings {
  readonly epsilon: number | undefined;
  readonly maxCost: number;
  readonly place?: Place;
}

/** How the weights of a query are found: all of them, all and then the heaviest, or only the heaviest. */
export function methodOf(
  structure: Structure,
  groups: readonly Group[],
  epsilon: number | undefined,
): "exact" | "select" | "search" {
  if (epsilon === undefined) return "exact";
  if (structure.largeBlocks.length > 0) return "search";
  const count = countConfigurations(structure.network.sizes, switchesOf(structure, groups));
  if (count <= Math.min(MOST_SELECTED_FROM, structure.mostEnumerated)) return "select";
  return groups.some(({ block }) => structure.isLarge(block)) ? "search" : "exact";
}

/** Chooses and runs the method for the discrete variables, given one set of values. */
export class Inference {
  readonly tables: EvidenceTables;
  private keptLogLikelihood: number | undefined;

  constructor(
    readonly structure: Structure,
    readonly values: Float64Array,
    readonly settings: Settings,
  ) {
    const { epsilon, maxCost, place } = settings;
    const [large] = structure.largeBlocks;
    if (large && epsilon === undefined) throw tooManyConfigurations(structure, large, maxCost);
    this.tables = new EvidenceTables(structure, values, maxCost, place);
    if (!large) this.keptLogLikelihood = this.tables.logLikelihood;
  }

  get logLikelihood(): number {
    this.keptLogLikelihood ??= this.search([]).logLikelihood;
    return this.keptLogLikelihood;
  }

  weightsFor(question: Pick<Question, "groups" | "terms">): Weights {
    const { groups, terms } = question;
    const { structure, tables, settings } = this;
    const { epsilon, maxCost } = settings;
    const method = methodOf(structure, groups, epsilon);
    const within =
      (whole: Configurations) =>
      (variables: readonly number[]): Configurations =>
        project(whole, variables, tables.scratch);
    if (method === "search") {
      const found = this.search(discreteOf(structure, question));
      return {
        ofSwitches: within(found),
        ofTerms: (variables) => toTable(structure.network.sizes, variables, found, tables.scratch),
        pruning: { components: found.weights.length, discardedMass: found.discardedMass },
        logLikelihood: (structure.largeBlocks.length > 0 ? found : tables).logLikelihood,
      };
    }
    const { logLikelihood } = tables;
    const ofTerms = (variables: readonly number[]): ArrayLike<number> => tables.distribution(variables);
    const switchSets = method === "exact" ? groups.map(({ block }) => block.switches) : [];
    tables.foresee([...terms, ...switchSets]);
    if (method === "exact") {
      const large = groups.find(({ block }) => structure.isLarge(block));
      if (large) throw tooManyConfigurations(structure, large.block, maxCost);
      const components = groups.reduce((most, { block }) => Math.max(most, block.configurations), 1);
      const pruning = epsilon === undefined ? undefined : { components, discardedMass: 0 };
      return { ofSwitches: (variables) => tables.configurations(variables), ofTerms, pruning, logLikelihood };
    }
    const switches = switchesOf(structure, groups);
    const table = tables.distribution(switches);
    const { kept, discardedMass } = selectComponents(table, epsilon ?? 0);
    const costly = groups.find(({ block }) => Math.min(kept.length, block.configurations) * block.costEach > maxCost);
    if (costly) throw tooManyConfigurations(structure, costly.block, maxCost);
    const ofSwitches = within(fromTable(structure.network.sizes, switches, table, kept));
    return { ofSwitches, ofTerms, pruning: { components: kept.length, discardedMass }, logLikelihood };
  }

  /** Joint draws of discrete variables. They are exact unless the evidence itself needs the search. */
  draw(variables: readonly number[], count: number, random: Random): Configurations {
    if (this.structure.largeBlocks.length === 0) return this.tables.draw(variables, count, random);
    const found = this.search(variables);
    const chosen = new Int32Array(count).map(() => random.choose(found.weights));
    return {
      weights: new Array<number>(count).fill(1 / count),
      assign: (c, values) => found.assign(chosen[c], values),
    };
  }

  private search(wanted: readonly number[]): Found {
    return searchBestFirst(this.tables, wanted, this.settings.epsilon ?? 0, this.settings.place);
  }
}
