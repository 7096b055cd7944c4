import {
  type ContinuousAnswer,
  checkDraws,
  checkProbability,
  NormalAnswer,
  normalCdf,
  normalDensity,
  normalQuantile,
  seededRandom,
} from "@liftpgm/core";

/** One Gaussian of a variable's distribution. With variance 0 it is a point. */
export interface ScalarComponent {
  readonly weight: number;
  readonly mean: number;
  readonly variance: number;
}

/** A variable whose distribution is a mixture of Gaussians. */
export class MixtureAnswer implements ContinuousAnswer {
  declare readonly variable: string;
  declare readonly mean: number;
  declare readonly variance: number;
  #components: readonly ScalarComponent[] | (() => readonly ScalarComponent[]) | undefined;

  /** @param components Called when more than the moments is asked for. Without it the answer is one Gaussian. */
  constructor(variable: string, mean: number, variance: number, components?: () => readonly ScalarComponent[]) {
    this.variable = variable;
    this.mean = mean;
    this.variance = variance;
    this.#components = components;
  }

  get standardDeviation(): number {
    return Math.sqrt(this.variance);
  }

  /** Their weights sum to 1. */
  get components(): readonly ScalarComponent[] {
    if (typeof this.#components === "function") this.#components = this.#components();
    return this.#components ?? [{ weight: 1, mean: this.mean, variance: this.variance }];
  }

  density(x: number): number {
    let sum = 0;
    for (const { weight, mean, variance } of this.components)
      sum += weight * new NormalAnswer({ variable: this.variable }, mean, variance).density(x);
    return sum;
  }

  cdf(x: number): number {
    let sum = 0;
    for (const { weight, mean, variance } of this.components)
      sum += weight * new NormalAnswer({ variable: this.variable }, mean, variance).cdf(x);
    return Math.min(1, sum);
  }

  quantile(p: number): number {
    checkProbability(p);
    if (this.variance === 0) return this.mean;
    // The mirror image keeps the digits of the upper tail.
    return p <= 0.5 ? lowerQuantile(this, p, 1) : 0 - lowerQuantile(this, 1 - p, -1);
  }

  sample(count: number, seed?: number): Float64Array {
    checkDraws(count, 1);
    const random = seededRandom(seed);
    const { components } = this;
    const weights = components.map(({ weight }) => weight);
    return new Float64Array(count).map(() => {
      const { mean, variance } = components[random.choose(weights)];
      return mean + Math.sqrt(variance) * random.normal();
    });
  }
}

/** The latest standard quantile of each tail: a table's intervals all have one level. */
const latest = { lower: { p: 0.5, z: 0 }, upper: { p: 0.5, z: 0 } };

/**
 * For `side` · the variable, the least x where the distribution function reaches p ≤ ½, or in the mirror image passes
 * it. Halley's steps, inside a bracket that starts at the components' own quantiles.
 */
function lowerQuantile(answer: MixtureAnswer, p: number, side: 1 | -1): number {
  const { components } = answer;
  const standard = side > 0 ? latest.lower : latest.upper;
  if (standard.p !== p) [standard.p, standard.z] = [p, normalQuantile(p)];
  const negligible = 1e-17 * p;
  let [low, high] = [Infinity, -Infinity];
  for (const { weight, mean, variance } of components) {
    if (weight <= negligible) continue;
    const own = side * mean + (variance && Math.sqrt(variance) * standard.z);
    low = Math.min(low, own);
    high = Math.max(high, own);
  }
  if (p === 0 || low === high) return low;
  const resolution = Number.EPSILON * Math.max(Math.abs(low), Math.abs(high));
  let x = Math.min(high, Math.max(low, side * answer.mean + answer.standardDeviation * standard.z));
  for (let lastExcess = Infinity; high - low > 2 * resolution;) {
    let [excess, density, slope, isSmooth] = [-p, 0, 0, true];
    for (const { weight, mean, variance } of components) {
      if (weight <= negligible) continue;
      const gap = x - side * mean;
      if (variance === 0) {
        excess += gap >= 0 ? weight : 0;
        isSmooth = false;
        continue;
      }
      const scale = 1 / Math.sqrt(variance);
      const own = weight * scale * normalDensity(gap * scale);
      excess += weight * normalCdf(gap * scale);
      density += own;
      slope -= own * gap * scale * scale;
    }
    if (side < 0 ? excess > 0 : excess >= 0) high = x;
    else low = x;
    const bend = (excess * slope) / (2 * density * density);
    const next = x - excess / density / (Math.abs(bend) < 0.5 ? 1 - bend : 1);
    const inside = next >= low && next <= high;
    // The error of a step is the cube of the one before, where it meets no jump.
    if (inside && Math.abs(excess) < (isSmooth && Math.abs(bend) < 1e-5 ? 1e-5 : 1e-12) * p) return next;
    x = inside && Math.abs(excess) < lastExcess / 2 ? next : (low + high) / 2;
    lastExcess = Math.abs(excess);
  }
  const point = components.find(({ mean, variance }) => variance === 0 && side * mean >= low && side * mean <= high);
  return point ? side * point.mean : high;
}
