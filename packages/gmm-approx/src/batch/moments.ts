import type { PlainRows } from "@liftpgm/core";
import { addMoments, type RunningMoments } from "@liftpgm/linalg-kronecker";
import type { Batch } from "./batch";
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
  const { mixture, query, epsilon } = batch;
  const byVariable: (MomentColumns | undefined)[] = [];
  const answers = query.map((variable) => {
    byVariable[variable] ??= {
      variable: mixture.names[variable],
      means: table.columns[variable]?.slice() ?? new Float64Array(table.count),
      variances: new Float64Array(table.count),
    };
    return byVariable[variable];
  });
  const result = { answers, ...rowColumns(table.count, epsilon) };
  batch.run(table, {
    shapes: ({ slots, firstHidden }, capacity) => ({
      runningTotals: [1, capacity],
      means: [capacity, slots.length - firstHidden],
      squares: [capacity, slots.length - firstHidden],
    }),
    run(tile, rows, { runningTotals, means, squares }) {
      const sums = { totals: runningTotals, means, squares };
      const hidden = tile.packed.slots.slice(tile.packed.firstHidden);
      tile.weigh(rows, () => {
        copyRowResults(tile, result);
        if (hidden.length > 0) sumComponents(tile, sums);
        hidden.forEach((variable, column) => {
          const out = byVariable[variable];
          if (out) copyColumn(tile.rows, sums, column, table.columns[variable], out);
        });
      });
    },
  });
  return result;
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
function sumComponents(tile: Tile, sums: RunningMoments): void {
  const { firstHidden } = tile.packed;
  const width = sums.means.columns;
  for (const { data } of [sums.totals, sums.means, sums.squares]) data.fill(0);
  for (let k = 0; k < tile.components.length; k++) {
    const { list, weights, mean, deviations, variances } = tile.complete(k);
    const hidden = deviations.block(0, firstHidden, deviations.rows, width);
    addMoments(sums, list, weights, mean.block(0, firstHidden, 1, width), hidden, variances);
  }
}

/** Writes one variable's moments into the rows that don't observe it. */
function copyColumn(
  rows: Int32Array,
  { means, squares }: RunningMoments,
  column: number,
  observed: Float64Array | undefined,
  out: MomentColumns,
): void {
  for (let r = 0, at = column; r < rows.length; r++, at += means.columns) {
    if (observed && !Number.isNaN(observed[rows[r]])) continue;
    out.means[rows[r]] = means.data[at];
    out.variances[rows[r]] = squares.data[at];
  }
}
