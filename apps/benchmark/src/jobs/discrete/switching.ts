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
import { secondsOf, timeInTurns, timeRounds } from "./turns";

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
    const [ours, baseline, implicit] = timeInTurns(methods.map((method) => () => sweep(method)));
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
function phaseSeconds(method: Method): number[] {
  const posteriors = method.flatMap(({ model, settings }) => {
    const compiled = parfactorModel(model);
    compiled.tree();
    return settings.map((configuration) => compiled.condition(configuration));
  });
  return [
    secondsOf(() => posteriors.map((posterior) => posterior.passMessages())),
    ...QUERIES.map((query) => secondsOf(() => posteriors.map((posterior) => posterior.marginal(query)))),
  ];
}

export const evaluationJob: Job = {
  name: "ljt-evaluation",
  work: "The paper's evaluation: messages and each query apart, summed over the 8 configurations",
  baseline: "8 separate models on our engine",
  sizeLabel: "persons",
  run({ full, record }) {
    for (const size of full ? [10, 100, 1000, 1e4, 1e5, 1e6] : [10, 1000, 1e6]) {
      const methods = Object.values(methodsFor(size));
      const [switched, separate, implicit] = methods.map(sweep);
      agree(switched, implicit);
      const timings = timeRounds(() => methods.flatMap(phaseSeconds));
      PHASES.forEach((plot, phase) => {
        const [ours, baseline, other] = methods.map((_, m) => timings[m * PHASES.length + phase]);
        const label = `${size.toLocaleString("en")} persons, ${plot}`;
        record({
          label,
          size,
          plot,
          ours,
          baseline,
          others: { [IMPLICIT]: other },
          agreement: agree(switched, separate),
        });
      });
    }
  },
};
