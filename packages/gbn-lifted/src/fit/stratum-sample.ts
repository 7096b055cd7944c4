import { indicesWhere } from "../columns";
import { Copies, type DataSets } from "../lifting/copies";
import { INPUT } from "../lifting/graph";
import type { Projections } from "../lifting/projection";
import type { Stratum } from "../lifting/strata";
import { summarise } from "../lifting/summary";
import { mayCancelInputs } from "../model/network";
import type { Parameter, Parameters } from "../model/parameters";
import { Conditioning } from "../system/conditioning";
import { normaliser } from "../system/likelihood";
import type { System } from "../system/system";
import { flushCancelled } from "../system/vectors";
import { type Change, LEAST_VARIANCE, type Sample } from "./sample";
import { StratumChange } from "./stratum-change";
import { inverseParts } from "./traces";

/** A summary is made once and used in every evaluation, so it pays for wider strata than in a single query. */
const WIDEST_SUMMARY = 300;

/** One stratum's data, summarised. */
export class StratumSample implements Sample {
  readonly uses: Uint8Array;
  readonly residuals: Float64Array;
  readonly weighted: Float64Array;
  readonly multiplicity: number;
  private readonly parameters: Parameters;
  private readonly sets: DataSets;
  /** The selected set, and the places in it that aren't inputs. */
  private readonly data: Float64Array;
  private readonly responses: Int32Array;
  private readonly mayCancel: boolean;
  private inputsOnly = false;
  private latest?: Conditioning;

  constructor(
    stratum: Stratum,
    readonly system: System,
    projections: Projections,
  ) {
    const { given, graph } = system.equations;
    this.parameters = projections.lifting.network.parameters;
    this.mayCancel = mayCancelInputs(projections.lifting.network);
    this.sets = summarise(new Copies(projections, stratum, given), given.length, WIDEST_SUMMARY);
    this.multiplicity = stratum.multiplicity;
    this.data = new Float64Array(given.length);
    this.residuals = new Float64Array(system.height);
    this.weighted = new Float64Array(system.height);
    this.responses = indicesWhere(given.length, (datum) => graph.states[given[datum]] !== INPUT);
    this.uses = new Uint8Array(this.parameters.all.length);
    for (const slots of [graph.constants, graph.weights, system.variances, system.loadings.variances]) {
      markAll(this.uses, slots);
    }
  }

  get conditioning(): Conditioning {
    return this.latest as Conditioning;
  }

  get setCount(): number {
    return this.sets.count;
  }

  get observations(): number {
    return this.multiplicity * this.conditioning.rank;
  }

  get normaliser(): number {
    return normaliser(this.conditioning, this.multiplicity);
  }

  countLevels(levels: Float64Array): void {
    for (const slots of [this.system.variances, this.system.loadings.variances])
      addToAll(levels, slots, this.multiplicity);
  }

  factorAt(values: Float64Array): boolean {
    const { parameters, system } = this;
    const { variances, sparseRows } = system;
    const hasZero = parameters.all.some(
      ({ slot, role, isFree }) => isFree && role === "variance" && values[slot] === 0,
    );
    if (hasZero && sparseRows.some((row) => values[variances[row]] === 0)) return false;
    this.latest = new Conditioning(system, values, LEAST_VARIANCE, this.latest);
    const { factor, dependentRows } = this.latest;
    return !factor?.lostColumns.length && dependentRows.every((row) => parameters.isAlwaysZero(variances[row]));
  }

  select(set: number, inputsOnly: boolean): number {
    const { responses, data } = this;
    this.inputsOnly = inputsOnly;
    const weight = this.sets.read(set, data);
    for (let i = 0; inputsOnly && i < responses.length; i++) data[responses[i]] = 0;
    return weight;
  }

  findResiduals(values: Float64Array, out: Float64Array): void {
    const { equations } = this.system;
    equations.propagate(values, this.data, out);
    // What rounding leaves of a sum of inputs must not become a column of the regression.
    if (this.inputsOnly && this.mayCancel) flushCancelled(out, equations.magnitudes(values, this.data.map(Math.abs)));
  }

  solve(vector: Float64Array, out?: Float64Array): number {
    return this.conditioning.solve(vector, out);
  }

  changes(parameters: readonly Parameter[], values: Float64Array): (Change | undefined)[] {
    const parts = inverseParts(this.conditioning);
    return parameters.map((parameter) =>
      this.uses[parameter.slot] ? new StratumChange(this, parameter, values, parts) : undefined,
    );
  }
}

function markAll(flags: Uint8Array, slots: Int32Array): void {
  for (let i = 0; i < slots.length; i++) flags[slots[i]] = 1;
}

function addToAll(sums: Float64Array, slots: Int32Array, amount: number): void {
  for (let i = 0; i < slots.length; i++) sums[slots[i]] += amount;
}
