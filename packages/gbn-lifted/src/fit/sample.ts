import { indicesWhere } from "../columns";
import { Copies, type DataSets } from "../lifting/copies";
import { INPUT } from "../lifting/graph";
import type { Projections } from "../lifting/projection";
import type { Stratum } from "../lifting/strata";
import { summarise } from "../lifting/summary";
import { Conditioning } from "../system/conditioning";
import { Buffers } from "../system/likelihood";
import type { System } from "../system/system";

/** A summary is made once and used in every evaluation, so it pays for wider strata than in a single query. */
const WIDEST_SUMMARY = 300;

/**
 * A hidden variance of 0 is evaluated here instead. That changes no digit of the likelihood, and leaves its
 * derivative a quotient of two numbers that aren't 0.
 */
export const LEAST_VARIANCE = 1e-120;

/** One stratum's data, summarised, and its factors at the point that was evaluated last. */
export class StratumSample {
  readonly sets: DataSets;
  readonly multiplicity: number;
  readonly buffers: Buffers;
  /** V⁻¹ times the residuals, as of the last `weigh`. */
  readonly weighted: Float64Array;
  /** By slot, whether the stratum has that number. */
  readonly uses: Uint8Array;
  private readonly responses: Int32Array;
  private latest?: Conditioning;

  constructor(
    stratum: Stratum,
    readonly system: System,
    projections: Projections,
  ) {
    const { given, graph } = system.equations;
    this.sets = summarise(new Copies(projections, stratum, given), given.length, WIDEST_SUMMARY);
    this.multiplicity = stratum.multiplicity;
    this.buffers = new Buffers(system);
    this.weighted = new Float64Array(system.height);
    this.responses = indicesWhere(given.length, (datum) => graph.states[given[datum]] !== INPUT);
    this.uses = new Uint8Array(projections.lifting.network.parameters.all.length);
    for (const slots of [graph.constants, graph.weights, system.variances, system.loadings.variances]) {
      for (let i = 0; i < slots.length; i++) this.uses[slots[i]] = 1;
    }
  }

  get conditioning(): Conditioning {
    return this.latest as Conditioning;
  }

  factorAt(values: Float64Array): Conditioning {
    this.latest = new Conditioning(this.system, values, LEAST_VARIANCE, this.latest);
    return this.latest;
  }

  /** Puts a set of data in `buffers`, and returns its weight. With its inputs alone, residuals are −Xβ. */
  read(set: number, inputsOnly: boolean): number {
    const { responses, buffers } = this;
    const weight = this.sets.read(set, buffers.data);
    for (let i = 0; inputsOnly && i < responses.length; i++) buffers.data[responses[i]] = 0;
    return weight;
  }

  /** Finds the residuals r of the data in `buffers`, sets `weighted`, and returns rᵀV⁻¹r. */
  weigh(values: Float64Array): number {
    const { data, residuals } = this.buffers;
    this.system.equations.propagate(values, data, residuals);
    return this.conditioning.solve(residuals, this.weighted);
  }
}
