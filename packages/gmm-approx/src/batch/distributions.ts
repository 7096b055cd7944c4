import type { PlainRows } from "@liftpgm/core";
import type { ScalarComponent } from "../answer";
import type { Batch } from "./batch";
import type { Tile } from "./tile";

/** The components of each queried cell that a table leaves unobserved, by row and then by variable. */
export function batchDistributions(batch: Batch, table: PlainRows): ScalarComponent[][][] {
  const queried = new Set(batch.query);
  const result = Array.from({ length: table.count }, (): ScalarComponent[][] => []);
  const collect = (tile: Tile): void => {
    const { slots, firstHidden } = tile.packed;
    const asked = [...slots.keys()].filter((slot) => queried.has(slots[slot]));
    const wanted = Array.from(tile.rows, (row) =>
      asked.filter((slot) => Number.isNaN(table.columns[slots[slot]]?.[row] ?? Number.NaN)),
    );
    for (let k = 0; k < tile.components.length; k++) {
      const { list, weights, mean, deviations, variances } = tile.complete(k);
      for (let i = 0; i < deviations.rows; i++) {
        const r = list[i];
        const cells = result[tile.rows[r]];
        for (const slot of wanted[r]) {
          cells[slots[slot]] ??= [];
          cells[slots[slot]].push({
            weight: weights.data[i],
            mean: mean.get(0, slot) + deviations.get(i, slot),
            variance: variances.get(i, slot - firstHidden),
          });
        }
      }
    }
  };
  batch.run(table, { shapes: () => ({}), run: (tile, rows) => tile.weigh(rows, () => collect(tile)) });
  return result;
}
