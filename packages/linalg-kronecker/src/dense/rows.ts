import { LinalgError } from "../errors";
import type { Dense } from "./dense";

/*
 * SIMD routines for batches of rows. All operands come from one `workspace` or `withScratch` call. Vectors are
 * 1 × n, rows lie end to end unless a routine says otherwise, and a row's length is a multiple of 4.
 */

type RowKernels = Record<
  "listPositive" | "centreRows" | "scaleRows" | "addLines" | "scoreRows" | "exponentiate" | "addMoments",
  (...numbers: number[]) => number
>;

function kernelsOf({ memory }: Dense): RowKernels {
  if (!memory) throw new LinalgError("routines on rows need their operands in a workspace");
  return memory.exports as RowKernels;
}

const at = ({ base, offset }: Dense): number => 8 * (base + offset);

/** A vector's memory as a list of row numbers. */
export function asList({ data }: Dense): Int32Array {
  return new Int32Array(data.buffer, data.byteOffset, data.length);
}

/** Lists each i where values[i]·scales[i] is above 0, with that product in `out`, and returns how many there are. */
export function listPositive(list: Int32Array, out: Dense, values: Dense, scales: Dense): number {
  return kernelsOf(out).listPositive(values.columns, list.byteOffset, at(out), at(values), at(scales));
}

/** Row i of `out` = row list[i] of `rows` − centre, with 0 for NaN. The rows of `out` may lie apart. */
export function centreRows(out: Dense, rows: Dense, list: Int32Array, centre: Dense): void {
  kernelsOf(out).centreRows(
    out.rows,
    8 * rows.columns,
    at(out),
    8 * out.rowStride,
    at(rows),
    list.byteOffset,
    at(centre),
  );
}

/** Row i of `out` = scales[i] · row i of `rows`, and it is added to `sums`. */
export function scaleRows(out: Dense, rows: Dense, scales: Dense, sums: Dense): void {
  kernelsOf(out).scaleRows(rows.rows, 8 * rows.columns, at(out), at(rows), at(scales), at(sums));
}

/** Adds weights[i] · [row list[i] of `rows`, 1] · `lines` to row list[i] of `out`. The last row of `lines` has the intercepts. */
export function addLines(out: Dense, list: Int32Array, weights: Dense, rows: Dense, lines: Dense): void {
  kernelsOf(out).addLines(
    weights.columns,
    list.byteOffset,
    at(weights),
    at(rows),
    8 * rows.columns,
    at(lines),
    at(out),
    8 * out.columns,
  );
}

/** What the calls of {@link scoreRows} on one batch share. Vectors have an entry a row. */
export interface Scoring {
  readonly offsets: Dense;
  /** Each row's highest score so far. */
  readonly best: Dense;
  readonly cut: number;
  /** Only these rows are scored, by only so many leading columns. `from` and `depth` are multiples of 4. */
  readonly from?: number;
  readonly to?: number;
  readonly depth?: number;
  /** Room for four rows. */
  readonly scratch: Dense;
}

/**
 * scores[i] = peak + offsets[i] − ½·|(row i − centre)·U|² for an upper triangle U, and `best` rises to it.
 * A score that falls more than `cut` below the best may be left unfinished there.
 * Rows are taken four at a time, so `rows` and the vectors need that much room.
 */
export function scoreRows(scores: Dense, rows: Dense, centre: Dense, upper: Dense, peak: number, on: Scoring): void {
  kernelsOf(scores).scoreRows(
    on.from ?? 0,
    on.to ?? rows.rows,
    8 * rows.columns,
    8 * (on.depth ?? rows.columns),
    at(scores),
    at(rows),
    at(centre),
    at(upper),
    peak,
    at(on.offsets),
    at(on.best),
    on.cut,
    at(on.scratch),
  );
}

/** Below exp(−this), {@link exponentiate} always gives 0. */
const DEEPEST_CUT: number = 700;

/** Turns scores[i] ≤ best[i] into exp(scores[i] − best[i]), or 0 below exp(−cut), and adds it to totals[i]. In pairs. */
export function exponentiate(scores: Dense, best: Dense, cut: number, totals: Dense): void {
  kernelsOf(scores).exponentiate(scores.columns, at(scores), at(best), Math.min(cut, DEEPEST_CUT), at(totals));
}

/** For each row: the weight so far, and by column the weighted mean and the weighted sum of squares about it. */
export interface RunningMoments {
  readonly totals: Dense;
  readonly means: Dense;
  readonly squares: Dense;
}

/**
 * Adds to row list[i] of `sums`, with weights[i] > 0, values of mean `centre` + row i of `deviations` and of variance
 * row i of `variances` (West's update). The rows of those two may lie apart, or coincide.
 */
export function addMoments(
  sums: RunningMoments,
  list: Int32Array,
  weights: Dense,
  centre: Dense,
  deviations: Dense,
  variances: Dense,
): void {
  kernelsOf(weights).addMoments(
    deviations.rows,
    8 * deviations.columns,
    list.byteOffset,
    at(weights),
    at(centre),
    at(deviations),
    8 * deviations.rowStride,
    at(variances),
    8 * variances.rowStride,
    at(sums.totals),
    at(sums.means),
    at(sums.squares),
  );
}
