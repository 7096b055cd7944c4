import {
  ascending,
  type ContinuousAnswer,
  checkDraws,
  type Draws,
  type EvidenceMap,
  formatCount,
  type GaussianPosterior,
  type JointAnswer,
  type Moments,
  normalAnswers,
  type Plan,
  parseTerm,
  pick,
  QueryError,
  type SampleOptions,
  seededRandom,
  TooCostlyError,
  textOf,
  unknownName,
} from "@liftpgm/core";
import { indexAfter } from "./evidence/order";
import { withChanges } from "./evidence/read";
import { Inference } from "./inference";
import { variableOf } from "./model/prior";
import { planFor } from "./plan";
import { type Asked, pointCount, resolveTerm, seriesMatching } from "./query/curves";
import { Job, overflowError } from "./query/job";
import { RowAnswers } from "./query/row-answers";
import { Answers } from "./query/sums";

/** A run of answers about one variable of one series: those from the index `from` on, one for each of `times`. */
export interface AnswerCurve {
  readonly variable: string;
  /** The value of each `by` column. */
  readonly series: readonly string[];
  readonly from: number;
  readonly times: Float64Array;
}

export interface SeriesMoments extends Moments {
  /** Every answer but a derived sum is on one of these. */
  readonly curves: readonly AnswerCurve[];
}

/** A dynamic network or a Gaussian process with its evidence. */
export interface SeriesPosterior extends GaussianPosterior {
  /** Whether times are dates, which are given in milliseconds since 1970 UTC. */
  readonly dates: boolean;
  /** The largest share of a periodic kernel's variance that its `harmonics` leave out. */
  readonly varianceCut?: number;
  moments(terms: readonly string[]): SeriesMoments;
  /** As `moments`, but each answer uses only the evidence up to its own time. */
  filtered(terms: readonly string[]): SeriesMoments;
  /** The observed values of a variable, by ascending time. `series` has the value of each `by` column. */
  observations(variable: string, series?: readonly string[]): { times: Float64Array; values: Float64Array };
  update(changes: EvidenceMap): SeriesPosterior;
}

const MOST_JOINT_TERMS = 5000;

const curvesIn = (asked: readonly Asked[]): Asked["curves"] =>
  asked.length === 1 ? asked[0].curves : asked.flatMap(({ curves }) => curves);

function concatenate(parts: readonly SeriesMoments[]): SeriesMoments {
  const starts = new Int32Array(parts.length + 1);
  for (const [i, part] of parts.entries()) starts[i + 1] = starts[i] + part.means.length;
  const [means, variances] = [0, 0].map(() => new Float64Array(starts[parts.length]));
  for (const [i, part] of parts.entries()) {
    means.set(part.means, starts[i]);
    variances.set(part.variances, starts[i]);
  }
  return {
    means,
    variances,
    curves: parts.flatMap(({ curves }, i) => curves.map((curve) => ({ ...curve, from: curve.from + starts[i] }))),
    subject(index) {
      const part = indexAfter(starts, 0, parts.length, index) - 1;
      return parts[part].subject(index - starts[part]);
    },
  };
}

export class Posterior implements SeriesPosterior {
  readonly dates: boolean;
  readonly varianceCut?: number;
  readonly #inference: Inference;
  readonly #rowAnswers: RowAnswers;

  constructor(inference: Inference) {
    this.#inference = inference;
    this.#rowAnswers = new RowAnswers(inference);
    this.dates = inference.timeline.shape.clock.dates;
    this.varianceCut = inference.prior.varianceCut;
  }

  get logLikelihood(): number {
    return this.#inference.logLikelihood;
  }

  get plan(): Plan {
    const { method, prior, timeline } = this.#inference;
    return planFor(method, prior, timeline, { answers: 0 });
  }

  marginal(term: string): ContinuousAnswer {
    if (parseTerm(term).args.some((part, i, all) => part === null || (i === all.length - 1 && part.includes("..")))) {
      throw new QueryError(`${term} stands for several terms; ask for it with marginals`);
    }
    const asked = this.#resolve([term]);
    return this.#rowAnswers.find(asked[0]) ?? normalAnswers(this.#moments(asked))[0];
  }

  marginals(terms: readonly string[]): ContinuousAnswer[] {
    return normalAnswers(this.moments(terms));
  }

  moments(terms: readonly string[]): SeriesMoments {
    return this.#moments(this.#resolve(terms));
  }

