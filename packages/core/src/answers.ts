import { checkProbability, normalCdf, normalDensity, normalQuantile } from "./normal";
import { seededRandom } from "./random";

/** What an answer is about. */
export interface Subject {
  /** The term, without spaces between its parts. */
  readonly variable: string;
  /** For a term that keeps its `*`: how many unnamed members' terms it stands for. */
  readonly members?: number;
  /** The term's members of counted domains that no evidence names, which may be misspellings. */
  readonly withoutEvidence?: readonly string[];
}

/** Moments alone, as for a count. */
export interface MomentAnswer extends Subject {
  readonly mean: number;
  readonly variance: number;
  readonly standardDeviation: number;
}

export interface ContinuousAnswer extends MomentAnswer {
  density(x: number): number;
  cdf(x: number): number;
  quantile(p: number): number;
  sample(count: number, seed?: number): Float64Array;
}

export interface DiscreteAnswer extends Subject {
  /** In the declared order, which the keys of `probabilities` lose if they look like integers. */
  readonly values: readonly string[];
  readonly probabilities: Readonly<Record<string, number>>;
}

export type Answer = ContinuousAnswer | DiscreteAnswer | MomentAnswer;

export const isDiscrete = (answer: Answer): answer is DiscreteAnswer => "probabilities" in answer;
export const isContinuous = (answer: Answer): answer is ContinuousAnswer => "quantile" in answer;

export function discreteAnswer(subject: Subject, values: readonly string[], p: ArrayLike<number>): DiscreteAnswer {
  // Plain assignment is several times quicker, but would lose a value of this one name.
  const probabilities = values.includes("__proto__") ? Object.create(null) : {};
  for (let i = 0; i < values.length; i++) probabilities[values[i]] = p[i];
  return Object.assign({ variable: subject.variable, values, probabilities }, subject);
}

/** A Gaussian answer. With variance 0 it is a point. */
export class NormalAnswer implements ContinuousAnswer {
  declare readonly variable: string;
  declare readonly members?: number;
  declare readonly withoutEvidence?: readonly string[];
  declare readonly mean: number;
  declare readonly variance: number;

  constructor(subject: Subject, mean: number, variance: number) {
    this.variable = subject.variable;
    if (subject.members !== undefined) this.members = subject.members;
    if (subject.withoutEvidence) this.withoutEvidence = subject.withoutEvidence;
    this.mean = mean;
    this.variance = variance;
  }

  get standardDeviation(): number {
    return Math.sqrt(this.variance);
  }

  density(x: number): number {
    if (this.variance === 0) return x === this.mean ? Infinity : 0;
    return normalDensity((x - this.mean) / this.standardDeviation) / this.standardDeviation;
  }

  cdf(x: number): number {
    return this.variance === 0 ? Number(x >= this.mean) : normalCdf((x - this.mean) / this.standardDeviation);
  }

  quantile(p: number): number {
    checkProbability(p);
    return this.variance === 0 ? this.mean : this.mean + this.standardDeviation * normalQuantile(p);
  }

  sample(count: number, seed?: number): Float64Array {
    const random = seededRandom(seed);
    return new Float64Array(count).map(() => this.mean + this.standardDeviation * random.normal());
  }
}

/** Gaussian answers in columns, for queries with millions of them. */
export interface Moments {
  readonly means: Float64Array;
  readonly variances: Float64Array;
  subject(index: number): Subject;
}

export function normalAnswers(moments: Moments): NormalAnswer[] {
  return Array.from(moments.means, (mean, i) => new NormalAnswer(moments.subject(i), mean, moments.variances[i]));
}

/** Answers with their dependence. */
export interface JointAnswer<A extends Answer = Answer> {
  readonly answers: readonly A[];
  /** Between the continuous terms, in their order. */
  readonly covariance?: readonly (readonly number[])[];
  /** Over the discrete terms, the last one fastest. */
  readonly joint?: readonly { readonly values: readonly string[]; readonly probability: number }[];
}

/** Joint draws: `columns[j][i]` is term j in draw i. */
export interface Draws {
  readonly variables: readonly string[];
  readonly columns: readonly (Float64Array | readonly string[])[];
}
