import {
  type ColumnSpec,
  type CompiledModel,
  type ConditionOptions,
  checkConditionOptions,
  checkFitOptions,
  checkModel,
  columnsOf,
  type Evidence,
  type FitOptions,
  type FitResult,
  type Fittable,
  type GaussianPosterior,
  type ModelGraph,
  type Plan,
  Population,
  requireFitted,
  TooCostlyError,
} from "@liftpgm/core";
import { fitNetwork } from "./fit/fit";
import { planOf, refusedPlan } from "./inference/plan";
import { NetworkPosterior } from "./inference/posterior";
import { Query } from "./inference/query";
import { type Strategy, structureOf } from "./lifting/structure";
import { DEFAULT_MAX_COST } from "./limits";
import { compile } from "./model/compile";
import { drawingOf } from "./model/drawing";
import type { Network } from "./model/network";
import { type GaussianNetworkModel, gaussianNetworkSchema } from "./model/schema";

/** A Gaussian network over populations, checked and ready for evidence. */
export interface GaussianNetwork
  extends CompiledModel<GaussianNetworkModel, GaussianPosterior>,
    Fittable<GaussianNetworkModel> {}

/**
 * Checks and compiles a model. The cost doesn't depend on the sizes of its domains.
 * @throws ModelError for the first fault, with its path.
 */
export function gaussianNetwork(model: GaussianNetworkModel): GaussianNetwork {
  return new CompiledNetwork(model);
}

const DENSE_BUDGET = 2e7;
const DENSE_BUDGET_IN_A_FIT = 3e5;
const COST_PER_ANSWER = 50;

export class CompiledNetwork implements GaussianNetwork {
  readonly model: GaussianNetworkModel;
  readonly columns: readonly ColumnSpec[];
  readonly #network: Network;
  readonly #route: Partial<Strategy>;

  /** @param route Overrides the choice of method, so that the routes can be compared. */
  constructor(model: GaussianNetworkModel, route: Partial<Strategy> = {}) {
    this.model = checkModel(gaussianNetworkSchema, model);
    const network = compile(this.model);
    this.columns = columnsOf(network.vocabulary).filter(
      ({ name }) => network.variablesByName.get(name)?.kind !== "fixed",
    );
    this.#network = network;
    this.#route = route;
  }

  condition(evidence?: Evidence, options: ConditionOptions = {}): GaussianPosterior {
    requireFitted(this.#network.parameters.free);
    const strategy = this.#strategy(options);
    return new NetworkPosterior(structureOf(this.#network, this.#read(evidence, options), strategy), strategy);
  }

  explain(evidence?: Evidence, terms: readonly string[] = [], options: ConditionOptions = {}): Plan {
    const population = this.#read(evidence, options);
    try {
      const structure = structureOf(this.#network, population, this.#strategy(options));
      const plan = planOf(structure);
      return { ...plan, cost: plan.cost + COST_PER_ANSWER * new Query(structure.lifting, terms).count };
    } catch (error) {
      if (error instanceof TooCostlyError) return refusedPlan(this.#network, population, error);
      throw error;
    }
  }

  graph(): ModelGraph {
    return drawingOf(this.#network);
  }

  async fit(evidence: Evidence, options: FitOptions = {}): Promise<FitResult<GaussianNetworkModel>> {
    checkFitOptions(this.model.kind, options, ["reml"]);
    const population = this.#read(evidence, { set: options.set });
    return fitNetwork(this.model, population, options, this.#strategy(options, DENSE_BUDGET_IN_A_FIT));
  }

  #strategy({ maxCost = DEFAULT_MAX_COST }: ConditionOptions, denseBudget = DENSE_BUDGET): Strategy {
    return { maxCost, denseBudget, ...this.#route };
  }

  #read(evidence: Evidence | undefined, options: ConditionOptions): Population {
    checkConditionOptions(this.model.kind, options, ["do"]);
    return Population.read(this.#network.vocabulary, evidence).with(options.set).imposing(options.do);
  }
}
