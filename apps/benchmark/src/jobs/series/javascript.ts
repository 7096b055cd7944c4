import { createRequire } from "node:module";
import { seededRandom } from "@liftpgm/core";
import { dynamicNetwork } from "@liftpgm/dgbn-gp";
import { FULL_MODEL, fullModel, wanderingValues, wholeTimes } from "@liftpgm/reference/series-generators";
import { agree } from "../../harness/agreement";
import type { Job } from "../../harness/job";
import { fromRoot } from "../../harness/paths";
import { time } from "../../harness/timing";

interface KalmanFilterPackage {
  KalmanFilter: new (options: object) => { filterAll(observations: number[][]): number[][] };
}

const STEPS = 1e4;
/** The package predicts once before the first observation, so the two agree only once the prior has worn off. */
const COMPARED = 1000;

export const seriesJs: Job = {
  name: "series-js",
  work: "every state's filtered mean over 10,000 steps, for 1, 2 and 4 states",
  baseline: "kalman-filter",
  target: 50,
  peers: ["kalman-filter"],
  run({ seed, record }) {
    const { KalmanFilter }: KalmanFilterPackage = createRequire(fromRoot("apps/benchmark/package.json"))(
      "kalman-filter",
    );
    for (const states of [1, 2, 4]) {
      const random = seededRandom(seed);
      const { variables, transition, loading } = fullModel(random, states);
      const y = wanderingValues(random, STEPS, 0);
      const indices = [...loading.keys()];
      const network = dynamicNetwork({ kind: "dynamic-network", version: 1, variables });
      const [table, terms] = [{ columns: { time: wholeTimes(STEPS), y } }, indices.map((i) => `x${i}(*)`)];
      const ours = time(() => network.condition(table).filtered(terms).means);

      const diagonal = (value: number): number[][] => indices.map((i) => indices.map((j) => (i === j ? value : 0)));
      const filter = new KalmanFilter({
        observation: { dimension: 1, stateProjection: [[...loading]], covariance: [[FULL_MODEL.noise]] },
        dynamic: {
          dimension: states,
          init: { mean: indices.map(() => [0]), covariance: diagonal(FULL_MODEL.initialVariance) },
          transition: indices.map((i) => [...transition.subarray(i * states, (i + 1) * states)]),
          covariance: diagonal(FULL_MODEL.stateVariance),
        },
      });
      const observations = Array.from(y, (value) => [value]);
      const baseline = time(() => filter.filterAll(observations));
      const agreement = agree(
        ours.value.subarray(-COMPARED),
        baseline.value.slice(-COMPARED).map((state) => state[states - 1]),
      );
      record({ label: `${states} ${states === 1 ? "state" : "states"}`, ours, baseline, agreement });
    }
  },
};
