import type { PlainRows } from "@liftpgm/core";
import { addMoments, type Dense, type Shapes } from "@liftpgm/linalg-kronecker";
import type { Batch } from "./batch";
import type { Packed } from "./packing";
import type { Tile } from "./tile";

/** A continuous variable's posterior in each row. Where a row observes it, that is its value and variance 0. */
export interface MomentColumns {
  readonly variable: string;
  readonly means: Float64Array;
  readonly variances: Float64Array;
}

/** The answers to a table's rows, in columns. */
export interface BatchAnswers<Columns = MomentColumns> {
  /** In the order of the terms. */
  readonly answers: readonly Columns[];
  readonly logLikelihoods: Float64Array;
  /** With `epsilon`, what each row kept and dropped. */
  readonly pruning?: { readonly components: Int32Array; readonly discardedMass: Float64Array };
}

/** Columns for what every row has besides its answers. */
export function rowColumns(count: number, epsilon: number | undefined): Omit<BatchAnswers, "answers"> {
  const logLikelihoods = new Float64Array(count);
  if (epsilon === undefined) return { logLikelihoods };
  return { logLikelihoods, pruning: { components: new Int32Array(count), discardedMass: new Float64Array(count) } };
}

export function batchMoments(batch: Batch, table: PlainRows): BatchAnswers {
  const means = columnsFor(batch, table, true);
  const variances = columnsFor(batch, table, false);
  const answers = batch.query.map((own) => ({
    variable: batch.mixture.names[own],
    means: means[own],
    variances: variances[own],
  }));
  const result = { answers, ...rowColumns(table.count, batch.epsilon) };
  batch.run(table, {
    shapes: momentShapes,
    run: (tile, rows, sums) =>
      tile.weigh(rows, () => {
        copyRowResults(tile, result);
        sumComponents(tile, sums);
        copyHidden(tile, sums.means, means);
        copyHidden(tile, sums.squares, variances);
      }),
  });
  return result;
}

/** A column for each queried variable, by its index: zeros, or else a copy of what the table has. */
export function columnsFor({ query }: Batch, { columns, count }: PlainRows, copies: boolean): Float64Array[] {
  const result: Float64Array[] = [];
  for (const variable of query) result[variable] ??= (copies && columns[variable]?.slice()) || new Float64Array(count);
  return result;
}

export type MomentName = "runningTotals" | "means" | "squares";

export function momentShapes({ slots, firstHidden }: Packed, capacity: number): Shapes<MomentName> {
  const hidden = [capacity, slots.length - firstHidden] as const;
  return { runningTotals: [1, capacity], means: hidden, squares: hidden };
}

function copyRowResults(tile: Tile, { logLikelihoods, pruning }: BatchAnswers): void {
  const { rows } = tile;
  for (let r = 0; r < rows.length; r++) {
    logLikelihoods[rows[r]] = tile.logLikelihoods[r];
    if (!pruning) continue;
    pruning.components[rows[r]] = tile.keptCounts[r];
    pruning.discardedMass[rows[r]] = tile.discardedMasses[r];
  }
}

/** The weights sum to 1, so the squares end as variances. */
export function sumComponents(tile: Tile, { runningTotals, means, squares }: Record<MomentName, Dense>): void {
  const { firstHidden } = tile.packed;
  const width = means.columns;
  if (width === 0) return;
  const sums = { totals: runningTotals, means, squares };
  for (const { data } of [runningTotals, means, squares]) data.fill(0);
  for (let k = 0; k < tile.components.length; k++) {
    const { list, weights, mean, deviations, variances } = tile.complete(k);
    const hidden = deviations.block(0, firstHidden, deviations.rows, width);
    addMoments(sums, list, weights, mean.block(0, firstHidden, 1, width), hidden, variances);
  }
}

/** Copies a tile's results, which start at its first hidden slot, into the cells that their rows don't observe. */
export function copyHidden(
  { rows, packed, setting }: Tile,
  { data, columns: width }: Dense,
  out: readonly Float64Array[],
): void {
  for (let column = 0; column < width; column++) {
    const variable = packed.slots[packed.firstHidden + column];
    const [target, observed] = [out[variable], setting.table.columns[variable]];
    if (!target) continue;
    for (let r = 0, at = column; r < rows.length; r++, at += width) {
      if (!observed || Number.isNaN(observed[rows[r]])) target[rows[r]] = data[at];
    }
  }
}
