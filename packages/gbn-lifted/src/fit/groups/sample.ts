import { LOG_TWO_PI } from "@liftpgm/core";
import { type Dense, dense, product } from "@liftpgm/linalg-kronecker";
import type { Variable } from "../../model/network";
import type { Parameter, Parameters } from "../../model/parameters";
import { addScaled, dot } from "../../system/vectors";
import { type Change, LEAST_VARIANCE, type Sample } from "../sample";
import { GroupCovariance } from "./covariance";
import { reduce } from "./reduction";
import type { GroupedTable } from "./table";

/** A table of independent groups, each reduced to as many rows as its effects have columns. */
export class GroupedSample implements Sample {
  readonly setCount = 1;
  readonly uses: Uint8Array;
  readonly residuals: Float64Array;
  readonly weighted: Float64Array;
  readonly observations: number;
  private readonly rows: Float64Array;
  private readonly covariance: GroupCovariance;
  private inputsOnly = false;

  constructor(
    private readonly table: GroupedTable,
    private readonly parameters: Parameters,
  ) {
    const { response, effects, summands, columns, effectColumns, groups } = table;
    ({ rows: this.rows, observations: this.observations } = reduce(table));
    this.covariance = new GroupCovariance(this.rows, columns.length, effectColumns, groups);
    this.residuals = new Float64Array(this.rows.length / columns.length);
    this.weighted = new Float64Array(this.residuals.length);
    this.uses = new Uint8Array(parameters.all.length);
    for (const { constant, variance, links } of [...effects, response]) {
      for (const slot of [constant, variance, ...links.map(({ weight }) => weight)]) this.uses[slot] = 1;
    }
    for (const { constant } of summands) if (constant !== undefined) this.uses[constant] = 1;
  }

  /** How many observations are left beside the heads. They are nothing but noise. */
  private get rest(): number {
    return this.observations - this.table.groups * this.table.effectColumns;
  }

  get normaliser(): number {
    const { logDeterminant, noise } = this.covariance;
    return -0.5 * (this.observations * LOG_TWO_PI + logDeterminant + this.rest * Math.log(noise));
  }

  countLevels(levels: Float64Array): void {
    levels[this.table.response.variance] += this.observations;
    for (const { variance } of this.table.effects) levels[variance] += this.table.groups;
  }

  factorAt(values: Float64Array): boolean {
    const noise = values[this.table.response.variance];
    if (noise > 0) this.covariance.factor(this.rootAt(values), noise);
    return noise > 0;
  }

  /** How the coefficient of each effect column depends on each effect's standard normal noise. */
  private rootAt(values: Float64Array): Dense {
    const { effects, summands, effectColumns } = this.table;
    const loadings = new Map<Variable, Float64Array>();
    for (const [k, effect] of effects.entries()) {
      const { variance, links } = effect;
      const own = new Float64Array(effects.length);
      own[k] = this.parameters.isAlwaysZero(variance) ? 0 : Math.sqrt(Math.max(values[variance], LEAST_VARIANCE));
      for (const { parent, weight } of links) addScaled(own, values[weight], loadings.get(parent) as Float64Array);
      loadings.set(effect, own);
    }
    const root = dense(effectColumns, effects.length);
    for (const { link, column } of summands) {
      const own = loadings.get(link.parent);
      if (own) addScaled(root.data.subarray(column * own.length, (column + 1) * own.length), values[link.weight], own);
    }
    return root;
  }

  select(_set: number, inputsOnly: boolean): number {
    this.inputsOnly = inputsOnly;
    return 1;
  }

  findResiduals(values: Float64Array, out: Float64Array): void {
    const { response, effects, summands, columns, ones, responses } = this.table;
    const carried = (slot: number): number => values[slot] * this.parameters.carriesMean[slot];
    const means = new Map<Variable, number>();
    for (const effect of effects) {
      const inherited = effect.links.map(({ parent, weight }) => carried(weight) * (means.get(parent) as number));
      means.set(
        effect,
        inherited.reduce((a, b) => a + b, values[effect.constant]),
      );
    }
    const coefficients = new Float64Array(columns.length);
    coefficients[responses] = this.inputsOnly ? 0 : 1;
    coefficients[ones] = -values[response.constant];
    for (const { link, column, constant } of summands) {
      const mean = constant === undefined ? (means.get(link.parent) ?? 1) : values[constant];
      coefficients[column] -= carried(link.weight) * mean;
    }
    combineColumns(this.rows, coefficients, out);
  }

  solve(vector: Float64Array, out: Float64Array = this.weighted): number {
    return this.covariance.solve(vector, out);
  }

  changes(parameters: readonly Parameter[], values: Float64Array): (Change | undefined)[] {
    const { covariance, weighted, table } = this;
    const [root, information] = [this.rootAt(values), covariance.information()];
    return parameters.map((parameter): Change | undefined => {
      if (!this.uses[parameter.slot]) return undefined;
      if (parameter.slot === table.response.variance) {
        const trace = covariance.inverseTrace() + this.rest / covariance.noise;
        return { trace, timesWeighted: () => weighted.slice() };
      }
      const half = product(this.rootChange(root, parameter, values), root.t);
      const change = half.clone();
      addScaled(change.data, 1, half.t.clone().data);
      return { trace: dot(change.data, information.data), timesWeighted: () => covariance.times(change, weighted) };
    });
  }

  /** The root is linear in a weight, and each of its columns in one standard deviation. */
  private rootChange(root: Dense, { slot, role }: Parameter, values: Float64Array): Dense {
    if (role !== "variance") {
      const moved = this.rootAt(values.with(slot, values[slot] + 1));
      addScaled(moved.data, -1, root.data);
      return moved;
    }
    const own = this.table.effects.findIndex(({ variance }) => variance === slot);
    const factor = 0.5 / Math.max(values[slot], LEAST_VARIANCE);
    const entries = root.data.map((entry, i) => (i % root.columns === own ? factor * entry : 0));
    return dense(root.rows, root.columns, entries);
  }
}

function combineColumns(rows: Float64Array, coefficients: Float64Array, out: Float64Array): void {
  for (let row = 0, at = 0; row < out.length; row++) {
    let sum = 0;
    for (let k = 0; k < coefficients.length; k++) sum += rows[at++] * coefficients[k];
    out[row] = sum;
  }
}
