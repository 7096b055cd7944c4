import { checkModel, copyOf, isFree, ModelError, type Path, textOf } from "@liftpgm/core";
import { cholesky, type Dense, dense, withScratch } from "@liftpgm/linalg-kronecker";
import { Mixture } from "./mixture";
import { type GaussianMixtureModel, gaussianMixtureSchema } from "./schema";
import { type Envelope, envelopeOf } from "./screen";

/** How far a sum of probabilities may miss 1, and a correlation matrix symmetry or definiteness. */
const TOLERANCE = 1e-6;

const ARRAY_DEPTHS = { weights: 1, means: 2, covariances: 3 } as const;
const ARRAYS = Object.keys(ARRAY_DEPTHS) as (keyof typeof ARRAY_DEPTHS)[];

type Entry = number | { readonly fit: number };

export interface ReadModel {
  readonly model: GaussianMixtureModel;
  readonly names: readonly string[];
  /** The numbers or their starting values. Undefined if the model only says how many components to fit. */
  readonly mixture: Mixture | undefined;
  /** Where the first `{ fit }` stands, if there is one. */
  readonly firstFree: Path | undefined;
}

/** Checks a model once, at K·N³/3 operations, and copies its numbers. */
export function readModel(given: unknown): ReadModel {
  const model = checkSchema(given);
  const names = model.variables.map((name) => textOf(name).trim());
  const seen = new Set<string>();
  names.forEach((name, i) => {
    if (name === "") throw new ModelError("a variable needs a name", { path: ["variables", i] });
    if (seen.has(name)) throw new ModelError(`${name} is listed twice`, { path: ["variables", i] });
    seen.add(name);
  });
  const { weights, means, covariances } = model;
  if (model.components !== undefined) {
    const key = ARRAYS.find((array) => model[array]);
    if (key) throw new ModelError(`give either "components" to fit, or the numbers, not both`, { path: [key] });
    return { model, names, mixture: undefined, firstFree: undefined };
  }
  if (!weights || !means || !covariances) {
    const key = ARRAYS.find((array) => !model[array]);
    throw new ModelError(`the key "${key}" is missing; to fit a mixture from scratch, write only "components: 3"`);
  }
  if (model.restarts !== undefined) throw new ModelError(`goes only with "components"`, { path: ["restarts"] });

  let firstFree: Path | undefined;
  const read = (entries: readonly Entry[], path: Path, out: Float64Array, at: number = 0): Float64Array => {
    for (let i = 0; i < entries.length; i++) {
      const entry = entries[i];
      if (typeof entry !== "number") firstFree ??= [...path, i];
      out[at + i] = typeof entry === "number" ? entry : entry.fit;
    }
    return out;
  };
  const readVector = (entries: readonly Entry[], path: Path, out: Float64Array, at?: number): Float64Array =>
    read(withLength(entries, names.length, "variable", path), path, out, at);
  const shares = read(weights, ["weights"], new Float64Array(weights.length));
  normalised(shares, "the weights", ["weights"]);
  const vectors = withLength(means, weights.length, "weight", ["means"]).map((mean, k) =>
    readVector(mean, ["means", k], new Float64Array(names.length)),
  );
  const matrices = withLength(covariances, weights.length, "weight", ["covariances"]).map((rows, k) => {
    withLength(rows, names.length, "variable", ["covariances", k]);
    const covariance = dense(names.length, names.length);
    for (const [i, row] of rows.entries()) readVector(row, ["covariances", k, i], covariance.data, i * names.length);
    return covariance;
  });
  const envelopes = matrices.map((covariance, k) => checkCovariance(covariance, names, k));
  return { model, names, mixture: new Mixture(names, shares, vectors, matrices, envelopes), firstFree };
}

