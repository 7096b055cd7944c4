import { EvidenceError, type FitOptions, type FitProgress, fitCheckpoint } from "@liftpgm/core";
import { type Dense, type Evaluation, type Maximum, maximise } from "@liftpgm/linalg-kronecker";

import { Coordinates, type Loading } from "./coordinates";
import type { Profile, ProfilePoint } from "./profile";
import type { Score } from "./score";

export interface Found extends Pick<Maximum, "converged" | "iterations" | "unsettled" | "atBound"> {
  readonly point: ProfilePoint;
  /** From the maximum, or from less than a tenth of a standard error away. */
  readonly score: Score;
  /** The stand-in for minus the Hessian there. */
  readonly information: Dense;
}

interface Stage {
  readonly coordinates?: Coordinates;
  /** The places that stay as they are. */
  readonly held?: readonly number[];
  /** Ends as soon as the variances are of the right order. */
  readonly isWarmUp?: boolean;
  /** Doesn't take a short step as a sign of arrival. */
  readonly isThorough?: boolean;
}

const AS_WRITTEN = new Coordinates([]);
/** The loss of likelihood at a tenth of a standard error. */
const NEAR = 5e-3;
const NEGLIGIBLE_LOSS = 1e-7;
/** A climb of more steps wasn't converging as Newton's method does, so its last short step proves little. */
const BRISK = 6;
const WARMED_UP = Symbol("warmed up");

/** Newton's method on the average information, from these values by slot. */
export async function search(
  profile: Profile,
  start: Float64Array,
  loadings: readonly Loading[],
  options: FitOptions,
): Promise<Found> {
  const climber = new Climber(profile, start, options);
  const weights = profile.searched.flatMap(({ role }, k) => (role === "variance" ? [] : [k]));
  // Steps in a weight mean little while the variances are far off.
  if (weights.length > 0) await climber.warmUp(weights);
  const coordinates = new Coordinates(loadings);
  climber.leaveBounds(coordinates.deviations);
  let maximum = await climber.climb({ coordinates });
  // Beside a deviation near 0 its loadings can turn along a curved ridge, where every step is short.
  if (maximum.converged && loadings.length > 0 && maximum.iterations > BRISK)
    maximum = await climber.climb({ coordinates, isThorough: true });
  // Only a variance can end at exactly 0, and only the parameters themselves can be named as unsettled.
  let isUnfinished = loadings.length > 0 && (!maximum.converged || climber.isNearZero(coordinates.deviations));
  for (let round = 0; isUnfinished && round <= coordinates.deviations.size; round++) {
    const held = climber.dropVanishing(coordinates);
    maximum = await climber.climb({ held });
    isUnfinished = coordinates.idleWeights(maximum.x).some((k) => !held.includes(k));
  }
  const { point, score, iterations } = climber;
  const position = Float64Array.from(profile.searched, ({ slot }) => point.values[slot]);
  const information = coordinates.informationAtBounds(position, score.gradient, score.information);
  return { ...maximum, iterations, point, score, information };
}

/** Runs the maximiser in stages, each from where the last one ended. */
class Climber {
  iterations = 0;
  private position: Float64Array;
  private latest?: ProfilePoint;
  private scored?: ProfilePoint;
  private readonly checkpoint: (progress: FitProgress) => Promise<void>;

  constructor(
    private readonly profile: Profile,
    start: Float64Array,
    private readonly options: FitOptions,
  ) {
    this.checkpoint = fitCheckpoint(options);
    this.position = Float64Array.from(profile.searched, ({ slot }) => start[slot]);
    this.latest = profile.at(this.position);
  }

  get point(): ProfilePoint {
    if (this.latest) return this.latest;
    throw new EvidenceError(
      "the likelihood can't be computed at the starting values; start the variances nearer to that of the data",
    );
  }

