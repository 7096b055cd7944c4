import { ImpossibleEvidenceError, listNames, ModelError, type Random, TooCostlyError } from "@liftpgm/core";
import type { Facts } from "../evidence/facts";
import { combine, type Piece, type Setting } from "../evidence/piece";
import { atomOf, type Block, type Cell, CONSTANT } from "../lifted/parfactor";
import { once } from "../memo";
import { describeFactor, type Structure, type Variable } from "../model/structure";
import { evaluate, pendingSteps } from "../tables/evaluate";
import type { CountMoments } from "../tables/passes";
import { stepsOf, type Table } from "../tables/table";
import { add, difference, times, type Wide } from "../tables/wide";
import type { JunctionTree } from "../tree/junction-tree";
import { Messages } from "../tree/propagation";
import { askExplanation, type ExplanationEntry } from "./explanation";
import { askCount, askDraws, askJoint, askMarginals, type JointTable, type Question } from "./questions";
import { type GroundTerm, personsOf } from "./terms";

export interface MostProbable {
  /** The values of all terms that aren't observed, and of the selectors that were left unset. */
  readonly explanation: readonly ExplanationEntry[];
  /** The log of P(one such world | evidence). */
  readonly logProbability: number;
}

/** What one cluster knows. */
interface Belief extends Omit<Piece, "variables"> {
  /** For all variables with at most one argument that are at home in it. */
  readonly marginals: () => Question<Map<string, Float64Array>>;
}

const isZero = (table: Table): boolean => table.isFilled && !table.logs.includes(0);

/** Inference with every selector set. It plans each question; {@link Configuration.answer} does the arithmetic. */
export class Configuration {
  readonly messages: () => Messages = once(() => new Messages(this.setting, this.tree()));
  /** The total weight of the worlds that agree with the facts, each free variable averaged out. */
  readonly weighing: () => Table = once(() => this.planWeighing());
  private readonly beliefs = new Map<number, Belief>();
  private readonly points = new Map<Variable, Float64Array[]>();
  private readonly relations = new Map<Variable, Question<Map<string, Float64Array>> | false>();
  private readonly marginals = new Map<Variable, Map<Cell | string, Question<Float64Array>>>();

  constructor(
    protected readonly structure: Structure,
    readonly setting: Setting,
    private readonly tree: () => JunctionTree,
  ) {}

  get facts(): Facts {
    return this.setting.facts;
  }

  /** The same configuration without the evidence. */
  get prior(): Configuration {
    const Same = this.constructor as typeof Configuration;
    return new Same(this.structure, { ...this.setting, facts: this.facts.withoutEvidence() }, this.tree);
  }

  /** The variables that the evidence mentions. */
  get observed(): Variable[] {
    return this.structure.variables.filter(({ name }) => this.facts.population.observations.has(name));
  }

  /** @throws {@link ImpossibleEvidenceError} if no world has weight. */
  answer<T>({ root, read }: Question<T>, maximise = false): T {
    if (!root.isFilled) evaluate(pendingSteps([root]), maximise);
    if (isZero(root)) throw this.impossibility(root);
    return read();
  }

  /** Whether a world with weight agrees with the facts. */
  isPossible(): boolean {
    const root = this.weighing();
    evaluate(pendingSteps([root]));
    return !isZero(root);
  }

  logWeight(): Wide {
    const root = this.weighing();
    return this.answer({ root, read: () => root.offset });
  }

  /** As {@link logWeight} without the evidence, which all posteriors of the configuration share. */
  logPriorWeight(): Wide {
    const { memo, tag, facts } = this.setting;
    const sources = [...facts.population.interventions.values()];
    const values: number[] = [];
    for (const selector of this.structure.selectors) {
      if (selector.domains.length > 0) sources.push(...facts.sourcesOf(selector));
      else values.push(facts.valueOf(selector));
    }
    return memo.get(`prior ${tag} ${values}`, sources, () => this.prior.logWeight());
  }

  /** log P(evidence | selectors, interventions) */
  logLikelihood(): number {
    let weight = this.logWeight();
    const { facts } = this;
    let hasEvidence = false;
    for (const variable of this.observed) {
      const observed = facts.fixedTermsOf(variable) - facts.withoutEvidence().fixedTermsOf(variable);
      // Without the evidence these terms are averaged out too.
      weight = add(weight, times([-Math.log(variable.size), 0], observed));
      hasEvidence ||= observed > 0;
    }
    return hasEvidence ? Math.min(0, difference(weight, this.logPriorWeight())) : 0;
  }

