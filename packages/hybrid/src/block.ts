import { QueryError } from "@liftpgm/core";
import { internals } from "@liftpgm/gmm-approx";
import { type Dense, type LinearEquation, linearGaussianJoint } from "@liftpgm/linalg-kronecker";
import { coefficientsOf, type Spreads, spreadsOf } from "./cases";
import type { Configurations } from "./configurations";
import { configurationOf, countConfigurations, type Network, parentsFirst } from "./network";
import { Layout, NoisyGaussian } from "./noisy-gaussian";

/** What it takes to set up one configuration, counted as operations. */
const OVERHEAD = 5000;

/** So many are set up sooner than they are compared. */
const FEW_COVARIANCES = 64;

/** How many more numbers the blocks of one job may keep for later rows and queries. */
export interface Room {
  left: number;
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
  /** The unobserved members. */
  readonly hidden: readonly number[];
  /** How many of the observed members the others determined when the block was last weighed. */
  constraints: number = 0;
  private readonly given: readonly number[];
  private readonly layout: Layout;
  private readonly coefficients: readonly Float64Array[];
  /** Whether every case of every observed member has noise. */
  private readonly isNoisy: boolean;
  private latest: { readonly targets: readonly number[]; readonly positions: readonly number[] } | undefined;
  /** Set if cases share their covariances, as those do that only shift a mean. */
  private readonly spreads: readonly Spreads[] | undefined;
  private readonly kept: Map<number, internals.ConditionedGaussian> = new Map();
  private readonly covariances: WeakMap<internals.ConditionedGaussian, Dense> = new WeakMap();
  /** By position, for the latest configuration: the prior mean and the evidence. */
  private readonly mean: Float64Array;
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
    this.hidden = members.filter(isHidden);
    this.coefficients = members.map((member) => coefficientsOf(network.nodes[member]));
    this.isNoisy = this.observed.every((member) => network.nodes[member].cases.every(({ variance }) => variance > 0));
    this.configurations = countConfigurations(network.sizes, this.switches);
    // The cube also keeps a covariance from outgrowing the memory where little is observed.
    this.costEach = OVERHEAD + 10 * length ** 2 + length * Math.max(this.observed.length, length / 5) ** 2;
    const spreads =
      this.configurations > FEW_COVARIANCES
        ? members.map((member) => spreadsOf(network.nodes[member].cases))
        : undefined;
    const covariances = spreads?.reduce((product, { count }) => product * count, 1) ?? Infinity;
    this.spreads = covariances < countConfigurations(network.sizes, this.given) ? spreads : undefined;
    this.layout = new Layout(members, isHidden);
    this.mean = new Float64Array(length);
    this.evidence = new Float64Array(length);
  }

  /**
   * The log density of the observed members.
   * @param values By variable, with the switches assigned. Those of unobserved members are overwritten.
   */
  weigh(values: Float64Array): number {
    const conditional = this.select(values);
    const logDensity = conditional.logDensity(this.mean, this.evidence, true);
    this.constraints = conditional.constraints.length;
    if (this.constraints === 0) return logDensity;
    for (const position of conditional.constraints) this.requireNoiseless(this.observed[position], values);
    return conditional.logDensity(this.mean, this.evidence, true, this.magnitudes(values));
  }

  /**
   * The posterior of some unobserved members, with a component for each configuration of the switches.
   * @param values The known values. Those of unobserved variables are overwritten, also later.
   */
  components(targets: readonly number[], configurations: Configurations, values: Float64Array): internals.Components {
    if (this.latest?.targets !== targets) {
      this.latest = { targets, positions: targets.map((target) => this.positionOf(target)) };
    }
    const { positions } = this.latest;
    const conditionalOf = (c: number): internals.ConditionedGaussian => {
      configurations.assign(c, values);
      return this.select(values);
    };
    const { weights } = configurations;
    const result = new internals.Components(weights, positions, conditionalOf);
    for (let c = 0; c < weights.length; c++) {
      conditionalOf(c).addMoments(this.mean, this.evidence, positions, result);
    }
    for (let at = 0; at < result.variances.length; at++) {
      this.requireFinite(targets[at % targets.length], result.variances[at]);
    }
    return result;
  }

  /** Overwrites the unobserved members' values with their means, and returns their covariance, which is not to be changed. */
  fillIn(values: Float64Array): Dense {
    const { hidden } = this;
    const hiddenPositions = this.layout.hidden;
    const conditional = this.select(values);
    const found = { means: [], variances: [] };
    conditional.addMoments(this.mean, this.evidence, hiddenPositions, found);
    for (let i = 0; i < hidden.length; i++) values[hidden[i]] = found.means[i];
    return this.covariances.getOrInsertComputed(conditional, () => conditional.covarianceOf(hiddenPositions));
  }

  /** Fills the vectors for the configuration in `values`, and returns its Gaussian. */
  private select(values: Float64Array): internals.ConditionedGaussian {
    const { members, mean, evidence } = this;
    const { nodes, sizes } = this.network;
    for (let i = 0; i < members.length; i++) {
      const { given, parents } = nodes[members[i]];
      const numbers = this.coefficients[i];
      let at = configurationOf(sizes, given, values) * (parents.length + 1);
      let sum = numbers[at++];
      for (let p = 0; p < parents.length; p++) sum += numbers[at++] * values[parents[p]];
      mean[i] = sum;
      if (this.layout.places[i] >= 0) values[members[i]] = sum;
      else evidence[i] = values[members[i]];
    }
    const key = this.keyOf(values);
    return this.kept.get(key) ?? this.setUp(key, values);
  }

  /** Of an unobserved member, or else -1. */
  private positionOf(variable: number): number {
    return this.layout.hidden[this.layout.placeOfParent.get(variable) ?? -1] ?? -1;
  }

  private equationOf(member: number, values: Float64Array): LinearEquation {
    const { given, cases } = this.network.nodes[member];
    return cases[configurationOf(this.network.sizes, given, values)];
  }

  /** For each member, the size of the terms that add up to its mean, which tells how far rounding can move that. */
  private magnitudes(values: Float64Array): Float64Array {
    const sizes = new Float64Array(this.members.length);
    this.members.forEach((member, i) => {
      const { intercept, parents } = this.equationOf(member, values);
      sizes[i] = Math.abs(intercept);
      for (const [parent, weight] of parents) {
        sizes[i] += Math.abs(weight * (sizes[this.positionOf(parent)] ?? values[parent]));
      }
    });
    return sizes;
  }

  private setUp(key: number, values: Float64Array): internals.ConditionedGaussian {
    const { members } = this;
    const equations = members.map((member) => this.equationOf(member, values));
    const conditional = this.isNoisy ? new NoisyGaussian(this.layout, equations) : this.byCovariance(equations);
    if (this.room.left > 0 && Number.isSafeInteger(key)) {
      this.kept.set(key, conditional);
      this.room.left -= 2 * members.length ** 2 + 200;
    }
    return conditional;
  }

  private byCovariance(equations: readonly LinearEquation[]): internals.Conditional {
    const { covariance } = linearGaussianJoint(
      equations.map(({ variance, parents }) => ({
        intercept: 0,
        variance,
        parents: parents
          .map(([parent, weight]) => [this.positionOf(parent), weight] as const)
          .filter(([at]) => at >= 0),
      })),
    );
    for (const [i, member] of this.members.entries()) this.requireFinite(member, covariance.get(i, i));
    return new internals.Conditional(covariance, this.layout.observed);
  }

  private requireFinite(variable: number, variance: number): void {
    if (Number.isFinite(variance)) return;
    throw new QueryError(`the variance of ${this.network.nodes[variable].name} is beyond 1e308`);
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
    if (this.equationOf(variable, values).variance === 0) return;
    const { name } = this.network.nodes[variable];
    throw new QueryError(
      `the noise of ${name} is lost in rounding beside the variance that its unobserved parents give it; ` +
        "give them narrower priors, or write variance 0",
    );
  }
}
