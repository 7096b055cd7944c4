import type { PlainRows } from "@liftpgm/core";
import { type Dense, multiply } from "@liftpgm/linalg-kronecker";
import type { Batch } from "./batch";
import { columnsFor, copyHidden, momentShapes, sumComponents } from "./moments";
import { SharedTile } from "./shared-tile";
import type { Tile } from "./tile";

/** Numbers in the largest regression that is blended. Past it, the passes that blending saves hardly count. */
const LARGEST_BLENDED = 2048;
/** With weight in this share of the components, one product over all of them beats visiting each. */
const DENSE_SHARE = 0.25;

/** The posterior means alone, a column for each term. */
export function batchMeans(batch: Batch, table: PlainRows): Float64Array[] {
  const means = columnsFor(batch, table, true);
  batch.run(table, {
    shapes(packed, capacity) {
      const size = (packed.inputs + 1) * (packed.slots.length - packed.firstHidden);
      return { ...momentShapes(packed, capacity), blended: [capacity, size <= LARGEST_BLENDED ? size : 0] };
    },
    run: (tile, rows, memory) =>
      tile.weigh(rows, () => {
        if (tile instanceof SharedTile && memory.blended.columns > 0 && isDense(tile))
          blend(tile, memory.blended, memory.means);
        else sumComponents(tile, memory);
        copyHidden(tile, memory.means, means);
      }),
  });
  return batch.query.map((variable) => means[variable]);
}

/** Judged by the tile's first rows. */
function isDense({ rows, setting }: Tile): boolean {
  const { weights } = setting.memory;
  const sampled = Math.min(rows.length, 8);
  let weighted = 0;
  for (let k = 0; k < weights.rows; k++) for (let r = 0; r < sampled; r++) weighted += +(weights.get(k, r) > 0);
  return weighted >= DENSE_SHARE * sampled * weights.rows;
}

/** Each component's mean is linear in the row, so the mixture's is the weighted sum of the regressions, applied once. */
function blend({ rows, components, setting }: Tile, blended: Dense, means: Dense): void {
  const { numbers, weights, values, scales } = setting.memory;
  const regressions = numbers.view(components[0].matrix.offset, numbers.rows, blended.columns, numbers.columns);
  multiply(
    blended.block(0, 0, rows.length, blended.columns),
    weights.block(0, 0, weights.rows, rows.length).t,
    regressions,
  );
  for (let r = 0; r < rows.length; r++) apply(blended, values, r, scales.data[r], means);
}

/** Row r of `means` = scale · [row r of `values`, 1] · (the matrix in row r of `blended`), four columns at a time. */
function apply({ data: matrix, columns: size }: Dense, values: Dense, r: number, scale: number, means: Dense): void {
  const { data: inputs, columns: depth } = values;
  const { data: out, columns: width } = means;
  for (let j = 0; j < width; j += 4) {
    let at = r * size + j;
    let [a, b, c, d] = [0, 0, 0, 0];
    for (let i = r * depth, end = i + depth; i < end; i++, at += width) {
      const x = inputs[i];
      a += x * matrix[at];
      b += x * matrix[at + 1];
      c += x * matrix[at + 2];
      d += x * matrix[at + 3];
    }
    out[r * width + j] = scale * (a + matrix[at]);
    out[r * width + j + 1] = scale * (b + matrix[at + 1]);
    out[r * width + j + 2] = scale * (c + matrix[at + 2]);
    out[r * width + j + 3] = scale * (d + matrix[at + 3]);
  }
}
