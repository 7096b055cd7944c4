import { QueryError } from "@liftpgm/core";
import { internals } from "@liftpgm/gmm-approx";
import { type LinearEquation, linearGaussianJoint } from "@liftpgm/linalg-kronecker";
import type { Configurations } from "./configurations";
import { configurationOf, countConfigurations, type Network, parentsFirst } from "./network";
import { remember } from "./remember";

/** What it takes to set up one configuration, counted as operations. */
const OVERHEAD = 5000;

/** So many are set up sooner than they are compared. */
const FEW_COVARIANCES = 64;

/** How many more numbers the blocks of one job may keep for later rows and queries. */
export class Room {
  left: number = 2 ** 23;
}

/** A variable's cases, numbered alike where they differ only in their intercept. */
interface Spreads {
  readonly count: number;
  readonly ofCase: readonly number[];
}

function spreadsOf(cases: readonly LinearEquation[]): Spreads {
  const numbers = new Map<string, number>();
  const ofCase = cases.map(({ variance, parents }) => remember(numbers, `${variance};${parents}`, () => numbers.size));
  return { count: numbers.size, ofCase };
}

/**
 * Continuous variables that are joined through unobserved ones. Once its discrete parents have values it is one
 * Gaussian, in which parents with a known value are constants.
 */
export class Block {
  /** The unobserved discrete parents, parents first. */
  readonly switches: readonly number[];
  /** The observed members. */
  readonly observed: readonly number[];
  readonly configurations: number;
  /** Operations for one configuration. */
  readonly costEach: number;
  private readonly given: readonly number[];
  /** The position of each unobserved member. */
  private readonly positions: ReadonlyMap<number, number>;
  private readonly observedPositions: readonly number[];
  /** Set if cases share their covariances, as those do that only shift a mean. */
  private readonly spreads: readonly Spreads[] | undefined;
  private readonly kept: Map<number, internals.Conditional> = new Map();
  /** By position, for the latest configuration: the prior mean, the size of its terms, and the evidence. */
  private readonly mean: Float64Array;
  private readonly magnitudes: Float64Array;
  private readonly evidence: Float64Array;

  /** @param members Parents first, with every unobserved continuous parent among them. */
  constructor(
    private readonly network: Network,
    readonly members: readonly number[],
    isHidden: (variable: number) => boolean,
    private readonly room: Room,
  ) {
    const { length } = members;
    this.given = parentsFirst(
      network,
      members.flatMap((member) => network.nodes[member].given),
    );
    this.switches = this.given.filter(isHidden);
    this.observed = members.filter((member) => !isHidden(member));
    this.configurations = countConfigurations(network.sizes, this.switches);
    // The cube also keeps a covariance from outgrowing the memory where little is observed.
    this.costEach = OVERHEAD + 10 * length ** 2 + length * Math.max(this.observed.length, length / 5) ** 2;
    const spreads =
      this.configurations > FEW_COVARIANCES
        ? members.map((member) => spreadsOf(network.nodes[member].cases))
        : undefined;
    const covariances = spreads?.reduce((product, { count }) => product * count, 1) ?? Infinity;
    this.spreads = covariances < countConfigurations(network.sizes, this.given) ? spreads : undefined;
    this.positions = new Map(members.flatMap((member, i) => (isHidden(member) ? [[member, i]] : [])));
    this.observedPositions = [...members.keys()].filter((i) => !isHidden(members[i]));
    [this.mean, this.magnitudes, this.evidence] = [0, 1, 2].map(() => new Float64Array(length));
  }

  /**
   * The log density of the observed members, and how many of them the others determine.
   * @param values By variable, with the switches assigned.
   */
  weigh(values: Float64Array): { logDensity: number; constraints: number } {
    const conditional = this.select(values);
    const logDensity = conditional.logDensity(this.mean, this.evidence, true, this.magnitudes);
    for (const position of conditional.constraints) this.requireNoiseless(this.observed[position], values);
    return { logDensity, constraints: conditional.constraints.length };
  }

  /**
   * The posterior of some unobserved members, with a component for each configuration of the switches.
   * @param values The known values. Those of unobserved discrete variables are overwritten, also later.
   */
  components(targets: readonly number[], configurations: Configurations, values: Float64Array): internals.Components {
    const positions = targets.map((target) => this.positions.get(target) ?? -1);
    const conditionalOf = (c: number): internals.Conditional => {
      configurations.assign(c, values);
      return this.select(values);
    };
    const { weights } = configurations;
    const result = new internals.Components(weights, targets.length, (c, out) =>
      conditionalOf(c).covarianceOf(positions, out),
    );
    for (let c = 0; c < weights.length; c++) {
      conditionalOf(c).addMoments(this.mean, this.evidence, positions, result);
    }
    return result;
  }

  /** Fills the vectors for the configuration in `values`, and returns its Gaussian. */
  private select(values: Float64Array): internals.Conditional {
    const { members, mean, magnitudes, evidence, positions } = this;
    const { nodes, sizes } = this.network;
    const equationOf = (member: number): LinearEquation =>
      nodes[member].cases[configurationOf(sizes, nodes[member].given, values)];
    for (let i = 0; i < members.length; i++) {
      const { intercept, parents } = equationOf(members[i]);
      mean[i] = intercept;
      magnitudes[i] = Math.abs(intercept);
      evidence[i] = values[members[i]];
      for (const edge of parents) {
        const position = positions.get(edge[0]);
        const term = edge[1] * (position === undefined ? values[edge[0]] : mean[position]);
        mean[i] += term;
        magnitudes[i] += Math.abs(position === undefined ? term : edge[1] * magnitudes[position]);
      }
    }
    const key = this.keyOf(values);
    const kept = this.kept.get(key);
    if (kept) return kept;
    const { covariance } = linearGaussianJoint(
      members.map(equationOf).map(({ variance, parents }) => ({
        intercept: 0,
        variance,
        parents: parents.map((edge) => [positions.get(edge[0]) ?? -1, edge[1]] as const).filter((edge) => edge[0] >= 0),
      })),
    );
    const overflowed = members.find((_, i) => !Number.isFinite(covariance.get(i, i)));
    if (overflowed !== undefined) throw new QueryError(`the variance of ${nodes[overflowed].name} is beyond 1e308`);
    const conditional = new internals.Conditional(covariance, this.observedPositions);
    if (this.room.left > 0 && Number.isSafeInteger(key)) {
      this.kept.set(key, conditional);
      this.room.left -= 2 * members.length ** 2 + 200;
    }
    return conditional;
  }

  /** Tells apart configurations whose covariances differ, by whichever count is smaller. */
  private keyOf(values: Float64Array): number {
    const { nodes, sizes } = this.network;
    if (!this.spreads) return configurationOf(sizes, this.given, values);
    return this.spreads.reduce(
      (key, { count, ofCase }, i) => key * count + ofCase[configurationOf(sizes, nodes[this.members[i]].given, values)],
      0,
    );
  }

  /** A variable with noise only looks determined, when rounding has swallowed that noise. */
  private requireNoiseless(variable: number, values: Float64Array): void {
    const { name, given, cases } = this.network.nodes[variable];
    if (cases[configurationOf(this.network.sizes, given, values)].variance === 0) return;
    throw new QueryError(
      `the noise of ${name} is lost in rounding beside the variance that its unobserved parents give it; ` +
        "give them narrower priors, or write variance 0",
    );
  }
}
