import { Copies } from "../lifting/copies";
import { Projections } from "../lifting/projection";
import type { Stratum } from "../lifting/strata";
import type { Structure } from "../lifting/structure";
import { summarise } from "../lifting/summary";
import { Conditioning } from "../system/conditioning";
import { Buffers, misfit, normaliser } from "../system/likelihood";
import { Spread } from "../system/spread";
import type { System } from "../system/system";
import { checkConsistency, checkDigits } from "./consistency";

/** Up to this many given nodes, summarising a stratum's copies is quicker than conditioning on each. */
const WIDEST_SUMMARY = 24;

/** One stratum, conditioned on its data. */
export class SolvedStratum {
  readonly copies: Copies;
  readonly buffers: Buffers;
  private solvedCopy = -1;
  private noise?: Float64Array;

  constructor(
    readonly stratum: Stratum,
    readonly spread: Spread,
    projections: Projections,
    readonly values: Float64Array,
  ) {
    this.copies = new Copies(projections, stratum, this.system.equations.given);
    this.buffers = new Buffers(this.system);
  }

  get conditioning(): Conditioning {
    return this.spread.conditioning;
  }

  get system(): System {
    return this.conditioning.system;
  }

  get logLikelihood(): number {
    const sets = summarise(this.copies, this.buffers.data.length, WIDEST_SUMMARY);
    const squares = misfit(this.conditioning, this.values, sets, this.buffers);
    return normaliser(this.conditioning, this.stratum.multiplicity) - squares / 2;
  }

  /** Conditions on one copy, which leaves its residuals in `buffers`. */
  solve(copy: number): void {
    const { data, residuals } = this.buffers;
    this.copies.read(copy, data);
    this.system.equations.propagate(this.values, data, residuals);
    this.conditioning.solve(residuals);
  }

  /** The posterior mean of the hidden noise in one copy. It holds until another copy is asked for. */
  noiseIn(copy: number): Float64Array {
    const { noise } = this.conditioning;
    this.noise ??= new Float64Array(noise.length);
    if (copy !== this.solvedCopy) {
      this.solve(copy);
      for (let column = 0; column < noise.length; column++) this.noise[column] = noise[column];
      this.solvedCopy = copy;
    }
    return this.noise;
  }
}

/** All strata that have evidence, conditioned on it. */
export class Solution {
  readonly projections: Projections;
  /** By key. */
  readonly strata = new Map<string, SolvedStratum>();
  private total?: number;

  /**
   * @param earlier A solution for the same strata with other values of the known terms, whose factors are kept.
   * @throws ImpossibleEvidenceError if the evidence contradicts a relation without noise.
   */
  constructor(
    readonly structure: Structure,
    readonly values: Float64Array,
    readonly maxCost: number,
    earlier?: Solution,
  ) {
    this.projections = new Projections(structure.lifting);
    for (const { stratum, system } of structure.strata) {
      const spread =
        earlier?.strata.get(stratum.key)?.spread ?? new Spread(new Conditioning(system, this.values), maxCost);
      const solved = new SolvedStratum(stratum, spread, this.projections, this.values);
      checkDigits(structure.lifting.network, solved.conditioning);
      checkConsistency(structure.lifting, solved);
      this.strata.set(stratum.key, solved);
    }
  }

  get logLikelihood(): number {
    this.total ??= [...this.strata.values()].reduce((sum, { logLikelihood }) => sum + logLikelihood, 0);
    return this.total;
  }
}
