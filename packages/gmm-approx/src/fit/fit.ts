import {
  copyOf,
  EvidenceError,
  type FitOptions,
  type FitResult,
  formatPath,
  informationCriteria,
  type Path,
  type PlainRows,
} from "@liftpgm/core";
import { groupByPattern } from "../batch/groups";
import type { Mixture } from "../mixture";
import { checkCostOfRows } from "../plan";
import type { ReadModel } from "../read-model";
import type { GaussianMixtureModel, KnownMixtureModel } from "../schema";
import { runEm } from "./em";
import type { Data } from "./expectation";
import { allFree, countParameters, type Freedom, freedomOf, freePaths } from "./freedom";
import { emOptions, unsettled } from "./iterate";
import { type Candidate, searchComponents } from "./search";

export interface MixtureFit extends FitResult<KnownMixtureModel> {
  /** Where the model gave only `components`: how each number of them fared. */
  readonly candidates: readonly Candidate[];
}

export async function fitMixture(read: ReadModel, table: PlainRows, options: FitOptions): Promise<MixtureFit> {
  const { model, names, mixture: start } = read;
  const em = emOptions(options);
  const counts = start ? [start.weights.length] : [model.components ?? []].flat();
  const given = start && freedomOf(model);
  const data = dataOf(table, names, given ?? allFree(1));
  const components = Math.min(Math.max(...counts), table.count);
  checkCostOfRows({ components, size: names.length }, table, names.length, options.maxCost);
  const { best, candidates, warnings } =
    start && given
      ? { best: await runEm(start, data, given, em), candidates: [], warnings: [] }
      : await searchComponents(names, data, counts, { ...em, restarts: model.restarts, seed: options.seed });
  const { model: mixture, logLikelihood, converged, iterations } = best;
  const freedom = given ?? allFree(mixture.weights.length);
  const fitted = withEstimates(model, mixture, freedom);
  return {
    model: fitted,
    logLikelihood,
    converged,
    iterations,
    estimates: freePaths(freedom, names.length).map((path) => ({
      name: formatPath(path),
      value: numberAt(fitted, path),
      standardError: null,
    })),
    ...informationCriteria(logLikelihood, countParameters(freedom, names.length), data.count),
    warnings: [
      ...warnings,
      ...(converged ? [] : [unsettled(iterations)]),
      ...(start ? twinWarnings(start, freedom) : []),
    ],
    candidates,
  };
}

function dataOf(table: PlainRows, names: readonly string[], { fixedMeans, covariances }: Freedom): Data {
  names.forEach((name, j) => {
    const isNeeded = covariances.includes(true) || fixedMeans.some((fixed) => !fixed.includes(j));
    if (!isNeeded || table.columns[j]?.some((cell) => !Number.isNaN(cell))) return;
    throw new EvidenceError(`no row has a value of ${name}, so its numbers can't be fitted`);
  });
  const groups = groupByPattern(table).filter(({ observedCount }) => observedCount > 0);
  if (groups.length === 0) throw new EvidenceError("no row has a value, so there is nothing to fit to");
  return { table, groups, count: groups.reduce((sum, { rows }) => sum + rows.length, 0) };
}

/** Components that start alike get the same share of every row, so EM can't part them. */
function twinWarnings({ means, covariances }: Mixture, { fixedMeans }: Freedom): string[] {
  const keys = means.map((mean) => mean.join());
  return keys.flatMap((key, k) => {
    const first = keys.indexOf(key);
    const isTwin = first < k && covariances[first].data.every((entry, i) => entry === covariances[k].data[i]);
    if (!isTwin || fixedMeans[first].join() !== fixedMeans[k].join()) return [];
    return `Components ${first + 1} and ${k + 1} start alike, so EM can't tell them apart; start their means apart.`;
  });
}

/** Numbers that were given stay as they were written, not as they were normalised. */
function withEstimates(model: GaussianMixtureModel, mixture: Mixture, freedom: Freedom): KnownMixtureModel {
  const {
    components: _count,
    restarts: _restarts,
    ...given
  } = copyOf(model) as GaussianMixtureModel & KnownMixtureModel;
  return {
    ...given,
    weights: freedom.weights ? [...mixture.weights] : given.weights,
    means: mixture.means.map((mean) => [...mean]),
    covariances: mixture.covariances.map((own, k) => (freedom.covariances[k] ? own.toRows() : given.covariances[k])),
  };
}

function numberAt(model: KnownMixtureModel, path: Path): number {
  return path.reduce<unknown>((node, key) => (node as Record<string, unknown>)[key], model) as number;
}
