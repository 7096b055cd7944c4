import { addScaled, dot } from "../system/vectors";
import type { Copies, DataSets } from "./copies";

const CHUNK = 512;

/**
 * As few sets of data as there are given nodes, with the same sums of squares and products as `copies`, and so the
 * same likelihood. They are the triangle of a Householder QR, which unlike the sums themselves loses no digits.
 * @param widest With more given nodes than this the summary doesn't pay, and the copies are returned.
 */
export function summarise(copies: Copies, width: number, widest: number): DataSets {
  if (copies.count <= 2 * width || width > widest) return copies;
  const triangle = Array.from({ length: width }, () => new Float64Array(width));
  const columns = triangle.map(() => new Float64Array(Math.min(CHUNK, copies.count)));
  for (let first = 0; first < copies.count; first += CHUNK) {
    copies.readColumns(first, Math.min(CHUNK, copies.count - first), columns);
    for (let j = 0; j < width; j++) reflect(triangle[j], columns, j);
  }
  return {
    count: width,
    read(index: number, out: Float64Array): number {
      out.set(triangle[index]);
      return 1;
    },
  };
}

/** The reflection that moves column j of the new rows into the triangle's row j. */
function reflect(row: Float64Array, columns: readonly Float64Array[], j: number): void {
  const squares = dot(columns[j], columns[j]);
  if (squares < 1e-280) return;
  const pivot = (row[j] > 0 ? -1 : 1) * Math.sqrt(row[j] ** 2 + squares);
  const head = row[j] - pivot;
  for (let k = j + 1; k < row.length; k++) {
    const share = (head * row[k] + dot(columns[j], columns[k])) / (pivot * head);
    row[k] += share * head;
    addScaled(columns[k], share, columns[j]);
  }
  row[j] = pivot;
}
