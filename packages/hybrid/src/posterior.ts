import {
  checkDraws,
  type Draws,
  type EvidenceMap,
  type JointAnswer,
  type PlainVariables,
  type Plan,
  type Posterior,
  type Pruning,
  QueryError,
  type SampleOptions,
  seededRandom,
} from "@liftpgm/core";
import { internals, type KnownMixtureModel } from "@liftpgm/gmm-approx";
import { answerQuestion, type HybridAnswer, type HybridRowAnswer } from "./answers";
import { project } from "./configurations";
import { tooManyConfigurations } from "./cost";
import { Inference } from "./inference";
import { planOf } from "./plan";
import { discreteOf, questionOf } from "./question";
import { rolesOf, Structure } from "./structure";

/** A hybrid network given evidence. Each query enumerates only the discrete variables that its terms depend on. */
export class HybridPosterior implements Posterior<HybridAnswer> {
  constructor(
    private readonly variables: PlainVariables,
    private readonly inference: Inference,
  ) {}

  /** Exact, unless the evidence needs the search: then it is too low by at most −log(1 − epsilon). */
  get logLikelihood(): number {
    return this.inference.logLikelihood;
  }

  /** For the evidence alone. `explain` also plans for terms. */
  get plan(): Plan {
    return planOf(this.inference.structure, [], this.inference.settings.epsilon);
  }

  marginal(term: string): HybridAnswer {
    this.variables.indexOf(term);
    return this.marginals([term])[0];
  }

  marginals(terms: readonly string[]): HybridAnswer[] {
    return [...this.query(terms).answers];
  }

  /** What is pruned depends on the terms, so with `epsilon` the answer says it. */
  joint(terms: readonly string[]): JointAnswer<HybridAnswer> & Partial<Pruning> {
    const { logLikelihood: _, ...answer } = this.query(terms, { joint: true });
    return answer;
  }

  /** The answer as a row of a table gets it. */
  query(terms: readonly string[], { joint = false }: { readonly joint?: boolean } = {}): HybridRowAnswer {
    return answerQuestion(this.inference, questionOf(this.inference.structure, this.variables.query(terms), joint));
  }

  /** Continuous terms as a Gaussian mixture, with a component for each possible configuration that they depend on. */
  mixture(terms: readonly string[]): KnownMixtureModel {
    const { structure, values, tables } = this.inference;
    const { nodes } = structure.network;
    const discrete = terms.find((term) => term !== "*" && nodes[this.variables.indexOf(term)].values);
    if (discrete) throw new QueryError(`${discrete} is discrete, and a Gaussian mixture has only continuous variables`);
    const query = this.variables.query(terms).filter((variable) => !nodes[variable].values);
    const targets = [...new Set(query)].filter(structure.isHidden);
    const block = structure.merge(structure.groupsOf(targets, true));
    const configurations = this.inference
      .weightsFor({ groups: [{ block, targets }], terms: [] })
      .ofSwitches(block.switches);
    return internals.asModel(
      block.components(targets, configurations, tables.scratch),
      targets,
      query,
      this.variables.names,
      values,
    );
  }

  sample(terms: readonly string[], { count, seed }: SampleOptions): Draws {
    const { structure, values, tables, settings } = this.inference;
    const { nodes } = structure.network;
    const query = this.variables.query(terms);
    const question = questionOf(structure, query, true);
    checkDraws(count, query.length);
    const random = seededRandom(seed);
    const drawn = this.inference.draw(discreteOf(structure, question), count, random);
    const { scratch } = tables;
    const numbers: Float64Array[] = [];
    for (const { block, targets } of question.groups) {
      if (block.costEach > settings.maxCost) throw tooManyConfigurations(structure, block, settings.maxCost);
      const distinct = project(drawn, block.switches, scratch);
      const columns = block.components(targets, distinct, scratch).draw(distinct.places, random);
      for (const [i, target] of targets.entries()) numbers[target] = columns[i];
    }
    const labelled = new Map(query.flatMap((variable) => (nodes[variable].values ? [[variable, [] as string[]]] : [])));
    for (let c = 0; c < count; c++) {
      drawn.assign(c, scratch);
      for (const [variable, column] of labelled) column.push(nodes[variable].values?.[scratch[variable]] ?? "");
    }
    return {
      variables: query.map((variable) => nodes[variable].name),
      columns: query.map((own) => labelled.get(own) ?? numbers[own] ?? new Float64Array(count).fill(values[own])),
    };
  }

  /** Shares the structure and its factors if the same variables stay known. An intervention stays one until taken back. */
  update(changes: EvidenceMap): HybridPosterior {
    const { structure, settings } = this.inference;
    const values = this.variables.changed(this.inference.values, changes);
    const roles = rolesOf(values, (variable) => structure.roles[variable] === "set");
    const isSame = roles.every((role, variable) => role === structure.roles[variable]);
    const next = isSame ? structure : new Structure(structure.network, roles, structure.mostEnumerated);
    return new HybridPosterior(this.variables, new Inference(next, values, settings));
  }
}