  #moments(asked: readonly Asked[]): SeriesMoments {
    if (asked.every(({ sum }) => sum === undefined)) return this.#points(asked, false);
    return concatenate(
      asked.map((one) => (one.sum === undefined ? this.#points([one], false) : this.#jointly([one]).moments)),
    );
  }

  filtered(terms: readonly string[]): SeriesMoments {
    const asked = this.#resolve(terms);
    const derived = asked.find(({ sum }) => sum !== undefined);
    if (derived) throw new QueryError(`${derived.sum} is a derived sum, which has no one time to filter up to`);
    return this.#points(asked, true);
  }

  joint(terms: readonly string[]): JointAnswer<ContinuousAnswer> {
    const { moments, covariance } = this.#jointly(this.#resolve(terms));
    const count = moments.means.length;
    return {
      answers: normalAnswers(moments),
      covariance: Array.from({ length: count }, (_, i) => [...covariance.subarray(i * count, (i + 1) * count)]),
    };
  }

  sample(terms: readonly string[], { count, seed }: SampleOptions): Draws {
    const asked = this.#resolve(terms);
    const curves = curvesIn(asked);
    checkDraws(count, pointCount(curves));
    this.#inference.check({ answers: pointCount(curves), draws: count });
    const [answers, job] = [new Answers(asked), new Job(this.#inference, curves)];
    const draws = new Float64Array(answers.count * count);
    const columns = Array.from(answers.means(job), (mean, i) => draws.subarray(i * count, (i + 1) * count).fill(mean));
    job.sample(answers, columns, seededRandom(seed));
    return { variables: answers.names(job), columns };
  }

  observations(variable: string, series: readonly string[] = []): { times: Float64Array; values: Float64Array } {
    const { timeline } = this.#inference;
    const { variables, by } = timeline.shape;
    const index = variables.indexOf(textOf(variable));
    if (index < 0) throw new QueryError(unknownName("variable", variable, variables));
    if (series.length !== by.length)
      throw new QueryError(`a series is named by a value for each of: ${by.join(", ") || "nothing"}`);
    const [found] = seriesMatching(timeline, series.map(textOf));
    const { bounds, channels, stamps, values } = timeline.events;
    const observed = ascending(bounds[found + 1] - bounds[found])
      .map((k) => bounds[found] + k)
      .filter((event) => variableOf(channels[event]) === index && !Number.isNaN(values[event]));
    return { times: pick(stamps, observed), values: pick(values, observed) };
  }

  update(changes: EvidenceMap): SeriesPosterior {
    const { prior, timeline, maxCost } = this.#inference;
    return new Posterior(new Inference(prior, withChanges(timeline, changes), maxCost, true));
  }

  #resolve(terms: readonly string[]): Asked[] {
    return terms.map((term) => resolveTerm(this.#inference.timeline, this.#inference.prior, term));
  }

  #points(asked: readonly Asked[], filtered: boolean): SeriesMoments {
    const { shape, names } = this.#inference.timeline;
    const curves = curvesIn(asked);
    this.#inference.check({ answers: pointCount(curves) });
    const { means, variances, starts, namer } = new Job(this.#inference, curves, { filtered });
    return {
      means,
      variances,
      subject: (index) => ({ variable: namer(index) }),
      curves: curves.map(({ variable, series, stamps }, i) => ({
        variable: shape.variables[variable],
        series: names.keys[series],
        from: starts[i],
        times: stamps,
      })),
    };
  }

  #jointly(asked: readonly Asked[]): { moments: SeriesMoments; covariance: Float64Array } {
    const answers = new Answers(asked);
    const { count, sums, weights } = answers;
    if (count > MOST_JOINT_TERMS) {
      const reason = `a joint answer may have ${formatCount(MOST_JOINT_TERMS)} terms, not ${formatCount(count)}; ask for marginals, a derived sum or samples`;
      throw new TooCostlyError(reason, count, MOST_JOINT_TERMS);
    }
    this.#inference.check({ answers: sums.length, jointly: count });
    const covariance = new Float64Array(count * count);
    const job = new Job(this.#inference, curvesIn(asked), { joint: { count, sums, weights, covariance } });
    const names = answers.names(job);
    const variances = Float64Array.from(names, (name, i) => {
      if (!Number.isFinite(covariance[i * (count + 1)])) throw overflowError(name);
      covariance[i * (count + 1)] = Math.max(0, covariance[i * (count + 1)]);
      return covariance[i * (count + 1)];
    });
    const subject = (index: number): { variable: string } => ({ variable: names[index] });
    return { moments: { means: answers.means(job), variances, subject, curves: [] }, covariance };
  }
}
