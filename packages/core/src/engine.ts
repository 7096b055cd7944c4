import type { Answer, ContinuousAnswer, Draws, JointAnswer, Moments } from "./answers";
import type { Evidence, EvidenceMap, SourcedMap } from "./evidence";
import type { FitOptions, FitResult } from "./fit";
import type { ColumnSpec, EvidenceTable } from "./table";

export interface ConditionOptions {
  /** Values that replace the evidence's own for the same terms; null takes one back. */
  readonly set?: EvidenceMap | SourcedMap;
  /** Interventions: each term is set and cut from its parents. */
  readonly do?: EvidenceMap | SourcedMap;
  /** In a mixture or hybrid network, the posterior mass that may be dropped. */
  readonly epsilon?: number;
  /** A job estimated at more arithmetic operations than this is refused. */
  readonly maxCost?: number;
}

export interface SampleOptions {
  readonly count: number;
  /** Default 1. */
  readonly seed?: number;
}

/** The method chosen for a job, and its sizes. Plain data. */
export interface Plan {
  readonly method: string;
  /** One sentence on why. */
  readonly reason: string;
  /** Variables in the ground model, and in what is computed on. */
  readonly groundSize: number;
  readonly liftedSize: number;
  /** Estimated arithmetic operations. */
  readonly cost: number;
  /** The method's own structure, such as cells, strata or clusters, as lines for people. */
  readonly details: readonly { readonly title: string; readonly lines: readonly string[] }[];
}

/** A model's graph, for drawing. */
export interface ModelGraph {
  readonly nodes: readonly {
    readonly name: string;
    readonly role: "continuous" | "discrete" | "input" | "selector" | "factor";
  }[];
  /** `from` and `to` are indices into `nodes`. */
  readonly edges: readonly {
    readonly from: number;
    readonly to: number;
    readonly directed: boolean;
    readonly label?: string;
  }[];
}

/** A model with its evidence. Immutable; work is done when first needed and then kept. */
export interface Posterior<A extends Answer = Answer> {
  /** The natural log of the evidence's density or probability. */
  readonly logLikelihood: number;
  readonly plan: Plan;
  /** One term, without `*`. */
  marginal(term: string): A;
  /** In the order of `terms`, with each `*` expanded. */
  marginals(terms: readonly string[]): A[];
  joint(terms: readonly string[]): JointAnswer<A>;
  sample(terms: readonly string[], options: SampleOptions): Draws;
  /** A posterior with these values set, or taken back by null, that shares the unchanged work. */
  update(changes: EvidenceMap): Posterior<A>;
}

/** A posterior whose answers are all Gaussian. */
export interface GaussianPosterior extends Posterior<ContinuousAnswer> {
  /** As `marginals`, without an object per answer. */
  moments(terms: readonly string[]): Moments;
  update(changes: EvidenceMap): GaussianPosterior;
}

/** A model that was checked and prepared once. Immutable. */
export interface CompiledModel<Model = unknown, P extends Posterior = Posterior> {
  /** The model as it was given. */
  readonly model: Model;
  /** The columns that its tables may have. */
  readonly columns: readonly ColumnSpec[];
  /** A model that still has `{ fit }` numbers is refused. */
  condition(evidence?: Evidence, options?: ConditionOptions): P;
  /** The plan for answering `terms`, without any inference, also for a job that is too costly to run. */
  explain(evidence?: Evidence, terms?: readonly string[], options?: ConditionOptions): Plan;
  graph(): ModelGraph;
}

export interface Fittable<Model> {
  fit(evidence: Evidence, options?: FitOptions): Promise<FitResult<Model>>;
}

/** What pruning left out of an answer. */
export interface Pruning {
  /** How many components were kept. */
  readonly components: number;
  readonly discardedMass: number;
}

/** The answer to one row of a table. */
export interface RowAnswer extends JointAnswer, Partial<Pruning> {
  readonly logLikelihood: number;
}

export interface RowOptions extends ConditionOptions {
  /** Evidence that holds in every row. */
  readonly shared?: Evidence;
  readonly joint?: boolean;
}

/** A model for which each row of a table is a query of its own. */
export interface RowWise {
  /** One answer a row, in order, computed in batches as they are read. */
  rows(table: EvidenceTable, terms: readonly string[], options?: RowOptions): Iterable<RowAnswer>;
}
