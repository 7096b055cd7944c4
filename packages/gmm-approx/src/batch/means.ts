import type { PlainRows } from "@liftpgm/core";
import type { Batch } from "./batch";
import { columnsFor, copyHidden, momentShapes, sumComponents } from "./moments";
import { SharedTile } from "./shared-tile";

/** The posterior means alone, a column for each term. */
export function batchMeans(batch: Batch, table: PlainRows): Float64Array[] {
  const means = columnsFor(batch, table, true);
  batch.run(table, {
    shapes: momentShapes,
    run: (tile, rows, sums) =>
      tile.weigh(rows, () => {
        if (tile instanceof SharedTile) tile.predict(sums.means);
        else sumComponents(tile, sums);
        copyHidden(tile, sums.means, means);
      }),
  });
  return batch.query.map((variable) => means[variable]);
}
