import {
  type Configuration,
  configurationsOf,
  epidemic,
  modelOfConfiguration,
  modelWithSelectorArguments,
} from "@liftpgm/reference/discrete-models";
import { type ParfactorModel, type ParfactorPosterior, parfactorModel } from "@liftpgm/switched-ljt";
import { agree } from "../../harness/agreement";
import type { Job } from "../../harness/job";
import { REPEAT_RULE, summarise, type Timed, type Timing, time } from "../../harness/timing";

const QUERIES = ["Epid", "Sick(x1)"] as const;

const chancesIn = (posterior: ParfactorPosterior): number[] =>
  posterior.marginals(QUERIES).map(({ probabilities }) => probabilities.true);

/** The models that one method compiles, each with the evidence for the configurations that it answers. */
type Method = readonly { readonly model: ParfactorModel; readonly settings: readonly Configuration[] }[];

/** The switched tree and the paper's two baselines. */
function methodsFor(persons: number): Record<"switched" | "separate" | "implicit", Method> {
  const model = epidemic(persons);
  const settings = configurationsOf(model);
  return {
    switched: [{ model, settings }],
    separate: settings.map((configuration) => ({ model: modelOfConfiguration(model, configuration), settings: [{}] })),
    implicit: [{ model: modelWithSelectorArguments(model), settings }],
  };
}

function sweep(method: Method): number[] {
  return method.flatMap(({ model, settings }) => {
    const compiled = parfactorModel(model);
    return settings.flatMap((configuration) => chancesIn(compiled.condition(configuration)));
  });
}

const IMPLICIT = "selectors as arguments";

export const switchingJob: Job = {
  name: "ljt-switching",
  work: "Epidemic, 1,000 persons: compilation, and both queries in all 8 configurations",
  baseline: "8 separate models on our engine",
  target: 2,
  run({ record }) {
    const methods = Object.values(methodsFor(1000));
    // All three run the same code, so none should pay for warming it up for the others.
    time(() => methods.map(sweep));
    const [ours, baseline, implicit] = methods.map((method) => time(() => sweep(method)));
    agree(ours.value, implicit.value);
    record({
      label: "1,000 persons",
      ours,
      baseline,
      others: { [IMPLICIT]: implicit },
      agreement: agree(ours.value, baseline.value),
    });
  },
};

const PHASES = ["message passing", ...QUERIES.map((query) => `query ${query}`)];

/** Seconds for each phase over all configurations. As in the paper, the trees are built beforehand. */
function runPhases(method: Method): { seconds: number[]; chances: number[] } {
  const posteriors = method.flatMap(({ model, settings }) => {
    const compiled = parfactorModel(model);
    compiled.tree();
    return settings.map((configuration) => compiled.condition(configuration));
  });
  const seconds = PHASES.map((_, phase) => {
    const start = performance.now();
    for (const posterior of posteriors) {
      if (phase === 0) posterior.passMessages();
      else posterior.marginal(QUERIES[phase - 1]);
    }
    return (performance.now() - start) / 1000;
  });
  return { seconds, chances: posteriors.flatMap(chancesIn) };
}

/** For each method, a timing for each phase. The methods take turns. */
function timePhases(methods: readonly Method[]): Timed<number[]>[][] {
  const runs: ReturnType<typeof runPhases>[][] = [];
  time(() => runs.push(methods.map(runPhases)));
  const last = runs.slice(-REPEAT_RULE.mostRepeats);
  const timingOf = (m: number, phase: number): Timing => summarise(last.map((run) => run[m].seconds[phase]));
  return methods.map((_, m) => PHASES.map((_, phase) => ({ ...timingOf(m, phase), value: last[0][m].chances })));
}

export const evaluationJob: Job = {
  name: "ljt-evaluation",
  work: "The paper's evaluation: messages and each query apart, summed over the 8 configurations",
  baseline: "8 separate models on our engine",
  sizeLabel: "persons",
  run({ full, record }) {
    for (const size of full ? [10, 100, 1000, 1e4, 1e5, 1e6] : [10, 100, 1000, 1e6]) {
      const [switched, separate, implicit] = timePhases(Object.values(methodsFor(size)));
      agree(switched[0].value, implicit[0].value);
      PHASES.forEach((plot, phase) => {
        record({
          label: `${size.toLocaleString("en")} persons, ${plot}`,
          size,
          plot,
          ours: switched[phase],
          baseline: separate[phase],
          others: { [IMPLICIT]: implicit[phase] },
          agreement: agree(switched[phase].value, separate[phase].value),
        });
      });
    }
  },
};
