import { seededRandom } from "@liftpgm/core";
import { dynamicNetwork, gaussianProcess, type Kernel, type SeriesPosterior } from "@liftpgm/dgbn-gp";
import { wanderingValues, wholeTimes } from "@liftpgm/reference/series-generators";
import { agree } from "../../harness/agreement";
import type { Job } from "../../harness/job";
import { time } from "../../harness/timing";

const chain: Kernel = { markovChain: { variance: 1.2, weight: 0.9 } };
const variables = {
  hidden: { variance: 0.5, previous: { hidden: 0.7, other: 0.2 } },
  other: { variance: 1, previous: { hidden: -0.3, other: 0.5 } },
};

/** The kernels of Hartwig's chapter 4, which has figures but no timings. */
const KERNELS: Readonly<Record<string, () => Kernel>> = {
  "Markov chain": () => chain,
  "two-slice network": () =>
    dynamicNetwork({ kind: "dynamic-network", version: 1, variables }).toProcess().kernel("hidden"),
  "chain and season (figure 4.7)": () => ({
    sum: [chain, { periodic: { variance: 1, lengthscale: 1, period: 12, harmonics: 6 } }],
  }),
};

export const seriesKernels: Job = {
  name: "series-kernels",
  work: "likelihood and ten forecasts under the kernels of the dissertation's chapter 4, by the Kalman filter",
  baseline: "the chapter's way on our engine: factoring the kernel matrix",
  sizeLabel: "observations",
  run({ seed, full, record }) {
    for (const [plot, kernelOf] of Object.entries(KERNELS)) {
      for (const size of full ? [100, 300, 1000, 2000] : [100, 400]) {
        const columns = { time: wholeTimes(size), y: wanderingValues(seededRandom(seed), size, 0) };
        const answer = (posterior: SeriesPosterior): number[] => {
          const { means, variances } = posterior.moments([`y(${size}..${size + 9})`]);
          return [...means, ...variances, posterior.logLikelihood];
        };
        // A term without a state-space form forces the kernel matrix, and at variance 0 it changes no answer.
        const forms = [kernelOf(), { sum: [kernelOf(), { squaredExponential: { variance: 0, lengthscale: 1e-9 } }] }];
        const [ours, baseline] = forms.map((kernel) => {
          const process = gaussianProcess({ kind: "gaussian-process", version: 1, variable: "y", noise: 1, kernel });
          return time(() => answer(process.condition({ columns })));
        });
        record({
          label: `${plot}, n = ${size}`,
          plot,
          size,
          ours,
          baseline,
          agreement: agree(ours.value, baseline.value),
        });
      }
    }
  },
};
