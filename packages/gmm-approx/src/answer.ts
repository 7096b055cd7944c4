import {
  type ContinuousAnswer,
  checkDraws,
  checkProbability,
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
    return densityAt(this.components, x);
  }

  cdf(x: number): number {
    return Math.min(1, cdfAt(this.components, x));
  }

  quantile(p: number): number {
    checkProbability(p);
    if (this.variance === 0) return this.mean;
    if (p <= 0.5) return lowerQuantile(this.components, p, false);
    // The mirror image keeps the digits of the upper tail.
    const mirrored = this.components.map(({ weight, mean, variance }) => ({ weight, mean: -mean, variance }));
    return 0 - lowerQuantile(mirrored, 1 - p, true);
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

function densityAt(components: readonly ScalarComponent[], x: number): number {
  let sum = 0;
  for (const { weight, mean, variance } of components) {
    const deviation = Math.sqrt(variance);
    if (deviation > 0) sum += (weight * normalDensity((x - mean) / deviation)) / deviation;
    else if (x === mean) return Infinity;
  }
  return sum;
}

function cdfAt(components: readonly ScalarComponent[], x: number): number {
  let sum = 0;
  for (const { weight, mean, variance } of components) {
    sum += weight * (variance > 0 ? normalCdf((x - mean) / Math.sqrt(variance)) : Number(x >= mean));
  }
  return sum;
}

/** The least x whose distribution function reaches p, or `passes` it: Newton's steps inside a shrinking bracket. */
function lowerQuantile(all: readonly ScalarComponent[], p: number, passes: boolean): number {
  const components = all.filter(({ weight }) => weight > 1e-17 * p);
  const z = normalQuantile(p);
  let [low, high, x] = [Infinity, -Infinity, 0];
  for (const { weight, mean, variance } of components) {
    const own = variance > 0 ? mean + Math.sqrt(variance) * z : mean;
    low = Math.min(low, own);
    high = Math.max(high, own);
    x += weight * own;
  }
  if (p === 0 || low === high) return low;
  const resolution = Number.EPSILON * Math.max(Math.abs(low), Math.abs(high));
  for (let lastExcess = Infinity; high - low > 2 * resolution; ) {
    const excess = cdfAt(components, x) - p;
    const density = densityAt(components, x);
    const newton = x - excess / density;
    if (passes ? excess > 0 : excess >= 0) high = x;
    else low = x;
    const inside = newton >= low && newton <= high && density < Infinity;
    if (inside && Math.abs(excess) < 1e-9 * p) return newton;
    x = inside && Math.abs(excess) < lastExcess / 2 ? newton : (low + high) / 2;
    lastExcess = Math.abs(excess);
  }
  const point = components.find(({ mean, variance }) => variance === 0 && mean >= low && mean <= high);
  return point?.mean ?? high;
}
