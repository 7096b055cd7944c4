import { type PlainRows, valuesOfRow } from "@liftpgm/core";
import { asList, type Dense, exponentiate, listPositive, type Scoring, type Shapes } from "@liftpgm/linalg-kronecker";
import type { Mixture } from "../mixture";
import { tooFarOut } from "../pattern";
import { prune } from "../select";
import { type ComponentParts, type Packed, partsOf, roundUpToFour } from "./packing";

const MOST_ROWS = 256;

type VectorName = "best" | "totals" | "scales" | "offsets" | "list" | "listedWeights";
export type TileName = VectorName | "numbers" | "values" | "weights" | "deviations" | "scratch" | "zeros" | "pulls";

/** The memory that a tile needs for so many rows. */
export function tileShapes({ slots, inputs, firstHidden, numbers }: Packed, rows: number): Shapes<TileName> {
  const capacity = Math.min(MOST_ROWS, roundUpToFour(rows));
  const vector = [1, capacity] as const;
  return {
    numbers: [numbers.rows, numbers.columns],
    values: [capacity, inputs],
    weights: [numbers.rows, capacity],
    deviations: [capacity, slots.length],
    pulls: [firstHidden === 0 ? capacity : 0, slots.length],
    scratch: [4, inputs],
    zeros: [1, inputs],
    best: vector,
    totals: vector,
    scales: vector,
    offsets: vector,
    list: vector,
    listedWeights: vector,
  };
}

export interface TileSetting {
  readonly mixture: Mixture;
  readonly table: PlainRows;
  readonly epsilon: number | undefined;
  readonly memory: Readonly<Record<TileName, Dense>>;
}

/** The rows of a tile in which one component has weight. It is overwritten by the next. */
export interface Completion {
  /** Each row's position in the tile, and the component's share of its posterior. */
  readonly list: Int32Array;
  readonly weights: Dense;
  /** The component's mean by slot, and each row's deviation from it: observed, or else expected. */
  readonly mean: Dense;
  readonly deviations: Dense;
  /** Each row's conditional variances from the first hidden slot on. Those of observed cells mean nothing. */
  readonly variances: Dense;
}

/** Up to 256 rows of a table at a time: `weigh` them, then `complete` them by one component after another. */
export abstract class Tile<Layout extends Packed = Packed> {
  /** The table's rows that are loaded. */
  rows: Int32Array = new Int32Array(0);
  /** For each loaded row. The last two are set only with an epsilon. */
  readonly logLikelihoods: Float64Array;
  readonly keptCounts: Int32Array;
  readonly discardedMasses: Float64Array;
  readonly components: readonly ComponentParts[];
  protected scoring: Scoring;
  /** Views that end with the loaded rows: their values, and each component's scores, which become its weights. */
  protected loaded: Dense;
  protected weightsOf: readonly Dense[] = [];
  protected readonly list: Int32Array;

  constructor(
    readonly packed: Layout,
    readonly setting: TileSetting,
  ) {
    const { mixture, memory } = setting;
    const capacity = memory.values.rows;
    this.scoring = { offsets: memory.offsets, best: memory.best, cut: Infinity, scratch: memory.scratch };
    this.logLikelihoods = new Float64Array(capacity);
    this.keptCounts = new Int32Array(capacity);
    this.discardedMasses = new Float64Array(capacity);
    this.loaded = memory.values.block(0, 0, 0, memory.values.columns);
    this.list = asList(memory.list);
    memory.numbers.data.set(packed.numbers.data);
    this.components = mixture.means.map((_, k) => partsOf(packed, memory.numbers, k));
  }

  /** Writes each component's log weight plus log density into its row of the weights, and each row's best. */
  protected abstract score(): void;

  /** Fills `deviations` for the listed rows, and returns their variances. */
  protected abstract fill(k: number, deviations: Dense, scatter: Dense | undefined): Dense;

