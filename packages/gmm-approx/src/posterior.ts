import {
  checkDraws,
  type Draws,
  type EvidenceMap,
  type JointAnswer,
  logSumExp,
  type Place,
  type PlainVariables,
  type Plan,
  type Posterior,
  type Pruning,
  type RowAnswer,
  type SampleOptions,
  seededRandom,
} from "@liftpgm/core";
import { MixtureAnswer } from "./answer";
import { asModel, byTerms, Components } from "./components";
import { Pattern, splitObserved } from "./pattern";
import { planOf, shapeOf } from "./plan";
import type { KnownMixtureModel } from "./schema";
import { selectComponents } from "./select";

/** The answer to one row, or to one set of evidence. */
export interface MixtureRowAnswer extends RowAnswer {
  readonly answers: readonly MixtureAnswer[];
}

/** What a posterior is computed from. */
export interface Conditioning {
  readonly variables: PlainVariables;
  readonly pattern: Pattern;
  /** By variable, with NaN where it is unobserved. */
  readonly values: Float64Array;
  readonly epsilon: number | undefined;
  /** Whether the pattern will meet more evidence. */
  readonly reused: boolean;
  readonly place?: Place;
}

/** A mixture given evidence. All components are weighed at once; only the kept ones are conditioned, when asked. */
export class MixturePosterior implements Posterior<MixtureAnswer> {
  /** Of all components, pruned or not. */
  readonly logLikelihood: number;
  /** Set if `epsilon` was given. */
  readonly pruning: Pruning | undefined;
  private readonly kept: readonly number[];
  private readonly keptWeights: readonly number[];

  constructor(private readonly given: Conditioning) {
    const { pattern, values, epsilon, reused, place } = given;
    const cut = pattern.mixture.cutFor(epsilon);
    const scores = pattern.score(values, reused, cut, place);
    const best = scores.reduce((most, score) => Math.max(most, score), -Infinity);
    const weights = scores.map((score) => Math.exp(score - best));
    const peak = pattern.conditionals.reduce((most, { logPeak }) => Math.max(most, logPeak), best);
    const negligible = epsilon === undefined && !pattern.mixture.isFarOut(peak - best) ? Math.exp(-cut) : 0;
    const { kept, discardedMass } =
      epsilon === undefined
        ? { kept: [...weights.keys()].filter((k) => weights[k] > negligible), discardedMass: 0 }
        : selectComponents(weights, epsilon);
    const total = kept.reduce((sum, k) => sum + weights[k], 0);
    this.logLikelihood = pattern.observed.length && logSumExp(scores);
    this.pruning = epsilon === undefined ? undefined : { components: kept.length, discardedMass };
    this.kept = kept;
    this.keptWeights = kept.map((k) => weights[k] / total);
  }

  /** Each component's posterior weight, in the model's order. Those that were pruned, or are lost in rounding, have 0. */
  get weights(): Float64Array {
    const weights = new Float64Array(this.given.pattern.conditionals.length);
    for (const [c, k] of this.kept.entries()) weights[k] = this.keptWeights[c];
    return weights;
  }

  get plan(): Plan {
    const { pattern, epsilon } = this.given;
    const observed = pattern.observed.length;
    const shape = shapeOf(pattern.mixture, epsilon);
    return planOf(shape, observed, shape.size - observed, this.kept.length);
  }

  marginal(term: string): MixtureAnswer {
    this.given.variables.indexOf(term);
    return this.marginals([term])[0];
  }

  marginals(terms: readonly string[]): MixtureAnswer[] {
    return this.answersOf(this.resolve(terms));
  }

  joint(terms: readonly string[]): JointAnswer<MixtureAnswer> & { readonly covariance: number[][] } {
    const resolved = this.resolve(terms);
    return {
      answers: this.answersOf(resolved),
      covariance: byTerms(resolved.targetOf, resolved.components.covariance()),
    };
  }

  /** The answer as a row of a table gets it. */
  query(terms: readonly string[], { joint }: { readonly joint?: boolean } = {}): MixtureRowAnswer {
    const answers = joint ? this.joint(terms) : { answers: this.marginals(terms) };
    return { ...answers, logLikelihood: this.logLikelihood, ...this.pruning };
  }

  /** The joint posterior of the terms as a model of its own, with the components that have weight. */
  mixture(terms: readonly string[]): KnownMixtureModel {
    const { query, targets, components } = this.resolve(terms);
    return asModel(components, targets, query, this.given.variables.names, this.given.values);
  }

  sample(terms: readonly string[], { count, seed }: SampleOptions): Draws {
    const { query, targetOf, components } = this.resolve(terms);
    const { values, variables } = this.given;
    checkDraws(count, query.length);
    const random = seededRandom(seed);
    const chosen = new Int32Array(count).map(() => random.choose(this.keptWeights));
    const drawn = components.draw(chosen, random);
    return {
      variables: query.map((variable) => variables.names[variable]),
      columns: targetOf.map((target, i) => drawn[target] ?? new Float64Array(count).fill(values[query[i]])),
    };
  }

  /** Shares the factors if the same variables stay observed. */
  update(changes: EvidenceMap): MixturePosterior {
    const { variables, pattern, epsilon } = this.given;
    const values = variables.changed(this.given.values, changes);
    const { observed } = splitObserved(values);
    const reused = observed.join() === pattern.observed.join();
    const next = reused ? pattern : new Pattern(pattern.mixture, observed);
    return new MixturePosterior({ variables, pattern: next, values, epsilon, reused });
  }

  private resolve(terms: readonly string[]): Resolved {
    const { variables, pattern, values } = this.given;
    const query = variables.query(terms);
    const targets = [...new Set(query)].filter((variable) => Number.isNaN(values[variable]));
    const components = new Components(this.keptWeights, targets, (c) => pattern.conditionals[this.kept[c]]);
    for (const k of targets.length > 0 ? this.kept : []) {
      pattern.conditionals[k].addMoments(pattern.mixture.means[k], values, targets, components);
    }
    return { query, targets, targetOf: query.map((variable) => targets.indexOf(variable)), components };
  }

  private answersOf({ query, targetOf, components }: Resolved): MixtureAnswer[] {
    const { values, variables } = this.given;
    return query.map((variable, i) => {
      const name = variables.names[variable];
      return targetOf[i] < 0 ? new MixtureAnswer(name, values[variable], 0) : components.answer(targetOf[i], name);
    });
  }
}

interface Resolved {
  /** Each term's variable, and its place among the components' targets, or -1 if it is observed. */
  readonly query: readonly number[];
  readonly targetOf: readonly number[];
  readonly targets: readonly number[];
  readonly components: Components;
}
