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

/** A number of components is taken beyond this gain a row only if it may still win. Too many converge very slowly. */
const ROUGH_TOLERANCE = 1e-6;
/** By BIC, a lead that is sure on top of what further iterations could gain. */
const SURE_LEAD = 10;

/** One number of components that was tried. One that was clearly losing may have stopped short of its maximum. */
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
  const bicOf = ({ model, logLikelihood }: EmResult): number =>
    informationCriteria(logLikelihood, countParameters(allFree(model.weights.length), names.length), data.count).bic;
  const results = new Map<number, EmResult | EvidenceError>();
  const ranked = (): [components: number, result: EmResult][] =>
    [...results]
      .filter((entry): entry is [number, EmResult] => !(entry[1] instanceof EvidenceError))
      .sort((a, b) => bicOf(a[1]) - bicOf(b[1]));

  const isChoice = counts.length > 1;
  const first = isChoice ? { ...options, tolerance: ROUGH_TOLERANCE } : options;
  for (const components of counts) {
    const needed = components * (names.length + 1);
    results.set(
      components,
      data.count < needed
        ? new EvidenceError(`${components} components need at least ${needed} rows, but there are ${data.count}`)
        : await bestOfRestarts(seeder, data, components, first),
    );
  }
  const reach = SURE_LEAD + 2 * ROUGH_TOLERANCE * data.count * options.maxIterations;
  let leastBic = Infinity;
  for (const [components, rough] of isChoice ? ranked() : []) {
    if (bicOf(rough) - reach > leastBic) break;
    const result = await finish(rough, seeder, data, options);
    results.set(components, result);
    if (!(result instanceof EvidenceError)) leastBic = Math.min(leastBic, bicOf(result));
  }

  const [winner] = ranked();
  if (!winner) throw results.get(counts[0]);
  const candidates: Candidate[] = [];
  const warnings: string[] = [];
  for (const [components, result] of results) {
    if (result instanceof EvidenceError) warnings.push(`No fit has ${components} components: ${result.reason}.`);
    else candidates.push({ components, logLikelihood: result.logLikelihood, bic: bicOf(result) });
  }
  const [components, best] = winner;
  if (isChoice && components === most) {
    warnings.push(`BIC is least at ${most} components, the most that were tried; more may fit better.`);
  }
  return { best: { ...best, model: sortedByFirstMean(best.model) }, candidates, warnings };
}

/** Takes a rough fit to its maximum. If it collapses on the way, the other starts get their turn. */
async function finish(
  { model, iterations }: EmResult,
  seeder: Seeder,
  data: Data,
  options: SearchOptions,
): Promise<EmResult | CollapseError> {
  const components = model.weights.length;
  const rest = { ...options, maxIterations: options.maxIterations - iterations };
  const result = await orCollapse(runEm(model, data, allFree(components), rest));
  if (result instanceof CollapseError) return bestOfRestarts(seeder, data, components, options);
  return { ...result, iterations: iterations + result.iterations };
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
