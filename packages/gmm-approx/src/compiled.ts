import {
  type ColumnSpec,
  type CompiledModel,
  type ConditionOptions,
  checkConditionOptions,
  checkFitOptions,
  type Evidence,
  EvidenceError,
  type EvidenceTable,
  type FitOptions,
  type Fittable,
  isTable,
  ModelError,
  type ModelGraph,
  type PlainRows,
  PlainVariables,
  type Plan,
  partsOf,
  QueryError,
  type RowOptions,
  type RowWise,
  requireFitted,
} from "@liftpgm/core";
import { Batch } from "./batch/batch";
import { batchMeans } from "./batch/means";
import { type BatchAnswers, batchMoments } from "./batch/moments";
import { fitMixture, type MixtureFit } from "./fit/fit";
import type { Mixture } from "./mixture";
import { Pattern, splitObserved } from "./pattern";
import { checkCost, checkCostOfRows, planOf, planOfRows, shapeOf } from "./plan";
import { MixturePosterior, type MixtureRowAnswer } from "./posterior";
import { type ReadModel, readModel } from "./read-model";
import { streamJointRows, streamRows } from "./rows";
import type { GaussianMixtureModel } from "./schema";
import { checkEpsilon } from "./select";

/** A mixture that is ready for evidence on certain variables, and keeps its factors from one query to the next. */
export interface PreparedQuery {
  /** @param values In the order in which the variables were named. */
  condition(values: ArrayLike<number>): MixturePosterior;
}

/** Checks a mixture once, and prepares it for queries or for a fit. */
export function gaussianMixture(model: GaussianMixtureModel): GaussianMixture {
  return new GaussianMixture(readModel(model));
}

export class GaussianMixture
  implements CompiledModel<GaussianMixtureModel, MixturePosterior>, Fittable<GaussianMixtureModel>, RowWise
{
  readonly model: GaussianMixtureModel;
  readonly columns: readonly ColumnSpec[];
  private readonly variables: PlainVariables;

  constructor(private readonly read: ReadModel) {
    this.model = read.model;
    this.variables = new PlainVariables(read.names);
    this.columns = this.variables.columns;
  }

  condition(evidence?: Evidence, options: ConditionOptions = {}): MixturePosterior {
    const { variables } = this;
    const values = variables.read(evidence, options.set);
    const pattern = this.patternFor(splitObserved(values).observed, options);
    return new MixturePosterior({ variables, pattern, values, epsilon: options.epsilon, reused: false });
  }

  /** For many queries that arrive one at a time and observe the same variables. Each then costs K·e², not K·e³/3. */
  prepare(observed: readonly string[], options: Pick<ConditionOptions, "epsilon" | "maxCost"> = {}): PreparedQuery {
    const { variables } = this;
    const given = observed.map((name) => variables.indexOf(name, EvidenceError));
    const repeated = given.findIndex((variable, i) => given.indexOf(variable) < i);
    if (repeated >= 0) throw new EvidenceError(`${observed[repeated]} is named twice`);
    const pattern = this.patternFor(
      given.toSorted((a, b) => a - b),
      options,
    );
    return {
      condition(numbers) {
        if (numbers.length !== given.length) {
          throw new EvidenceError(`the query was prepared for ${given.length} values, but got ${numbers.length}`);
        }
        const values = new Float64Array(variables.names.length).fill(Number.NaN);
        given.forEach((variable, i) => {
          if (!Number.isFinite(numbers[i])) {
            throw new EvidenceError(`${observed[i]} must be a finite number, not "${numbers[i]}"`);
          }
          values[variable] = numbers[i];
        });
        return new MixturePosterior({ variables, pattern, values, epsilon: options.epsilon, reused: true });
      },
    };
  }

  rows(table: EvidenceTable, terms: readonly string[], options: RowOptions = {}): Iterable<MixtureRowAnswer> {
    const { batch, rows } = this.batchFor(table, terms, options);
    return {
      [Symbol.iterator]: () => (options.joint ? streamJointRows(batch, rows, this.variables) : streamRows(batch, rows)),
    };
  }

  /** The means and variances of `rows` in columns, without an object per row. */
  batch(table: EvidenceTable, terms: readonly string[], options: Omit<RowOptions, "joint"> = {}): BatchAnswers {
    refuseJointBatch(options);
    const { batch, rows } = this.batchFor(table, terms, options);
    return batchMoments(batch, rows);
  }

  /** Only the means of `batch`, a column for each term. That is quicker where components overlap. */
  predict(table: EvidenceTable, terms: readonly string[], options: Omit<RowOptions, "joint"> = {}): Float64Array[] {
    refuseJointBatch(options);
    const { batch, rows } = this.batchFor(table, terms, options);
    return batchMeans(batch, rows);
  }

  explain(evidence?: Evidence, terms: readonly string[] = ["*"], options: ConditionOptions = {}): Plan {
    checkOptions(options);
    const { variables, read } = this;
    const { epsilon, set } = options;
    const query = [...new Set(variables.query(terms))];
    const components = read.mixture?.weights.length ?? Math.max(...[read.model.components ?? []].flat());
    const shape = { components, size: read.names.length, epsilon };
    if (hasTable(evidence)) return planOfRows(shape, variables.readData(evidence, set), query.length);
    const values = variables.read(evidence, set);
    const queried = query.filter((variable) => Number.isNaN(values[variable])).length;
    return planOf(shape, splitObserved(values).observed.length, queried);
  }

  /** The hidden choice of a component, on which all variables depend. */
  graph(): ModelGraph {
    const { names } = this.read;
    return {
      nodes: [{ name: "component", role: "discrete" }, ...names.map((name) => ({ name, role: "continuous" as const }))],
      edges: names.map((_, i) => ({ from: 0, to: i + 1, directed: true })),
    };
  }

  /** Maximum likelihood by EM. Rows may have missing cells. */
  async fit(evidence: Evidence, options: FitOptions = {}): Promise<MixtureFit> {
    checkFitOptions(this.model.kind, options);
    return fitMixture(this.read, this.variables.readData(evidence, options.set), options);
  }

  private known(options: ConditionOptions): Mixture {
    checkOptions(options);
    const { mixture, firstFree } = this.read;
    if (!mixture) throw new ModelError("says only how many to fit; fit the model first", { path: ["components"] });
    requireFitted(firstFree ? [{ path: firstFree }] : []);
    return mixture;
  }

  private patternFor(observed: readonly number[], options: ConditionOptions): Pattern {
    const mixture = this.known(options);
    checkCost(planOf(shapeOf(mixture, options.epsilon), observed.length, 1), options.maxCost);
    return new Pattern(mixture, observed);
  }

  private batchFor(
    table: EvidenceTable,
    terms: readonly string[],
    { shared, joint: _, ...options }: RowOptions,
  ): { batch: Batch; rows: PlainRows } {
    const batch = new Batch(this.known(options), this.variables.query(terms), options.epsilon);
    const rows = this.variables.readRows(table, shared, options.set);
    checkCostOfRows(shapeOf(batch.mixture, options.epsilon), rows, batch.query.length, options.maxCost);
    return { batch, rows };
  }
}

function checkOptions(options: ConditionOptions): void {
  checkEpsilon(options.epsilon);
  checkConditionOptions("gaussian-mixture", options, ["epsilon"]);
}

export function refuseJointBatch({ joint }: RowOptions): void {
  if (joint) throw new QueryError("a batch holds each term by itself; use rows() for their joint");
}

export const hasTable = (evidence: Evidence | undefined): evidence is Evidence => partsOf(evidence).some(isTable);
