import {
  type ContinuousAnswer,
  type Draws,
  type EvidenceMap,
  type GaussianPosterior,
  type JointAnswer,
  type Moments,
  NormalAnswer,
  normalAnswers,
  type Plan,
  parseTerm,
  requireSingleTerm,
  type SampleOptions,
} from "@liftpgm/core";
import { revalued } from "../lifting/revalue";
import { type Strategy, type Structure, structureOf } from "../lifting/structure";
import { addScaled } from "../system/vectors";
import { drawTerms } from "./draws";
import { checkAffordable, planOf } from "./plan";
import { type Combination, Query } from "./query";
import { Solution } from "./solution";
import { Terms } from "./terms";

/** A Gaussian network conditioned on evidence. */
export class NetworkPosterior implements GaussianPosterior {
  readonly #strategy: Strategy;
  readonly #solution: Solution;

  constructor(structure: Structure, strategy: Strategy, earlier?: Solution) {
    checkAffordable(structure, strategy.maxCost);
    this.#strategy = strategy;
    this.#solution = new Solution(structure, structure.lifting.network.parameters.values(), strategy.maxCost, earlier);
  }

  get logLikelihood(): number {
    return this.#solution.logLikelihood;
  }

  get plan(): Plan {
    return planOf(this.#solution.structure);
  }

  marginal(term: string): ContinuousAnswer {
    requireSingleTerm(term, parseTerm(term).args);
    return this.marginals([term])[0];
  }

  marginals(terms: readonly string[]): ContinuousAnswer[] {
    return normalAnswers(this.moments(terms));
  }

  moments(texts: readonly string[]): Moments {
    const query = this.#query(texts);
    const plain = new Terms(
      this.#solution,
      query.parts.flatMap((part) => (part.weights ? [] : part.selections)),
    );
    const [plainMeans, plainVariances] = [plain.means(), plain.variances()];
    const [means, variances] = [new Float64Array(query.count), new Float64Array(query.count)];
    let used = 0;
    query.parts.forEach(({ selections, weights, count }, p) => {
      const start = query.starts[p];
      if (weights) {
        const terms = new Terms(this.#solution, selections);
        const sum = [...weights.entries()];
        means[start] = combine(sum, terms.means());
        variances[start] = combinedCovariances([sum], terms.covariances())[0][0];
        return;
      }
      means.set(plainMeans.subarray(used, used + count), start);
      variances.set(plainVariances.subarray(used, used + count), start);
      used += count;
    });
    return { means, variances, subject: (index) => query.subject(index) };
  }

  joint(texts: readonly string[]): JointAnswer<ContinuousAnswer> {
    const query = this.#query(texts);
    const terms = new Terms(this.#solution, query.selections);
    const [covariances, means, sums] = [terms.covariances(), terms.means(), query.combinations()];
    const covariance = combinedCovariances(sums, covariances);
    const answers = sums.map((sum, i) => new NormalAnswer(query.subject(i), combine(sum, means), covariance[i][i]));
    return { answers, covariance };
  }

  sample(texts: readonly string[], { count, seed }: SampleOptions): Draws {
    const query = this.#query(texts);
    const drawn = drawTerms(new Terms(this.#solution, query.selections), count, seed);
    const columns = query.combinations().map((sum) => {
      if (sum.length === 1 && sum[0][1] === 1) return drawn[sum[0][0]];
      const column = new Float64Array(count);
      for (const [term, weight] of sum) addScaled(column, weight, drawn[term]);
      return column;
    });
    return { variables: columns.map((_, i) => query.subject(i).variable), columns };
  }

  update(changes: EvidenceMap): GaussianPosterior {
    const { structure } = this.#solution;
    const population = structure.lifting.population.with(changes);
    const lifting = revalued(structure.lifting, population);
    if (lifting) return new NetworkPosterior({ ...structure, lifting }, this.#strategy, this.#solution);
    return new NetworkPosterior(structureOf(structure.lifting.network, population, this.#strategy), this.#strategy);
  }

  #query(texts: readonly string[]): Query {
    return new Query(this.#solution.structure.lifting, texts);
  }
}

const combine = (sum: Combination, values: Float64Array): number =>
  sum.reduce((total, [term, weight]) => total + weight * values[term], 0);

function combinedCovariances(sums: readonly Combination[], covariances: readonly Float64Array[]): number[][] {
  const result = sums.map((): number[] => []);
  sums.forEach((first, i) => {
    const row = new Float64Array(covariances.length);
    for (const [term, weight] of first) addScaled(row, weight, covariances[term]);
    for (let j = 0; j < i; j++) result[j][i] = result[i][j] = combine(sums[j], row);
    // Rounding can take a variance that is truly 0 below it.
    result[i][i] = Math.max(0, combine(first, row));
  });
  return result;
}
