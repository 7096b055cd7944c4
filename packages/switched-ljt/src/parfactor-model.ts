import {
  type ColumnSpec,
  type CompiledModel,
  checkConditionOptions,
  checkModel,
  columnsOf,
  type Evidence,
  type ModelGraph,
  Population,
  QueryError,
} from "@liftpgm/core";
import { Engine, type ParfactorOptions } from "./inference/engine";
import { type ParfactorPlan, planOf } from "./inference/plan";
import { readQuery } from "./inference/terms";
import { compileStructure } from "./model/compile";
import { graphOf } from "./model/graph";
import { type ParfactorModel, parfactorModelSchema } from "./model/schema";
import { ParfactorPosterior } from "./posterior";
import { type ClusterDescription, describeTree } from "./tree/inspect";

/** A parfactor model that was checked. Its posteriors share one junction tree and their unchanged messages. */
export class CompiledParfactorModel implements CompiledModel<ParfactorModel, ParfactorPosterior> {
  readonly model: ParfactorModel;
  readonly columns: readonly ColumnSpec[];
  private readonly engine: Engine;

  constructor(model: ParfactorModel) {
    this.model = checkModel(parfactorModelSchema, model);
    this.engine = new Engine(compileStructure(this.model));
    this.columns = columnsOf(this.engine.structure);
    // Refuses a constraint on a member that its domain can't have.
    if (this.engine.structure.mentions?.length) Population.read(this.engine.structure);
  }

  /** Selectors are set as evidence is. They may also come later, by `update`. */
  condition(evidence?: Evidence, options: ParfactorOptions = {}): ParfactorPosterior {
    return new ParfactorPosterior(this.engine, this.read(evidence, options), options);
  }

  explain(evidence?: Evidence, terms: readonly string[] = [], options: ParfactorOptions = {}): ParfactorPlan {
    const population = this.read(evidence, options);
    return planOf(this.engine, population, options, readQuery(this.engine.structure, population, terms));
  }

  graph(): ModelGraph {
    return graphOf(this.engine.structure);
  }

  /** The clusters of the junction tree, each after the one that it is joined to. */
  tree(): ClusterDescription[] {
    return describeTree(this.engine.structure, this.engine.tree());
  }

  private read(evidence: Evidence | undefined, options: ParfactorOptions): Population {
    const { structure } = this.engine;
    checkConditionOptions(this.model.kind, options, ["do", "method", "maxTableSize", "maxParfactors"]);
    const population = Population.read(structure, evidence).with(options.set).imposing(options.do);
    for (const name of population.interventions.keys()) {
      if (structure.factors.some(({ child }) => child?.variable.name === name)) continue;
      const advice = structure.signatures.get(name)?.isSelector
        ? "it is a selector, which is set as evidence is"
        : "no factor has it as its child, so nothing says what to cut";
      throw new QueryError(`can't intervene on ${name}: ${advice}`);
    }
    return population;
  }
}

/**
 * Checks and compiles a model.
 * @throws {@link ModelError} with the path to the first fault.
 */
export function parfactorModel(model: ParfactorModel): CompiledParfactorModel {
  return new CompiledParfactorModel(model);
}
