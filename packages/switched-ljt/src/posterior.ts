import {
  checkDraws,
  type DiscreteAnswer,
  type Draws,
  discreteAnswer,
  type EvidenceMap,
  formatCount,
  type JointAnswer,
  type MomentAnswer,
  type Population,
  type Posterior,
  parseTerm,
  QueryError,
  requireSingleTerm,
  type SampleOptions,
  type Selection,
  seededRandom,
  TooCostlyError,
} from "@liftpgm/core";
import type { MostProbable } from "./inference/configuration";
import type { Engine, ParfactorOptions } from "./inference/engine";
import { ConfigurationMixture } from "./inference/mixture";
import { type ParfactorPlan, planOf } from "./inference/plan";
import { type GroundTerm, isCount, type Query, readQuery, termAt } from "./inference/terms";
import { once } from "./memo";
import { productOf, stridesOf } from "./tables/indexing";

/** Moments for `count(...)`, and probabilities for any other term. */
export type AnswerTo<Term extends string> = string extends Term
  ? DiscreteAnswer | MomentAnswer
  : Term extends `count(${string})`
    ? MomentAnswer
    : DiscreteAnswer;

const MOST_JOINT_ROWS = 2 ** 18;

/** A parfactor model with its evidence and its selectors' settings. Work is done when first needed, and then kept. */
export class ParfactorPosterior implements Posterior<DiscreteAnswer | MomentAnswer> {
  private readonly mixture = once(
    () => new ConfigurationMixture(this.engine.candidates(this.population, this.options)),
  );
  private readonly planned = once(() => planOf(this.engine, this.population, this.options, []));

  constructor(
    private readonly engine: Engine,
    private readonly population: Population,
    private readonly options: ParfactorOptions,
  ) {}

  /** log P(evidence | the selectors that were set, the interventions) */
  get logLikelihood(): number {
    return this.mixture().logLikelihood;
  }

  /** The plan for the log-likelihood. */
  get plan(): ParfactorPlan {
    return this.planned();
  }

  marginal<Term extends string>(term: Term): AnswerTo<Term> {
    const [part, ...others] = this.read([term]);
    if (others.length > 0) requireSingleTerm(term, [null]);
    if (!isCount(part) && term.includes("*")) requireSingleTerm(term, parseTerm(term).args);
    return this.answersTo([part])[0] as AnswerTo<Term>;
  }

  marginals<Term extends string>(terms: readonly Term[]): AnswerTo<Term>[] {
    return this.answersTo(this.read(terms)) as AnswerTo<Term>[];
  }

  joint(terms: readonly string[]): Required<Omit<JointAnswer<DiscreteAnswer>, "covariance">> {
    const selections = this.selectionsOf(terms, "a joint query");
    const size = productOf(selections.map(({ signature, count }) => (signature.values?.length ?? 1) ** count));
    if (size > MOST_JOINT_ROWS) {
      const reason = `the joint distribution would have ${formatCount(size)} rows, and the limit is ${formatCount(MOST_JOINT_ROWS)}; ask for fewer terms`;
      throw new TooCostlyError(reason, size, MOST_JOINT_ROWS);
    }
    const ground = groundTerms(selections);
    const strides = stridesOf(ground.map(({ variable }) => variable.size));
    const joint = Array.from(this.mixture().joint(ground), (probability, row) => ({
      values: ground.map(({ variable }, t) => variable.values[Math.floor(row / strides[t]) % variable.size]),
      probability,
    }));
    return { answers: this.answersTo(selections) as DiscreteAnswer[], joint };
  }

  sample(terms: readonly string[], { count, seed }: SampleOptions): Draws {
    const selections = this.selectionsOf(terms, "a sample");
    checkDraws(
      count,
      selections.reduce((sum, selection) => sum + selection.count, 0),
    );
    const ground = groundTerms(selections);
    const drawn = this.mixture().draws(ground, count, seededRandom(seed));
    return {
      variables: selections.flatMap(({ count: own, subject }) =>
        Array.from({ length: own }, (_, i) => subject(i).variable),
      ),
      columns: drawn.map((column, t) => Array.from(column, (value) => ground[t].variable.values[value])),
    };
  }

  /** The most probable single world. */
  mostProbable(): MostProbable {
    return this.mixture().mostProbable();
  }

  update(changes: EvidenceMap): ParfactorPosterior {
    return new ParfactorPosterior(this.engine, this.population.with(changes), this.options);
  }

  /**
   * Passes every message now, where queries pass only those that they need. Returns how many this posterior has worked
   * out, and how many it found from other configurations or other evidence.
   */
  passMessages(): { readonly computed: number; readonly reused: number } {
    const all = this.mixture().candidates.map(({ configuration }) => configuration.messages());
    for (const messages of all) messages.passAll();
    return {
      computed: all.reduce((sum, { computed }) => sum + computed, 0),
      reused: all.reduce((sum, { reused }) => sum + reused, 0),
    };
  }

  private read(terms: readonly string[]): Query {
    return readQuery(this.engine.structure, this.population, terms);
  }

  private selectionsOf(terms: readonly string[], purpose: string): Selection[] {
    const query = this.read(terms);
    const count = query.find(isCount);
    if (count) throw new QueryError(`${count.text} has only a mean and a variance, so it can't be part of ${purpose}`);
    return query as Selection[];
  }

  private answersTo(query: Query): (DiscreteAnswer | MomentAnswer)[] {
    const mixture = this.mixture();
    const answers: (DiscreteAnswer | MomentAnswer)[] = [];
    // The members of a cell share one record of probabilities.
    const byCell = new Map<Float64Array, DiscreteAnswer>();
    for (const part of query) {
      if (isCount(part)) {
        const { mean, variance } = mixture.count(part.variable, part.value);
        answers.push({ variable: part.text, mean, variance, standardDeviation: Math.sqrt(variance) });
        continue;
      }
      for (let i = 0; i < part.count; i++) {
        const term = termAt(part, i);
        const subject = part.subject(i);
        const distribution = mixture.marginal(term);
        const make = (): DiscreteAnswer => discreteAnswer(subject, term.variable.values, distribution);
        const { values, probabilities } = byCell.getOrInsertComputed(distribution, make);
        answers.push(Object.assign(subject, { values, probabilities }));
      }
    }
    return answers;
  }
}

function groundTerms(selections: readonly Selection[]): GroundTerm[] {
  return selections.flatMap((selection) => Array.from({ length: selection.count }, (_, i) => termAt(selection, i)));
}