  /** Terms that nothing tells apart get the same array. */
  distribution(term: GroundTerm): Float64Array {
    const { variable, members } = term;
    const fixed = this.facts.valueOf(variable, members);
    if (Number.isNaN(fixed)) return this.answer(this.marginal(term));
    // Impossible evidence has no answers, not even its own.
    this.logWeight();
    const points = this.points.getOrInsertComputed(variable, (): Float64Array[] => []);
    points[fixed] ??= new Float64Array(variable.size).fill(1, fixed, fixed + 1);
    return points[fixed];
  }

  /** The term must be free. */
  marginal(term: GroundTerm): Question<Float64Array> {
    const { variable, members } = term;
    const { layout } = this.beliefAbout(variable);
    const { partitioner, facts } = this.setting;
    const cells = variable.domains.map((name, a) => (layout.get(name) ?? partitioner.whole(name)).cellOf(members[a]));
    const blockOf = (): Block => {
      const persons = personsOf(facts.population, term);
      return atomOf(
        variable,
        cells,
        persons.map((person, a) => (cells[a].isConstant ? CONSTANT : persons.indexOf(person))),
      ).block;
    };
    const known = this.marginals.getOrInsertComputed(variable, () => new Map());
    return known.getOrInsertComputed(cells.length === 1 ? cells[0] : blockOf().key, () =>
      this.marginalOn(blockOf(), term),
    );
  }

  count(variable: Variable, value: number): Question<CountMoments> {
    return askCount(this.setting, this.beliefAbout(variable).parfactors, variable, value);
  }

  joint(terms: readonly GroundTerm[]): Question<JointTable> {
    return askJoint(this.setting, this.piecesAbout(terms), terms);
  }

  draws(terms: readonly GroundTerm[], count: number, random: Random): Question<Int32Array[]> {
    return askDraws(this.setting, this.piecesAbout(terms), terms, count, random);
  }

  mostProbable(): MostProbable {
    const total = this.logWeight();
    const question = askExplanation(this.setting, this.messages().own.flat(), this.structure.variables);
    const explanation = this.answer(question, true);
    return { explanation, logProbability: Math.min(0, difference(question.root.offset, total)) };
  }

  protected planWeighing(): Table {
    return this.beliefAt(0).marginals().root;
  }

  private marginalOn({ key, logvars }: Block, term: GroundTerm): Question<Float64Array> {
    const { variable } = term;
    const all =
      variable.domains.length <= 1
        ? this.beliefAbout(variable).marginals()
        : logvars.length <= 1 && this.marginalsOfRelation(variable);
    if (!all) {
      const { root, read } = this.joint([term]);
      return { root, read: () => read().probabilities };
    }
    return {
      root: all.root,
      read: once(() => all.read().get(key) ?? new Float64Array(variable.size).fill(1 / variable.size)),
    };
  }

  /** False if that is too costly. One term alone may not be, as it leaves the others barren. */
  private marginalsOfRelation(variable: Variable): Question<Map<string, Float64Array>> | false {
    return this.relations.getOrInsertComputed(variable, () => {
      try {
        return askMarginals(this.setting, this.beliefAbout(variable).parfactors, (other) => other === variable);
      } catch (error) {
        if (error instanceof TooCostlyError) return false;
        throw error;
      }
    });
  }

  protected piecesAbout(terms: readonly GroundTerm[]): readonly Piece[] {
    return this.messages().about(terms.map(({ variable }) => variable));
  }

  private beliefAbout(variable: Variable): Belief {
    return this.beliefAt(this.messages().homeOf(variable));
  }

  private beliefAt(cluster: number): Belief {
    const { setting, messages } = this;
    return this.beliefs.getOrInsertComputed(cluster, () => {
      const { layout, parfactors } = combine(setting, messages().inbox(cluster));
      const isAsked = (variable: Variable): boolean =>
        variable.domains.length <= 1 && messages().homeOf(variable) === cluster;
      return { layout, parfactors, marginals: once(() => askMarginals(setting, parfactors, isAsked)) };
    });
  }

  private impossibility(root: Table): Error {
    const { facts, structure } = this;
    const cause = structure.factors[stepsOf([root], () => true).find(isZero)?.origin ?? -1];
    const set = structure.selectors.filter(({ domains }) => domains.length === 0);
    const under = set.map((selector) => `${selector.name} = ${selector.values[facts.valueOf(selector)]}`).join(", ");
    const where = `${under && ` under ${under}`}${cause ? `; the weight reaches 0 at ${describeFactor(cause)}` : ""}`;
    const fixed = structure.variables.filter((variable) => facts.sourcesOf(variable).length > 0);
    if (fixed.length === 0) return new ModelError(`every world has weight 0${where}`);
    return new ImpossibleEvidenceError(
      `the evidence on ${listNames(fixed.map(({ name }) => name))} has probability 0${where}`,
    );
  }
}
