import {
  type ColumnSpec,
  type CompiledModel,
  type ConditionOptions,
  checkConditionOptions,
  checkFitOptions,
  type Evidence,
  type EvidenceTable,
  type FitOptions,
  type FitResult,
  type Fittable,
  isDiscrete,
  type ModelGraph,
  type Place,
  type Plan,
  type RowOptions,
  type RowWise,
  requireFitted,
  valuesOfRow,
} from "@liftpgm/core";
import { type BatchAnswers, internals, type KnownMixtureModel, type MomentColumns } from "@liftpgm/gmm-approx";
import { answerQuestion, type HybridRowAnswer } from "./answers";
import { DEFAULT_MAX_COST } from "./cost";
import { fitNetwork } from "./fit/fit";
import { Inference } from "./inference";
import { graphOf, planOf, planOfRows } from "./plan";
import { HybridPosterior } from "./posterior";
import { type Question, questionOf } from "./question";
import { type ReadModel, readModel } from "./read-model";
import type { HybridNetworkModel } from "./schema";
import { type Structure, structuresFor } from "./structure";

/** A discrete variable's posterior in each row: `probabilities[v][row]` is that of `values[v]`. */
export interface ProbabilityColumns {
  readonly variable: string;
  readonly values: readonly string[];
  readonly probabilities: readonly Float64Array[];
}

/** Checks a hybrid network once, and prepares it for queries or for a fit. */
export function hybridNetwork(model: HybridNetworkModel): HybridNetwork {
  return new HybridNetwork(readModel(model));
}

export class HybridNetwork
  implements CompiledModel<HybridNetworkModel, HybridPosterior>, Fittable<HybridNetworkModel>, RowWise
{
  readonly model: HybridNetworkModel;
  readonly columns: readonly ColumnSpec[];

  constructor(private readonly read: ReadModel) {
    this.model = read.model;
    this.columns = read.variables.columns;
  }

  condition(evidence?: Evidence, options: ConditionOptions = {}): HybridPosterior {
    const { variables } = this.read;
    return new HybridPosterior(variables, this.inferring(options)(variables.read(evidence, options.set)));
  }

  /** The continuous variables' joint distribution, with a component for each configuration of their discrete parents. */
  toMixture(): KnownMixtureModel {
    return this.condition().mixture(["*"]);
  }

  rows(table: EvidenceTable, terms: readonly string[], options: RowOptions = {}): Iterable<HybridRowAnswer> {
    const { count, answerRow } = this.answering(table, terms, options);
    return {
      *[Symbol.iterator]() {
        for (let row = 0; row < count; row++) yield answerRow(row);
      },
    };
  }

  /** The moments and probabilities of `rows`, in columns. */
  batch(
    table: EvidenceTable,
    terms: readonly string[],
    options: Omit<RowOptions, "joint"> = {},
  ): BatchAnswers<MomentColumns | ProbabilityColumns> {
    internals.refuseJointBatch(options);
    const { count, answerRow } = this.answering(table, terms, options);
    const column = (): Float64Array => new Float64Array(count);
    const answers = this.read.variables.query(terms).map((variable) => {
      const { name, values } = this.read.network.nodes[variable];
      return values
        ? { variable: name, values, probabilities: values.map(column) }
        : { variable: name, means: column(), variances: column() };
    });
    const { logLikelihoods, pruning } = internals.rowColumns(count, options.epsilon);
    for (let row = 0; row < count; row++) {
      const own = answerRow(row);
      logLikelihoods[row] = own.logLikelihood;
      if (pruning)
        [pruning.components[row], pruning.discardedMass[row]] = [own.components ?? 0, own.discardedMass ?? 0];
      own.answers.forEach((answer, i) => {
        if (isDiscrete(answer)) {
          const { probabilities } = answers[i] as ProbabilityColumns;
          for (const [v, value] of answer.values.entries()) probabilities[v][row] = answer.probabilities[value];
        } else {
          const { means, variances } = answers[i] as MomentColumns;
          [means[row], variances[row]] = [answer.mean, answer.variance];
        }
      });
    }
    return { answers, logLikelihoods, ...(pruning && { pruning }) };
  }

  explain(evidence?: Evidence, terms: readonly string[] = [], options: ConditionOptions = {}): Plan {
    const { variables } = this.read;
    const query = variables.query(terms);
    const structureOf = this.intervening(options);
    const planOfRow = (values: Float64Array): Plan => planOf(structureOf(values), query, options.epsilon);
    if (!internals.hasTable(evidence)) return planOfRow(variables.read(evidence, options.set));
    return planOfRows(variables.readData(evidence, options.set), planOfRow);
  }

  graph(): ModelGraph {
    return graphOf(this.read.network);
  }

  /** Maximum likelihood: in closed form from complete rows, and by EM where cells are missing. */
  async fit(evidence: Evidence, options: FitOptions = {}): Promise<FitResult<HybridNetworkModel>> {
    checkFitOptions(this.model.kind, options);
    return fitNetwork(this.read, this.read.variables.readData(evidence, options.set), options);
  }

  /** A function that writes the interventions into a row of values, and returns its structure. */
  private intervening(options: ConditionOptions): (values: Float64Array) => Structure {
    checkConditionOptions(this.model.kind, options, ["do", "epsilon"]);
    internals.checkEpsilon(options.epsilon);
    const { variables, network } = this.read;
    const interventions = variables.entries(options.do).filter(({ value }) => !Number.isNaN(value));
    const isSet = (variable: number): boolean => interventions.some(({ index }) => index === variable);
    const structureOf = structuresFor(network, options.maxCost ?? DEFAULT_MAX_COST, isSet);
    return (values) => {
      for (const { index, value } of interventions) values[index] = value;
      return structureOf(values);
    };
  }

  private inferring(options: ConditionOptions): (values: Float64Array, place?: Place) => Inference {
    const { firstFree } = this.read;
    requireFitted(firstFree ? [{ path: firstFree }] : []);
    const { epsilon, maxCost = DEFAULT_MAX_COST } = options;
    const structureOf = this.intervening(options);
    return (values, place) => new Inference(structureOf(values), values, { epsilon, maxCost, place });
  }

  private answering(
    table: EvidenceTable,
    terms: readonly string[],
    { shared, joint = false, ...options }: RowOptions,
  ): { count: number; answerRow: (row: number) => HybridRowAnswer } {
    const infer = this.inferring(options);
    const query = this.read.variables.query(terms);
    const rows = this.read.variables.readRows(table, shared, options.set);
    const questions = new WeakMap<Structure, Question>();
    const answerRow = (row: number): HybridRowAnswer => {
      const inference = infer(valuesOfRow(rows, row), rows.placeOf(row));
      const { structure } = inference;
      const question = questions.getOrInsertComputed(structure, () => questionOf(structure, query, joint));
      return answerQuestion(inference, question);
    };
    return { count: rows.count, answerRow };
  }
}