  /** Loads the rows a tile at a time, finds their weights and likelihoods, and calls `use` for each tile. */
  weigh(rows: Int32Array, use: () => void): void {
    const { mixture, epsilon, memory } = this.setting;
    const { values } = memory;
    const cut = mixture.cutFor(epsilon);
    const peak = this.packed.peaks.reduce((most, own) => Math.max(most, own));
    for (let from = 0; from < rows.length; from += values.rows) {
      this.rows = rows.subarray(from, from + values.rows);
      this.load();
      this.scoreWithin(cut);
      if (cut < Infinity && mixture.isFarOut(peak - this.lowestBest())) this.scoreWithin(Infinity);
      this.normalise();
      use();
    }
  }

  /** @param scatter A slots × slots matrix, to whose lower triangle the weighted conditional covariances are added. */
  complete(k: number, scatter?: Dense): Completion {
    const weights = this.listRows(k);
    const room = this.setting.memory.deviations;
    const deviations = room.view(0, weights.columns, room.columns);
    const variances = this.fill(k, deviations, scatter);
    return { list: this.list, weights, mean: this.components[k].mean, deviations, variances };
  }

  /** Lists the rows in which component k has weight, and returns its share of each. */
  protected listRows(k: number): Dense {
    const { listedWeights, scales } = this.setting.memory;
    return listedWeights.view(0, 1, listPositive(this.list, listedWeights, this.weightsOf[k], scales));
  }

  private load(): void {
    const { rows } = this;
    const { slots, inputs } = this.packed;
    const { values, weights } = this.setting.memory;
    if (this.loaded.rows !== rows.length) {
      this.loaded = values.view(0, rows.length, inputs);
      this.weightsOf = this.components.map((_, k) => weights.block(k, 0, 1, rows.length));
    }
    for (let slot = 0; slot < inputs; slot++) {
      if (slots[slot] < 0) continue;
      const column = this.setting.table.columns[slots[slot]];
      if (column) copyCells(values.data, slot, inputs, column, rows);
      else values.block(0, slot, rows.length, 1).fill(Number.NaN);
    }
  }

  private lowestBest(): number {
    const { data } = this.setting.memory.best;
    let lowest = Infinity;
    for (let r = 0; r < this.rows.length; r++) if (data[r] < lowest) lowest = data[r];
    return lowest;
  }

  private scoreWithin(cut: number): void {
    this.scoring = { ...this.scoring, cut };
    this.scoring.best.data.fill(-Infinity);
    this.score();
  }

  private normalise(): void {
    const { rows } = this;
    const { mixture, table, epsilon, memory } = this.setting;
    const { best, totals, scales } = memory;
    totals.data.fill(0);
    for (let k = 0; k < this.components.length; k++) exponentiate(this.weightsOf[k], best, this.scoring.cut, totals);
    for (let r = 0; r < rows.length; r++) {
      const total = totals.data[r];
      if (!(total > 0)) throw tooFarOut(mixture.names, valuesOfRow(table, rows[r]), table.placeOf(rows[r]));
      this.logLikelihoods[r] = this.packed.inputs > 0 ? best.data[r] + Math.log(total) : 0;
      scales.data[r] = 1 / (epsilon === undefined ? total : this.pruneRow(r, epsilon));
    }
  }

  /** Zeroes the weights that row r drops, and returns the sum of the others. */
  private pruneRow(r: number, epsilon: number): number {
    const { data, columns } = this.setting.memory.weights;
    const { components, discardedMass, keptWeight } = prune(data, r, columns, epsilon);
    this.keptCounts[r] = components;
    this.discardedMasses[r] = discardedMass;
    return keptWeight;
  }
}

function copyCells(to: Float64Array, start: number, step: number, column: Float64Array, rows: Int32Array): void {
  for (let r = 0, at = start, count = rows.length; r < count; r++, at += step) to[at] = column[rows[r]];
}
