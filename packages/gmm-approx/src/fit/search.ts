import { EvidenceError, informationCriteria, seededRandom } from "@liftpgm/core";
import { Mixture } from "../mixture";
import { type EmResult, orCollapse, runEm } from "./em";
import type { Data } from "./expectation";
import { allFree, countParameters } from "./freedom";
import type { EmOptions } from "./iterate";
import { CollapseError } from "./maximisation";
import { Seeder } from "./seeding";

const DEFAULT_RESTARTS = 5;
/** Each start runs on a sample, and only until it is clear how good it is. */
const TRIAL = { tolerance: 1e-5, maxIterations: 100 };

/** One number of components that was tried. */
export interface Candidate {
  readonly components: number;
  readonly logLikelihood: number;
  readonly bic: number;
}

export interface SearchOptions extends EmOptions {
  readonly restarts: number | undefined;
  readonly seed: number | undefined;
}

/** Fits each number of components from drawn starting values, and picks the one with the least BIC. */
export async function searchComponents(
  names: readonly string[],
  data: Data,
  wanted: readonly number[],
  options: SearchOptions,
): Promise<{ best: EmResult; candidates: Candidate[]; warnings: string[] }> {
  const counts = [...new Set(wanted)].sort((a, b) => a - b);
  const most = counts[counts.length - 1];
  const seeder = new Seeder(names, data, most);
  const candidates: Candidate[] = [];
  const failures: [components: number, error: EvidenceError][] = [];
  let best: { result: EmResult; bic: number } | undefined;
  for (const components of counts) {
    const needed = components * (names.length + 1);
    const result =
      data.count < needed
        ? new EvidenceError(`${components} components need at least ${needed} rows, but there are ${data.count}`)
        : await bestOfRestarts(seeder, data, components, options);
    if (result instanceof EvidenceError) {
      failures.push([components, result]);
      continue;
    }
    const { logLikelihood } = result;
    const { bic } = informationCriteria(logLikelihood, countParameters(allFree(components), names.length), data.count);
    candidates.push({ components, logLikelihood, bic });
    if (!best || bic < best.bic) best = { result, bic };
  }
  if (!best) throw failures[0][1];
  const warnings = failures.map(([components, { reason }]) => `No fit has ${components} components: ${reason}.`);
  if (counts.length > 1 && best.result.model.weights.length === most) {
    warnings.push(`BIC is least at ${most} components, the most that were tried; more may fit better.`);
  }
  return { best: { ...best.result, model: sortedByFirstMean(best.result.model) }, candidates, warnings };
}

/** Takes the most promising start that doesn't collapse to its maximum. */
async function bestOfRestarts(
  seeder: Seeder,
  data: Data,
  components: number,
  options: SearchOptions,
): Promise<EmResult | CollapseError> {
  const { restarts = DEFAULT_RESTARTS } = options;
  const random = seededRandom(options.seed);
  const freedom = allFree(components);
  const brief = { ...options, ...TRIAL, maxIterations: Math.min(TRIAL.maxIterations, options.maxIterations) };
  const trials: (EmResult | CollapseError)[] = [];
  while (trials.length < (components > 1 ? restarts : 1)) {
    const start = seeder.draw(components, random);
    const trial = await orCollapse(runEm(start, seeder.sample, freedom, brief));
    // What collapses on a sample may be sound on all rows.
    const isUnsure = trial instanceof CollapseError && seeder.sample.count < data.count;
    trials.push(isUnsure ? { model: start, logLikelihood: -Number.MAX_VALUE, converged: false, iterations: 0 } : trial);
  }
  const sound = trials.filter((trial): trial is EmResult => !(trial instanceof CollapseError));
  let [outcome] = trials;
  for (const { model } of sound.sort((a, b) => b.logLikelihood - a.logLikelihood)) {
    outcome = await orCollapse(runEm(model, data, freedom, options));
    if (!(outcome instanceof CollapseError)) break;
  }
  return outcome;
}

/** So that starts which reach the same maximum give the same model. */
function sortedByFirstMean({ names, weights, means, covariances }: Mixture): Mixture {
  const order = [...means.keys()].sort((a, b) => means[a][0] - means[b][0]);
  return new Mixture(
    names,
    Float64Array.from(order, (k) => weights[k]),
    order.map((k) => means[k]),
    order.map((k) => covariances[k]),
  );
}