/** The schema library takes long over millions of numbers, so it sees means and covariances only to word a fault. */
function checkSchema(given: unknown): GaussianMixtureModel {
  const { means, covariances } = Object(given) as GaussianMixtureModel;
  if (!holdsNumbers(means, ARRAY_DEPTHS.means) || !holdsNumbers(covariances, ARRAY_DEPTHS.covariances)) {
    return checkModel(gaussianMixtureSchema, given);
  }
  const rest = checkModel(gaussianMixtureSchema, { ...(given as object), means: [], covariances: [] });
  return { ...rest, means: copyOf(means), covariances: copyOf(covariances) };
}

function holdsNumbers(list: unknown, depth: number): boolean {
  if (!Array.isArray(list)) return false;
  for (let i = 0; i < list.length; i++) {
    const entry: unknown = list[i];
    if (depth > 1) {
      if (!holdsNumbers(entry, depth - 1)) return false;
    } else if (!Number.isFinite(entry) && !(isFree(entry) && Number.isFinite(entry.fit))) return false;
  }
  return true;
}

function withLength<T>(list: readonly T[], length: number, each: string, path: Path): readonly T[] {
  if (list.length === length) return list;
  throw new ModelError(`needs ${length} entries, one for each ${each}, but has ${list.length}`, { path });
}

/** Scales probabilities that miss 1 only by rounding, in place. */
export function normalised(probabilities: Float64Array, what: string, path: Path): Float64Array {
  const total = probabilities.reduce((sum, p) => sum + p, 0);
  if (Math.abs(total - 1) > TOLERANCE * (1 + 1e-9)) {
    throw new ModelError(`${what} must sum to 1, but sum to ${Number(total.toPrecision(10))}`, { path });
  }
  for (let i = 0; i < probabilities.length; i++) probabilities[i] /= total;
  return probabilities;
}

/**
 * Makes `covariance` symmetric to the last bit, once it is seen to be a covariance on the correlation scale.
 * Returns its envelope, unless it is close to singular.
 */
function checkCovariance(covariance: Dense, names: readonly string[], k: number): Envelope | undefined {
  const { data, rows: size } = covariance;
  const refuse = (reason: string, ...place: number[]): never => {
    throw new ModelError(`the covariance of component ${k + 1} ${reason}`, { path: ["covariances", k, ...place] });
  };
  const variances = new Float64Array(size).map((_, i) => covariance.get(i, i));
  const deviations = variances.map((variance, i) =>
    variance >= 0 ? Math.sqrt(variance) : refuse(`gives ${names[i]} the negative variance ${variance}`, i, i),
  );
  return withScratch({ correlation: [size, size], factor: [size, size] }, ({ correlation, factor }) => {
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < i; j++) {
        const [below, above, scale] = [data[i * size + j], data[j * size + i], deviations[i] * deviations[j]];
        if (Math.abs(below - above) > TOLERANCE * scale) {
          refuse(`is not symmetric: it has ${above} and ${below} for ${names[j]} and ${names[i]}`, i, j);
        }
        if (Math.abs(below) > (1 + TOLERANCE) * scale) {
          refuse(`is not positive semidefinite: the correlation of ${names[j]} and ${names[i]} is beyond ±1`, i, j);
        }
        data[i * size + j] = data[j * size + i] = (below + above) / 2;
        correlation.data[i * size + j] = below && (below + above) / 2 / scale;
      }
      correlation.data[i * size + i] = variances[i] > 0 ? 1 : 0;
    }
    if (cholesky(factor.copyFrom(correlation), TOLERANCE).dependent.length === 0) {
      const pivots = variances.map((_, i) => factor.get(i, i) ** 2);
      return envelopeOf(variances, pivots);
    }
    for (let i = 0; i < size; i++) correlation.set(i, i, 1 + TOLERANCE);
    const [failed] = cholesky(correlation).dependent;
    if (failed === undefined) return undefined;
    return refuse(
      `is not positive semidefinite: the correlations of ${names[failed]} contradict those before it`,
      failed,
    );
  });
}
