import { seededRandom } from "@liftpgm/core";
import { gaussianProcess, type Kernel, type SeriesPosterior } from "@liftpgm/dgbn-gp";
import { irregularTimes, wanderingValues } from "@liftpgm/reference/series-generators";
import { agree } from "../../harness/agreement";
import type { Job, JobContext } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import { type Timed, type Timing, time } from "../../harness/timing";

interface Term {
  readonly kind: "matern12" | "matern32" | "squaredExponential";
  readonly variance: number;
  readonly lengthscale: number;
}

const SLOW: Term = { kind: "matern12", variance: 4, lengthscale: 40 };
const FAST: Term = { kind: "matern12", variance: 0.5, lengthscale: 2 };
const SMOOTH: Term = { kind: "matern32", variance: 4, lengthscale: 30 };
const NOISE = 1;
/** celerite2's Matérn 3/2 kernel is an approximation. */
const TOLERANCE = 1e-6;

/** Times `answer` on irregular times beside a task of the peers' script, which also gets `further` input. */
function compare(
  context: JobContext,
  terms: readonly Term[],
  count: number,
  task: string,
  further: object,
  answer: (posterior: SeriesPosterior) => ArrayLike<number>,
): void {
  const random = seededRandom(context.seed);
  const columns = { time: irregularTimes(random, count), y: wanderingValues(random, count, 0) };
  const kernels = terms.map(({ kind, ...parameters }) => ({ [kind]: parameters }) as Kernel);
  const kernel = kernels.length === 1 ? kernels[0] : { sum: kernels };
  const process = gaussianProcess({ kind: "gaussian-process", version: 1, variable: "y", noise: NOISE, kernel });
  const ours: Timed<ArrayLike<number>> = time(() => answer(process.condition({ columns })));
  const peer = runPeer<{ timing: Timing; answer: number[] }>(context, "series.py", task, {
    ...columns,
    noise: NOISE,
    ...further,
  });
  const label = `${terms.map(({ kind }) => kind).join(" + ")}, ${count} times`;
  context.record({ label, ours, baseline: peer.timing, agreement: agree(ours.value, peer.answer, TOLERANCE) });
}

function likelihoodJob(name: string, work: string, target: number, sums: readonly (readonly Term[])[]): Job {
  return {
    name,
    work,
    baseline: "celerite2",
    target,
    peers: ["celerite2"],
    run(context) {
      for (const terms of sums) {
        compare(context, terms, context.full ? 1e6 : 3e5, "celerite_likelihood", { terms }, (posterior) => [
          posterior.logLikelihood,
        ]);
      }
    },
  };
}

const variances: Job = {
  name: "gp-variances",
  work: "1,000 predictive means and variances under a Matérn 1/2 kernel, on irregular times",
  baseline: "celerite2",
  target: 50,
  peers: ["celerite2"],
  run(context) {
    const count = context.full ? 1e5 : 2e4;
    const asked = Float64Array.from({ length: 1000 }, (_, i) => ((i + 0.5) * count) / 1000);
    const query = Array.from(asked, (t) => `y(${t})`);
    compare(context, [SLOW], count, "celerite_variances", { terms: [SLOW], asked }, (posterior) => {
      const moments = posterior.moments(query);
      return [...moments.means, ...moments.variances];
    });
  },
};

const denseLikelihood: Job = {
  name: "gp-dense",
  work: "the likelihood under a squared exponential kernel, alone and with a rough term that gives its matrix full rank",
  baseline: "scikit-learn",
  target: 1,
  peers: ["scikit-learn"],
  run(context) {
    const count = context.full ? 2000 : 1000;
    const wide: Term = { kind: "squaredExponential", variance: 4, lengthscale: count / 5 };
    for (const terms of [[wide], [wide, SLOW]])
      compare(context, terms, count, "dense_likelihood", { terms }, (posterior) => [posterior.logLikelihood]);
  },
};

export const processJobs: readonly Job[] = [
  likelihoodJob("gp-likelihood", "the likelihood under one Matérn 1/2 term, on irregular times", 2, [[SLOW]]),
  likelihoodJob("gp-sums", "the likelihood under sums of two Matérn terms, on irregular times", 1, [
    [SLOW, FAST],
    [SMOOTH, FAST],
  ]),
  variances,
  denseLikelihood,
];
