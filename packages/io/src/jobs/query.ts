import {
  type Answer,
  type GaussianPosterior,
  type JointAnswer,
  type Moments,
  NormalAnswer,
  type Posterior,
  type Pruning,
  QueryError,
  type RowAnswer,
  type RowWise,
} from "@liftpgm/core";
import type { ExplanationEntry } from "@liftpgm/switched-ljt";
import { isReadTable } from "../evidence";
import type { ReadTable } from "../tables/table";
import { type Job, jobError, located } from "./job";
import { type TermLayout, termLayout } from "./terms";

export interface Question {
  readonly terms?: readonly string[];
  readonly joint?: boolean;
  /** In place of `terms`, for a parfactor model. */
  readonly mostProbable?: boolean;
}

/** Answers that are made as they are read, since there may be millions. `Array.from` gives them all. */
export interface AnswerList extends Iterable<Answer> {
  readonly length: number;
  /** The same answers in columns, if they are all Gaussian. */
  readonly moments?: Moments;
}

export interface Answers extends Omit<JointAnswer, "answers">, Partial<Pruning> {
  readonly answers: AnswerList;
  readonly logLikelihood: number;
  readonly varianceCut?: number;
}

export interface AnswersResult extends Answers, TermLayout {
  readonly type: "answers";
  readonly posterior: Posterior;
}

/** For mixtures and hybrid networks with tables, whose rows are answered as they are read. */
export interface RowsResult {
  readonly type: "rows";
  readonly tables: readonly { readonly table: ReadTable; readonly rows: Iterable<RowAnswer> }[];
}

export interface ExplanationResult {
  readonly type: "explanation";
  readonly explanation: readonly ExplanationEntry[];
  readonly logProbability: number;
  readonly posterior: Posterior;
}

export type QueryResult = AnswersResult | RowsResult | ExplanationResult;

/** What the posteriors of some kinds offer beyond the common interface. */
interface AnyPosterior extends Posterior, Partial<Pick<GaussianPosterior, "moments">> {
  readonly varianceCut?: number;
  mostProbable?(): Pick<ExplanationResult, "explanation" | "logProbability">;
  query?(terms: readonly string[], options: { joint?: boolean }): RowAnswer;
}

function marginalsOf(posterior: AnyPosterior, terms: readonly string[]): AnswerList {
  if (!posterior.moments) return posterior.marginals(terms);
  const moments = posterior.moments(terms);
  const { means, variances } = moments;
  return {
    length: means.length,
    moments,
    *[Symbol.iterator]() {
      for (let i = 0; i < means.length; i++) yield new NormalAnswer(moments.subject(i), means[i], variances[i]);
    },
  };
}

function answersOf(posterior: AnyPosterior, { terms = [], joint }: Question): Answers {
  if (posterior.query) return posterior.query(terms, { joint });
  const found = joint ? posterior.joint(terms) : { answers: marginalsOf(posterior, terms) };
  return { ...found, logLikelihood: posterior.logLikelihood, varianceCut: posterior.varianceCut };
}

/** The tables whose rows are each a query of their own. */
export function rowTables({ compiled, evidence }: Job): ReadTable[] {
  return "rows" in compiled ? evidence.filter(isReadTable) : [];
}

function answerRows(job: Job, { terms = [], joint }: Question): RowsResult {
  const engine = job.compiled as unknown as RowWise;
  const options = { ...job.options, joint, shared: job.evidence.filter((part) => !isReadTable(part)) };
  function* rowsOf(table: ReadTable): Generator<RowAnswer> {
    try {
      yield* engine.rows(table, terms, options);
    } catch (error) {
      throw jobError(error, job);
    }
  }
  const tables = rowTables(job).map((table) => ({ table, rows: { [Symbol.iterator]: () => rowsOf(table) } }));
  return { type: "rows", tables };
}

function answerMostProbable(job: Job, { terms = [], joint }: Question): ExplanationResult {
  if (terms.length > 0 || joint) throw new QueryError("--most-probable stands in place of --query and --joint");
  const { kind } = job.compiled.model;
  const posterior: AnyPosterior | undefined =
    kind === "parfactor-model" ? job.compiled.condition(job.evidence, job.options) : undefined;
  if (!posterior?.mostProbable) throw new QueryError(`--most-probable needs a parfactor-model, not a ${kind}`);
  return { type: "explanation", ...posterior.mostProbable(), posterior };
}

/** Without terms, the result has the log-likelihood alone. */
export function answerQuery(job: Job, question: Question): QueryResult {
  return located(job, () => {
    if (question.mostProbable) return answerMostProbable(job, question);
    if (rowTables(job).length > 0) return answerRows(job, question);
    const posterior = job.compiled.condition(job.evidence, job.options);
    return {
      type: "answers",
      ...answersOf(posterior, question),
      ...termLayout(job.compiled, question.terms),
      posterior,
    };
  });
}
