import { logSumExp, type Random } from "@liftpgm/core";
import { Memo, once } from "../memo";
import type { Variable } from "../model/structure";
import { indexMap, productOf, stridesOf } from "../tables/indexing";
import { type CountMoments, normalised } from "../tables/passes";
import type { Configuration, MostProbable } from "./configuration";
import type { Candidate } from "./engine";
import type { GroundTerm } from "./terms";

interface Component {
  readonly configuration: Configuration;
  /** Given the evidence. */
  readonly logProbability: number;
}

/** Answers over the configurations that unset selectors leave open, each weighed by prior · likelihood. */
export class ConfigurationMixture {
  private readonly memo = new Memo();
  private readonly weighed = once(() => {
    // A configuration that is impossible even without the evidence is an error.
    if (this.candidates.length > 1) for (const { configuration } of this.candidates) configuration.logPriorWeight();
    const possible = this.candidates.filter(({ configuration }) => configuration.isPossible());
    // With none left, the first one's likelihood raises the error that says why.
    const kept = possible.length > 0 ? possible : this.candidates;
    const logs = kept.map(({ configuration, prior }) => Math.log(prior) + configuration.logLikelihood());
    const total = logSumExp(logs);
    return {
      total,
      components: kept.map(({ configuration }, i) => ({ configuration, logProbability: logs[i] - total })),
    };
  });

  /** A single configuration needs no likelihood, which may cost more than the answers. */
  private readonly components: () => readonly Component[] = once(() =>
    this.candidates.length > 1 ? this.weighed().components : [{ ...this.candidates[0], logProbability: 0 }],
  );

  constructor(readonly candidates: readonly Candidate[]) {}

  get logLikelihood(): number {
    const { total } = this.weighed();
    // The priors add up to 1 only within rounding.
    return total > -1e-15 ? 0 : total;
  }

  /** Terms that nothing tells apart get the same array. */
  marginal(term: GroundTerm): Float64Array {
    const components = this.components();
    const { configuration } = components[0];
    if (components.length === 1) return configuration.distribution(term);
    const parts = components.map((component) => component.configuration.distribution(term));
    return this.memo.get("", parts, () => this.average(term.variable.size, (other) => other.distribution(term)));
  }

  count(variable: Variable, value: number): CountMoments {
    const parts = this.components().map(({ configuration, logProbability }) => ({
      weight: Math.exp(logProbability),
      ...configuration.answer(configuration.count(variable, value)),
    }));
    const mean = parts.reduce((sum, part) => sum + part.weight * part.mean, 0);
    return {
      mean,
      variance: parts.reduce((sum, part) => sum + part.weight * (part.variance + (part.mean - mean) ** 2), 0),
    };
  }

  /** The last term runs fastest. */
  joint(terms: readonly GroundTerm[]): Float64Array {
    const sizes = terms.map(({ variable }) => variable.size);
    const strides = stridesOf(sizes);
    return this.average(productOf(sizes), (configuration) => {
      const { values, free } = fixedValues(configuration, terms);
      const table = configuration.answer(configuration.joint(free.map((t) => terms[t])));
      const along = table.sizes.map(() => 0);
      table.axes.forEach((axis, i) => {
        along[axis] += strides[free[i]];
      });
      const start = values.reduce((sum, value, t) => sum + (value || 0) * strides[t], 0);
      const probabilities = new Float64Array(productOf(sizes));
      indexMap(table.sizes, along, start).forEach((entry, i) => {
        probabilities[entry] = table.probabilities[i];
      });
      return probabilities;
    });
  }

  /** For each term, the index of its value in each draw. */
  draws(terms: readonly GroundTerm[], count: number, random: Random): Int32Array[] {
    const components = this.components();
    const weights = components.map(({ logProbability }) => Math.exp(logProbability));
    const rowsOf = components.map((): number[] => []);
    for (let row = 0; row < count; row++) rowsOf[random.choose(weights)].push(row);
    const columns = terms.map(() => new Int32Array(count));
    components.forEach(({ configuration }, c) => {
      const rows = rowsOf[c];
      if (rows.length === 0) return;
      const { values, free } = fixedValues(configuration, terms);
      const drawn = configuration
        .answer(
          configuration.draws(
            free.map((t) => terms[t]),
            rows.length,
            random,
          ),
        )
        .values();
      columns.forEach((column, t) => {
        const own = Number.isNaN(values[t]) ? drawn.next().value : undefined;
        for (let i = 0; i < rows.length; i++) column[rows[i]] = own ? own[i] : values[t];
      });
    });
    return columns;
  }

  mostProbable(): MostProbable {
    return this.components()
      .map(({ configuration, logProbability }) => {
        const best = configuration.mostProbable();
        const selectors = [...configuration.facts.assumed].map(([{ name, values }, value]) => ({
          variable: name,
          value: values[value],
          count: 1,
        }));
        return {
          explanation: [...selectors, ...best.explanation],
          logProbability: logProbability + best.logProbability,
        };
      })
      .reduce((best, next) => (next.logProbability > best.logProbability ? next : best));
  }

  private average(size: number, distributionIn: (configuration: Configuration) => Float64Array): Float64Array {
    const sum = new Float64Array(size);
    for (const { configuration, logProbability } of this.components()) {
      const [own, weight] = [distributionIn(configuration), Math.exp(logProbability)];
      for (let i = 0; i < size; i++) sum[i] += weight * own[i];
    }
    return normalised(sum);
  }
}

/** Each term's value or NaN, and the positions of the NaNs. */
function fixedValues({ facts }: Configuration, terms: readonly GroundTerm[]): { values: number[]; free: number[] } {
  const values = terms.map(({ variable, members }) => facts.valueOf(variable, members));
  return { values, free: values.flatMap((value, t) => (Number.isNaN(value) ? [t] : [])) };
}
