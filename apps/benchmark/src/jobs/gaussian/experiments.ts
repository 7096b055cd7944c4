import { type EvidenceTable, type GaussianPosterior, type Moments, seededRandom } from "@liftpgm/core";
import { gaussianNetwork, groundJoint, liftedJoint } from "@liftpgm/gbn-lifted";
import { runningExample } from "@liftpgm/reference/gaussian-data";
import { groundPosterior } from "@liftpgm/reference/gaussian-ground";
import { agree } from "../../harness/agreement";
import type { Job, JobContext } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import { type Timing, time } from "../../harness/timing";
import { timeWarm } from "./warm";

/** A row of table 3.2 in Hartwig (2021). */
interface Experiment {
  readonly name: string;
  readonly variables: string;
  readonly sizes: (n: number) => Record<string, number>;
  /** Each observed variable with its domain. All its terms are observed. */
  readonly observed: Readonly<Record<string, string>>;
  readonly queried: string;
  /** The largest n at quick and at full sizes. */
  readonly largest: readonly [number, number];
}

const OVERLAP: Experiment = {
  name: "overlap",
  variables: "ESIH",
  sizes: (n) => ({ M: n, P: n }),
  observed: { S: "P" },
  queried: "H",
  largest: [16, 64],
};

const EXPERIMENTS: readonly Experiment[] = [
  OVERLAP,
  {
    name: "mixed",
    variables: "ESIHW",
    sizes: (n) => ({ M: n, P: 2, D: n }),
    observed: { E: "M" },
    queried: "W",
    largest: [16, 512],
  },
  {
    name: "no-overlap",
    variables: "HTWU",
    sizes: (n) => ({ P: n, N: n, D: n, C: 2 }),
    observed: { H: "P", T: "N" },
    queried: "U",
    largest: [16, 512],
  },
];

const numbered = (count: number): string[] => Array.from({ length: count }, (_, i) => String(i + 1));
const numbersOf = ({ means, variances }: Moments): number[] => [...means, ...variances];

/** One size of an experiment, with its members listed, so that each of them gets an answer. */
class Trial {
  readonly model: Parameters<typeof gaussianNetwork>[0];
  readonly tables: EvidenceTable[] = [];
  readonly evidence: Record<string, number> = {};

  constructor(
    readonly experiment: Experiment,
    n: number,
    seed: number,
  ) {
    const sizes = experiment.sizes(n);
    const domains = Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, numbered(size)]));
    const random = seededRandom(seed);
    this.model = { ...runningExample(sizes, experiment.variables), domains };
    for (const [name, domain] of Object.entries(experiment.observed)) {
      const values = new Float64Array(sizes[domain]).map(random.normal);
      this.tables.push({ columns: { [domain]: domains[domain], [name]: values } });
      for (const [i, member] of domains[domain].entries()) this.evidence[`${name}(${member})`] = values[i];
    }
  }

  condition(): GaussianPosterior {
    return gaussianNetwork(this.model).condition(this.tables);
  }

  query(posterior: GaussianPosterior): Moments {
    return posterior.moments([`${this.experiment.queried}(*)`]);
  }

  ground(): number[] {
    const { terms, mean, covariance } = groundJoint(this.model);
    const rows = terms.map((_, i) => covariance.data.subarray(i * terms.length, (i + 1) * terms.length));
    const queried = terms.filter((term) => term.startsWith(this.experiment.queried));
    const posterior = groundPosterior({ terms, mean, covariance: rows }, this.evidence, queried);
    return [...posterior.mean, ...posterior.covariance.map((row, i) => row[i])];
  }
}

export const experimentJobs: readonly Job[] = EXPERIMENTS.map((experiment) => ({
  name: `gbn-experiment-${experiment.name}`,
  work: `table 3.2's ${experiment.name} experiment: construction and query`,
  baseline: "our ground joint, conditioned",
  sizeLabel: "members n",
  run(context: JobContext): void {
    for (let n = context.full ? 2 : 4; n <= experiment.largest[Number(context.full)]; n *= context.full ? 2 : 4) {
      const trial = new Trial(experiment, n, context.seed);
      const posterior = trial.condition();
      const [lifted, ground] = [time(() => trial.query(trial.condition())), time(() => trial.ground())];
      const others = {
        "lifted, rows already grouped": time(() => trial.query(posterior)),
        "lifted joint alone": time(() => liftedJoint(trial.model)),
      };
      const facts = { "ground terms": posterior.plan.groundSize };
      context.record({
        label: `n = ${n}`,
        size: n,
        ours: lifted,
        baseline: ground,
        others,
        facts,
        agreement: agree(numbersOf(lifted.value), ground.value),
      });
    }
  },
}));

export const overlapJob: Job = {
  name: "gbn-overlap",
  work: "table 3.2's overlap experiment at 4,030 ground terms: construction and query",
  baseline: "numpy builds the joint and conditions",
  target: 500,
  peers: ["numpy"],
  run(context: JobContext): void {
    const n = 62;
    const trial = new Trial(OVERLAP, n, context.seed);
    const work = (): Moments => trial.query(trial.condition());
    const others = { "ours, in its first second": time(work) };
    const ours = timeWarm(work);
    const observed = Float64Array.from(Object.values(trial.evidence));
    const peer = runPeer<{ timing: Timing; answer: number[] }>(context, "gaussian.py", "overlap", { n, observed });
    context.record({
      label: `n = ${n}`,
      ours,
      others,
      baseline: peer.timing,
      agreement: agree(numbersOf(ours.value), peer.answer),
    });
  },
};
