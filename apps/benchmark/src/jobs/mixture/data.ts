import type { EvidenceTable } from "@liftpgm/core";
import type { PlainMixture } from "@liftpgm/reference/mixture";

export const NUMPY = "numpy, vectorised by hand";

export function joined(arrays: readonly ArrayLike<number>[]): Float64Array {
  const result = new Float64Array(arrays.length * arrays[0].length);
  for (const [i, array] of arrays.entries()) result.set(array, i * array.length);
  return result;
}

/** The model's numbers as a peer takes them. */
export function flatModel({ weights, means, covariances }: PlainMixture): Record<string, Float64Array> {
  return { weights: Float64Array.from(weights), means: joined(means), covariances: joined(covariances.flat()) };
}

/** Columns of the model's first variables as a table. */
export function tableOf({ variables }: PlainMixture, columns: readonly Float64Array[]): EvidenceTable {
  return { columns: columns.map((column, j) => [variables[j], column] as const) };
}

export function evidenceOf(
  { variables }: PlainMixture,
  columns: readonly Float64Array[],
  row: number,
): Record<string, number> {
  return Object.fromEntries(columns.map((column, j) => [variables[j], column[row]]));
}
