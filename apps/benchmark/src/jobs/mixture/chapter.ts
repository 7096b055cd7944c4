import { type Random, seededRandom } from "@liftpgm/core";
import { gaussianMixture, type MixtureAnswer, selectComponents } from "@liftpgm/gmm-approx";
import { drawColumns, randomMixture, selectBySorting } from "@liftpgm/reference/mixture";
import { agree } from "../../harness/agreement";
import type { Job, JobContext } from "../../harness/job";
import { time } from "../../harness/timing";
import { evidenceOf } from "./data";

/** The first weights of a Dirichlet process, by stick-breaking. A higher α makes them flatter. */
function dirichletWeights(count: number, alpha: number, random: Random): number[] {
  let rest = 1;
  return Array.from({ length: count }, () => {
    const weight = rest * (1 - random.uniform() ** (1 / alpha));
    rest -= weight;
    return { weight, key: random.uniform() };
  })
    .sort((a, b) => a.key - b.key)
    .map(({ weight }) => weight);
}

export const gmmSelection: Job = {
  name: "gmm-selection",
  work: "Hartwig §5.4.1: selecting the heaviest of Dirichlet-process weights at ε = 0.01",
  baseline: "selection by sorting",
  sizeLabel: "components",
  run(context) {
    for (const alpha of context.full ? [10, 1000, 100_000] : [1000]) {
      for (const size of context.full ? [1e2, 1e3, 1e4, 1e5, 1e6] : [1e3, 1e4, 1e5]) {
        const weights = dirichletWeights(size, alpha, seededRandom(context.seed));
        const ours = time(() => selectComponents(weights, 0.01).kept);
        const baseline = time(() => selectBySorting(weights, 0.01).kept);
        context.record({
          label: `α = ${alpha}, ${size} weights`,
          size,
          plot: `α = ${alpha}`,
          ours,
          baseline,
          facts: { "components kept": ours.value.length },
          agreement: agree(ours.value, baseline.value, 0),
        });
      }
    }
  },
};

const SIZES = [10, 50, 250, 1250];
/** The two largest cells of the table would take 3 and 16 GB for each copy of their covariances. */
const MOST_NUMBERS = 8e7;
/** The chapter doesn't say how many variables it observes. With five, about as many components stay as it reports. */
const OBSERVED = 5;
const QUERIES = 5;

/** Times a few joint queries on all other variables, exactly and at each epsilon. */
function recordPruning(context: JobContext, components: number, size: number, epsilons: readonly number[]): void {
  const random = seededRandom(context.seed);
  const model = randomMixture({ components, size, layout: "separated" }, random);
  const columns = drawColumns(model, { rows: QUERIES, size: OBSERVED }, random);
  const evidence = Array.from({ length: QUERIES }, (_, row) => evidenceOf(model, columns, row));
  const [mixture, terms] = [gaussianMixture(model), model.variables.slice(OBSERVED)];
  const timeAt = (epsilon?: number) =>
    time(() => evidence.map((own) => mixture.condition(own, { epsilon }).query(terms, { joint: true })));
  const baseline = timeAt();
  const exact = baseline.value.flatMap(({ answers }) => answers);
  const chancesOf = (answers: MixtureAnswer[]): number[] => answers.map((answer, i) => answer.cdf(exact[i].mean));
  const largest = (numbers: number[]): number => Number(Math.max(...numbers).toPrecision(2));
  for (const epsilon of epsilons) {
    const ours = timeAt(epsilon);
    const pruned = ours.value.flatMap(({ answers }) => answers);
    const agreement = agree(chancesOf(pruned), chancesOf(exact), epsilon);
    context.record({
      label: `${components} components × ${size} variables, ε = ${epsilon}`,
      size: components,
      plot: `${size} variables, ε = ${epsilon}`,
      ours,
      baseline,
      facts: {
        "components kept": ours.value.reduce((sum, answer) => sum + (answer.components ?? 0), 0) / QUERIES,
        "most mass dropped": largest(ours.value.map(({ discardedMass = 0 }) => discardedMass)),
        "largest error of a probability": largest([agreement.difference]),
        "largest error of a mean, in standard deviations": largest(
          pruned.map(({ mean }, i) => Math.abs(mean - exact[i].mean) / exact[i].standardDeviation),
        ),
      },
      agreement,
    });
  }
}

function recordTable(context: JobContext, epsilons: readonly number[]): void {
  for (const size of SIZES) {
    for (const components of SIZES.filter((count) => count * size * size <= MOST_NUMBERS)) {
      recordPruning(context, components, size, epsilons);
    }
  }
}

export const gmmPruning: Job = {
  name: "gmm-pruning",
  work: `Hartwig table 5.1: ${QUERIES} joint queries with ${OBSERVED} variables observed, pruned at ε = 0.01`,
  baseline: "our exact answer",
  sizeLabel: "components",
  run(context) {
    if (context.full) recordTable(context, [0.01]);
    else for (const components of SIZES.slice(1)) recordPruning(context, components, 50, [0.01]);
  },
};

export const gmmEpsilon: Job = {
  name: "gmm-epsilon",
  work: "Hartwig tables 5.2 and 5.3: the time saved, the components kept and the error at each ε",
  baseline: "our exact answer",
  sizeLabel: "components",
  run(context) {
    const epsilons = [0.1, 0.05, 0.01, 0.001];
    if (context.full) recordTable(context, epsilons);
    else recordPruning(context, 1250, 50, epsilons);
  },
};
