import { type Evidence, type EvidenceTable, isDiscrete, type Random, seededRandom } from "@liftpgm/core";
import { epidemic, smokers } from "@liftpgm/reference/discrete-models";
import { type ParfactorModel, type ParfactorOptions, parfactorModel } from "@liftpgm/switched-ljt";
import { agree } from "../../harness/agreement";
import type { Job, Part } from "../../harness/job";
import { type Timed, time } from "../../harness/timing";
import { timeInTurns } from "./turns";

interface Task {
  readonly model: ParfactorModel;
  readonly evidence: Evidence;
  readonly terms: readonly string[];
}

/** From the model as data to the answers and the log-likelihood. */
function solve({ model, evidence, terms }: Task, options?: ParfactorOptions): number[] {
  const posterior = parfactorModel(model).condition(evidence, options);
  const answers = posterior
    .marginals(terms)
    .flatMap((answer) => (isDiscrete(answer) ? [answer.probabilities.true] : [answer.mean, answer.variance]));
  return [...answers, posterior.logLikelihood];
}

/** Our time, with the answers checked against elimination without the tree. */
function partOf(task: Task, ours: Timed<number[]>, size: number, unit: string): Part {
  const agreement = agree(ours.value, solve(task, { method: "elimination" }), 1e-6);
  return { label: `${size.toLocaleString("en")} ${unit}`, size, ours, agreement };
}

/** A job whose time at the larger size may be `allowance` times that at the smaller. */
function growthJob(
  { name, work, unit, allowance }: { name: string; work: string; unit: string; allowance: number },
  [small, large]: readonly [number, number],
  taskOf: (size: number, random: Random) => Task,
): Job {
  return {
    name,
    work,
    baseline: `${allowance} × our time at ${small.toLocaleString("en")} ${unit}`,
    target: 1,
    sizeLabel: unit,
    run({ seed, record }) {
      const [few, many] = [small, large].map((size) => taskOf(size, seededRandom(seed)));
      const [baseline, ours] = timeInTurns([() => solve(few), () => solve(many)]);
      record(partOf(few, baseline, small, unit));
      record({ ...partOf(many, ours, large, unit), baseline, allowance });
    },
  };
}

const OPEN = { DoE: false, Ban: false, Treating: true };
const SEEN = { ...OPEN, "Sick(x2)": true, "Travel(x2)": false, "Travel(x3)": true };
const BOOLEANS = ["false", "true"];

/** A row per person, with a fifth of the cells empty. */
function register(rows: number, random: Random): EvidenceTable {
  const column = (weights: readonly number[]): { labels: string[]; codes: Int32Array } => ({
    labels: BOOLEANS,
    codes: new Int32Array(rows).map(() => random.choose(weights) - 1),
  });
  const Person = {
    labels: Array.from({ length: rows }, (_, i) => `p${i}`),
    codes: new Int32Array(rows).map((_, i) => i),
  };
  return { columns: { Person, Sick: column([2, 7, 1]), Travel: column([2, 5, 3]) } };
}

/** 300 people in four patterns: smokers, non-smokers, people with cancer and people without. */
const SURVEY = Object.fromEntries(
  Array.from({ length: 300 }, (_, i) => [`${i % 2 ? "Smokes" : "Cancer"}(p${i})`, i % 4 < 2]),
);

export const scalingJobs: readonly Job[] = [
  growthJob(
    { name: "ljt-population", work: "Epidemic, 1,000,000 persons: both queries", unit: "persons", allowance: 1.5 },
    [10, 1e6],
    (size) => ({ model: epidemic(size), evidence: SEEN, terms: ["Epid", "Sick(x1)"] }),
  ),
  growthJob(
    { name: "ljt-rows", work: "Epidemic, 1,000,000 rows of evidence", unit: "rows", allowance: 12 },
    [1e5, 1e6],
    (size, random) => ({ model: epidemic(2e6), evidence: [OPEN, register(size, random)], terms: ["Epid", "Sick(x1)"] }),
  ),
  growthJob(
    { name: "ljt-count", work: "Epidemic, 1,000,000 persons: how many are sick", unit: "persons", allowance: 1.5 },
    [1000, 1e6],
    (size) => ({ model: epidemic(size), evidence: SEEN, terms: ["count(Sick=true)"] }),
  ),
  growthJob(
    { name: "ljt-groups", work: "Epidemic, 1,000,000 persons in two observed groups", unit: "persons", allowance: 1.5 },
    [1000, 1e6],
    (size) => ({
      model: epidemic({ groups: { travellers: 0.3 * size, rest: 0.7 * size } }),
      evidence: { ...OPEN, "Travel(travellers)": true, "Travel(rest)": false },
      terms: ["Epid", "Sick(travellers)", "Sick(rest)"],
    }),
  ),
  growthJob(
    { name: "ljt-smokers", work: "Friends and smokers, 1,000,000 people, no evidence", unit: "people", allowance: 12 },
    [1e5, 1e6],
    (size) => ({ model: smokers(size), evidence: {}, terms: ["Smokes(ann)"] }),
  ),
  {
    name: "ljt-smokers-evidence",
    work: "Friends and smokers with evidence on 300 people, in four patterns",
    baseline: "none",
    sizeLabel: "people",
    run({ full, record }) {
      for (const size of full ? [1000, 10_000, 100_000] : [1000, 10_000]) {
        const task = { model: smokers(size), evidence: SURVEY, terms: ["Smokes(ann)", "Cancer(ann)"] };
        record(
          partOf(
            task,
            time(() => solve(task)),
            size,
            "people",
          ),
        );
      }
    },
  },
];
