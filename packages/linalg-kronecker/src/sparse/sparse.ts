import { logDeterminant, PIVOT_TOLERANCE } from "../dense/cholesky";
import { dense } from "../dense/dense";
import { WORKSPACE_LIMIT } from "../dense/memory";
import { totalSize } from "../dense/workspace";
import { ShapeError } from "../errors";
import { factorise } from "./factorise";
import { graphOf, type SparsePattern } from "./graph";
import { invertSelected } from "./invert";
import { Layout } from "./layout";
import { eliminate } from "./ordering";
import { type Storage, shapesOf, storageFor } from "./storage";
import { backward, forward } from "./substitute";

/** What factoring a pattern takes, known before any numeric work. */
export interface SparseAnalysis {
  /** Floating-point operations of one factorisation. A selected inverse takes twice as many. */
  readonly operations: number;
  /** Doubles in the factor. */
  readonly entries: number;
  /** The number of rows that are factored last, as one dense matrix. */
  readonly tail: number;
  /** Whether the kernel's memory can hold the factor. If not, `factor` throws a `CapacityError`. */
  readonly fits: boolean;
  /** Factors the matrix with `values[k]` at the pattern's k-th entry. `tolerance` is as in `cholesky`. */
  factor(values: Float64Array, tolerance?: number): SparseFactor;
}

/** Finds a fill-reducing order and the factor's structure. The pattern must not change afterwards. */
export function analyseSparse(pattern: SparsePattern): SparseAnalysis {
  const elimination = eliminate(graphOf(pattern));
  const layout = new Layout(pattern.size, elimination);
  let slots: Slots | undefined;
  return {
    operations: layout.operations,
    entries: layout.entries,
    tail: elimination.tail.length,
    fits: totalSize(shapesOf(layout)) <= WORKSPACE_LIMIT,
    factor(values: Float64Array, tolerance: number = PIVOT_TOLERANCE): SparseFactor {
      const storage = storageFor(layout);
      slots ??= slotsOf(pattern, layout);
      return new SparseFactor(storage, slots, tolerance).refactor(values);
    },
  };
}

/** Where the factor keeps each entry of the pattern, and each diagonal entry in the order of elimination. */
interface Slots {
  readonly entries: Int32Array;
  readonly diagonal: Int32Array;
}

function slotsOf({ size, rows, columns }: SparsePattern, layout: Layout): Slots {
  const entries = new Int32Array(rows.length);
  const diagonal = new Int32Array(size);
  for (let k = 0; k < rows.length; k++) entries[k] = layout.slot(rows[k], columns[k]);
  for (let j = 0; j < size; j++) diagonal[j] = layout.slot(layout.order[j], layout.order[j]);
  return { entries, diagonal };
}

/** Entries of Q⁻¹. */
export interface SelectedInverse {
  readonly diagonal: Float64Array;
  /** The value at each entry of the pattern. */
  readonly entries: Float64Array;
  /** Any entry that the factor has too, otherwise NaN. It reads the factor's memory, so call it before `refactor`. */
  get(row: number, column: number): number;
}

/** The Cholesky factor of a sparse symmetric matrix Q. Indices are those of Q. */
export class SparseFactor {
  /** Rows whose pivot was not positive. They count as absent: solves and the inverse give 0 for them. */
  dependent: readonly number[] = [];
  private readonly permuted: Float64Array;

  constructor(
    private readonly storage: Storage,
    private readonly slots: Slots,
    private readonly tolerance: number,
  ) {
    this.permuted = storage.vector.data;
  }

  /** Replaces the factor by that of other values on the same pattern, in the same memory. */
  refactor(values: Float64Array): this {
    const { storage, slots, permuted } = this;
    requireLength(values, slots.entries.length);
    const { data } = storage.factor;
    data.fill(0);
    addAt(data, slots.entries, values);
    const failed = factorise(storage, gather(permuted, data, slots.diagonal), this.tolerance);
    this.dependent = failed.map((j) => storage.layout.order[j]);
    return this;
  }

  /** log det Q. */
  get logDeterminant(): number {
    const size = this.permuted.length;
    const pivots = gather(this.permuted, this.storage.factor.data, this.slots.diagonal);
    return logDeterminant(dense(size, 1, pivots).view(0, size, size, 1, 0));
  }

  /** b = Q⁻¹·b. */
  solve(b: Float64Array): void {
    this.whiten(b);
    this.colour(b);
  }

  /** The first half of a solve, b = L⁻¹·P·b. Dot products of the results are the forms aᵀ·Q⁻¹·b. */
  whiten(b: Float64Array): void {
    const { storage, permuted } = this;
    requireLength(b, permuted.length);
    gather(permuted, b, storage.layout.order);
    forward(storage);
    b.set(permuted);
  }

  /** The second half, z = Pᵀ·L⁻ᵀ·z. It turns independent standard normal numbers into a draw from N(0, Q⁻¹). */
  colour(z: Float64Array): void {
    const { storage, permuted } = this;
    requireLength(z, permuted.length);
    permuted.set(z);
    backward(storage);
    gather(z, permuted, storage.layout.position);
  }

  selectedInverse(): SelectedInverse {
    const { storage, slots, permuted } = this;
    const { layout } = storage;
    invertSelected(storage);
    const { data } = storage.inverse;
    return {
      diagonal: gather(new Float64Array(permuted.length), gather(permuted, data, slots.diagonal), layout.position),
      entries: gather(new Float64Array(slots.entries.length), data, slots.entries),
      get: (row: number, column: number): number => data[layout.slot(row, column)] ?? NaN,
    };
  }
}

function gather(out: Float64Array, values: Float64Array, indices: Int32Array): Float64Array {
  for (let k = 0; k < indices.length; k++) out[k] = values[indices[k]];
  return out;
}

function addAt(out: Float64Array, indices: Int32Array, values: Float64Array): void {
  for (let k = 0; k < indices.length; k++) out[indices[k]] += values[k];
}

function requireLength(values: Float64Array, length: number): void {
  if (values.length !== length) throw new ShapeError(`expected ${length} values, not ${values.length}`);
}