  /** That of the last point whose derivatives were taken, if the search ended next to it. */
  get score(): Score {
    const { point, scored } = this;
    const isNear =
      scored &&
      Math.abs(scored.value - point.value) < NEAR &&
      scored.values.every((value, slot) => (value === 0) === (point.values[slot] === 0));
    return (isNear ? scored : point).score();
  }

  async warmUp(weights: readonly number[]): Promise<void> {
    try {
      if (!this.point.score().hasRightScale) await this.climb({ held: weights, isWarmUp: true });
    } catch (reason) {
      if (reason !== WARMED_UP) throw reason;
    }
  }

  /** Lifts these variances from 0, where a standard deviation has no slope, by a part of their standard errors. */
  leaveBounds(places: ReadonlySet<number>): void {
    const zeros = [...places].filter((k) => this.position[k] === 0);
    if (zeros.length === 0) return;
    const { information } = this.point.score();
    this.moveTo(
      this.position.map((value, k) => (zeros.includes(k) ? (information.get(k, k) || 1) ** -0.5 / 4 : value)),
    );
  }

  isNearZero(places: ReadonlySet<number>): boolean {
    return [...places].some((k) => this.position[k] ** 2 * this.score.information.get(k, k) < 1e-2);
  }

  /** Sets to 0 each column of the factor that costs no likelihood. Returns the weights that this leaves idle. */
  dropVanishing(coordinates: Coordinates): number[] {
    for (const deviation of coordinates.deviations) {
      const [before, { value }] = [this.position, this.point];
      const dropped = this.moveTo(
        coordinates.toParameters(coordinates.fromParameters(before).with(deviation, 0)).parameters,
      );
      if (!dropped || dropped.value < value - NEGLIGIBLE_LOSS) this.moveTo(before);
    }
    return coordinates.idleWeights(this.position);
  }

  climb({ coordinates = AS_WRITTEN, held = [], isWarmUp = false, isThorough = false }: Stage): Promise<Maximum> {
    const { searched } = this.profile;
    const fewestLevels = isThorough ? 1 : this.profile.fewestLevels;
    const { maxIterations } = this.options;
    const start = coordinates.fromParameters(this.position);
    const boundOf = (k: number, free: number): number => (held.includes(k) ? start[k] : free);
    return maximise({
      start,
      lower: searched.map(({ role }, k) =>
        boundOf(k, role === "variance" && !coordinates.deviations.has(k) ? 0 : -Infinity),
      ),
      upper: searched.map((_, k) => boundOf(k, Infinity)),
      // The more levels a variance has, the nearer the average information is to the Hessian, and the last step to exact.
      tolerance: Math.min(1e-4, 1e-12 + (fewestLevels / 1e4) ** 4),
      shortfall: 10 / fewestLevels,
      maxIterations: maxIterations === undefined ? undefined : maxIterations - this.iterations,
      evaluate: (x) => this.evaluate(coordinates, x),
      onIteration: async ({ value, x }) => {
        await this.checkpoint({ iteration: ++this.iterations, logLikelihood: value });
        if (isWarmUp && this.moveTo(x)?.score().hasRightScale) throw WARMED_UP;
      },
    });
  }

  private evaluate(coordinates: Coordinates, x: Float64Array): number | Evaluation {
    const { parameters } = coordinates.toParameters(x);
    const point = parameters.every(Number.isFinite) ? this.moveTo(parameters) : undefined;
    if (!point) return -Infinity;
    const derivatives: Evaluation["derivatives"] = () => {
      this.scored = point;
      return coordinates.derivatives(x, point.score().gradient, point.score().stepInformation);
    };
    return { value: point.value, derivatives };
  }

  /** Evaluates the likelihood, unless the position is the last one up to a change of coordinates. */
  private moveTo(position: Float64Array): ProfilePoint | undefined {
    if (position.some((value, k) => Math.abs(value - this.position[k]) > 1e-15 * Math.abs(value))) {
      this.position = position;
      this.latest = this.profile.at(position);
    }
    return this.latest;
  }
}
