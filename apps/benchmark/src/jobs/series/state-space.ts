import { seededRandom } from "@liftpgm/core";
import { dynamicNetwork } from "@liftpgm/dgbn-gp";
import { FULL_MODEL, fullModel, wanderingValues, wholeTimes } from "@liftpgm/reference/series-generators";
import { agree } from "../../harness/agreement";
import type { Job, JobContext } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import { type Timing, time } from "../../harness/timing";
import { thinned } from "./thinned";

interface PeerResult {
  readonly likelihood: Timing;
  readonly smoothing: Timing;
  readonly logLikelihood: number;
  readonly moments: number[];
}

function compareAt(context: JobContext, states: number, steps: number): void {
  const random = seededRandom(context.seed);
  const { variables, transition, loading } = fullModel(random, states);
  const y = wanderingValues(random, steps, 0.1);
  const table = { columns: { time: wholeTimes(steps), y } };
  const network = dynamicNetwork({ kind: "dynamic-network", version: 1, variables });
  const everyState = Array.from(loading, (_, i) => `x${i}(*)`);
  const likelihood = time(() => network.condition(table).logLikelihood);
  const smoothing = time(() => network.condition(table).moments(everyState));
  const peer = runPeer<PeerResult>(context, "series.py", "state_space", { y, transition, loading, ...FULL_MODEL });
  const label = `${states} ${states === 1 ? "state" : "states"}, ${steps} steps`;
  context.record({
    label: `likelihood, ${label}`,
    ours: likelihood,
    baseline: peer.likelihood,
    agreement: agree(likelihood.value, peer.logLikelihood),
  });
  context.record({
    label: `smoothing, ${label}`,
    ours: smoothing,
    baseline: peer.smoothing,
    agreement: agree(thinned(smoothing.value, steps), peer.moments),
  });
}

function stateSpaceJob(name: string, sizes: readonly number[], steps: number, target: number): Job {
  return {
    name,
    work: `${sizes.join(" and ")} states with a full transition matrix, 10 % missing: the likelihood, and every state's smoothed mean and variance`,
    baseline: "statsmodels",
    target,
    peers: ["statsmodels"],
    run(context) {
      for (const states of sizes) compareAt(context, states, context.full ? steps : steps / 5);
    },
  };
}

export const stateSpaceJobs: readonly Job[] = [
  stateSpaceJob("series-small", [1, 2], 1e6, 10),
  stateSpaceJob("series-medium", [4, 8], 1e5, 2),
  stateSpaceJob("series-large", [16], 1e5, 1),
];
