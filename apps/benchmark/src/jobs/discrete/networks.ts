import { type DiscreteAnswer, type Random, seededRandom } from "@liftpgm/core";
import { tuplesOf } from "@liftpgm/reference/discrete-ground";
import { modelOfNetwork, type Network, randomNetwork } from "@liftpgm/reference/discrete-models";
import { parfactorModel } from "@liftpgm/switched-ljt";
import bayesjs, { type INetwork } from "bayesjs";
import { agree } from "../../harness/agreement";
import type { Job } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import { type Timed, type Timing, time } from "../../harness/timing";
import { timeInTurns } from "./turns";

type Observed = Record<string, string>;

/** Each set observes another fifth of the variables. */
function evidenceSets(random: Random, { sizes }: Network, count: number): Observed[] {
  const observe = (size: number, v: number): string[][] =>
    random.uniform() < 0.2 ? [[`v${v}`, `s${Math.floor(random.uniform() * size)}`]] : [];
  return Array.from({ length: count }, () => Object.fromEntries(sizes.flatMap(observe)));
}

function timeOurs(network: Network, evidence: readonly Observed[]): Timed<number[]> {
  const model = modelOfNetwork(network);
  const compiled = parfactorModel(model);
  const terms = Object.keys(model.variables);
  const answer = (): DiscreteAnswer[][] =>
    evidence.map((observed) => compiled.condition(observed).marginals(terms) as DiscreteAnswer[]);
  const [timed] = timeInTurns([answer]);
  return { ...timed, value: timed.value.flat().flatMap(({ probabilities }) => Object.values(probabilities)) };
}

export const groundJob: Job = {
  name: "ljt-ground",
  work: "Bayesian networks of 40 to 80 variables: all marginals under 20 fresh sets of evidence",
  baseline: "pyAgrum LazyPropagation",
  target: 3,
  peers: ["pyAgrum"],
  sizeLabel: "variables",
  run(context) {
    const random = seededRandom(context.seed);
    for (const size of context.full ? [40, 60, 80] : [40, 80]) {
      for (const [plot, reach] of [
        ["parents nearby", 10],
        ["parents anywhere", size],
      ] as const) {
        const network = randomNetwork(random, size, reach);
        const evidence = evidenceSets(random, network, 20);
        const ours = timeOurs(network, evidence);
        const peer = runPeer<{ timing: Timing; answer: number[] }>(context, "discrete.py", "marginals", {
          ...network,
          evidence,
        });
        context.record({
          label: `${size} variables, ${plot}`,
          size,
          plot,
          ours,
          baseline: peer.timing,
          agreement: agree(ours.value, peer.answer),
        });
      }
    }
  },
};

function bayesjsNetwork({ sizes, parents, tables }: Network): INetwork {
  const statesOf = (v: number): string[] => Array.from({ length: sizes[v] }, (_, i) => `s${i}`);
  const nodes = sizes.map((size, v) => {
    const rows = tuplesOf(parents[v].map(statesOf)).map((states, row) => ({
      when: Object.fromEntries(parents[v].map((parent, p) => [`v${parent}`, states[p]])),
      // biome-ignore lint/suspicious/noThenProperty: bayesjs calls the key so.
      then: Object.fromEntries(statesOf(v).map((state, i) => [state, tables[v][row * size + i]])),
    }));
    const cpt = parents[v].length > 0 ? rows : rows[0].then;
    return { id: `v${v}`, states: statesOf(v), parents: parents[v].map((parent) => `v${parent}`), cpt };
  });
  return Object.fromEntries(nodes.map((node) => [node.id, node]));
}

export const groundJsJob: Job = {
  name: "ljt-ground-js",
  work: "A Bayesian network of 40 variables: all marginals under fresh evidence",
  baseline: "bayesjs",
  target: 100,
  peers: ["bayesjs"],
  run({ seed, full, record }) {
    const random = seededRandom(seed);
    const network = randomNetwork(random, 40, 10);
    const evidence = evidenceSets(random, network, full ? 5 : 2);
    const ours = timeOurs(network, evidence);
    const theirs = bayesjsNetwork(network);
    // bayesjs remembers answers by the evidence object, so it gets a new one each time. It keeps its tree.
    const baseline = time(() =>
      evidence.map((observed) => bayesjs.inferAll(theirs, { ...observed }, { precision: 12 })),
    );
    const answers = baseline.value.flatMap((all) => Object.values(all).flatMap((one) => Object.values(one)));
    record({ label: "40 variables", ours, baseline, agreement: agree(ours.value, answers) });
  },
};
