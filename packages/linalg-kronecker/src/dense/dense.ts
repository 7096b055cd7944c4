import { ShapeError } from "../errors";
import type { KernelMemory } from "./memory";

/**
 * A strided view of a matrix: entry (i, j) is `data[offset + i * rowStride + j * columnStride]`.
 * A matrix from {@link dense}, `workspace` or `withScratch` is row-major from offset 0. Views share its data.
 */
export class Dense {
  // `declare` keeps the fields from being set twice, which shows where views are made in hot loops.
  declare readonly data: Float64Array;
  declare readonly rows: number;
  declare readonly columns: number;
  declare readonly offset: number;
  declare readonly rowStride: number;
  declare readonly columnStride: number;
  /** The kernel memory that holds `data`, if one does, and the index of `data[0]` in it. */
  declare readonly memory: KernelMemory | undefined;
  declare readonly base: number;

  constructor(
    data: Float64Array,
    rows: number,
    columns: number,
    offset: number,
    rowStride: number,
    columnStride: number,
    memory: KernelMemory | undefined,
    base: number,
  ) {
    this.data = data;
    this.rows = rows;
    this.columns = columns;
    this.offset = offset;
    this.rowStride = rowStride;
    this.columnStride = columnStride;
    this.memory = memory;
    this.base = base;
  }

  /** The transpose, as a view. */
  get t(): Dense {
    return this.view(this.offset, this.columns, this.rows, this.columnStride, this.rowStride);
  }

  /** The `rows` × `columns` entries from (`row`, `column`) on, as a view. */
  block(row: number, column: number, rows: number, columns: number): Dense {
    if ((row | column | rows | columns) < 0 || row + rows > this.rows || column + columns > this.columns) {
      throw new ShapeError(`a ${rows} × ${columns} block at (${row}, ${column}) leaves a ${shapeOf(this)} matrix`);
    }
    return this.view(this.index(row, column), rows, columns, this.rowStride, this.columnStride);
  }

  /** Any matrix inside `data`, such as one of many that lie end to end. Its bounds are not checked. */
  view(offset: number, rows: number, columns: number, rowStride: number = columns, columnStride: number = 1): Dense {
    return new Dense(this.data, rows, columns, offset, rowStride, columnStride, this.memory, this.base);
  }

  index(row: number, column: number): number {
    return this.offset + row * this.rowStride + column * this.columnStride;
  }

  get(row: number, column: number): number {
    return this.data[this.index(row, column)];
  }

  set(row: number, column: number, value: number): void {
    this.data[this.index(row, column)] = value;
  }

  fill(value: number): this {
    const { data, rows, columns, columnStride } = this;
    for (let i = 0; i < rows; i++) {
      for (let j = 0, at = this.index(i, 0); j < columns; j++, at += columnStride) data[at] = value;
    }
    return this;
  }

  /** Takes the entries of `source`, which must not overlap this view. */
  copyFrom(source: Dense): this {
    const { data, rows, columns, columnStride } = this;
    if (source.rows !== rows || source.columns !== columns) {
      throw new ShapeError(`can't copy a ${shapeOf(source)} matrix into a ${shapeOf(this)} one`);
    }
    const { data: values, columnStride: step } = source;
    if (rows * columns >= 64 && isPacked(this) && isPacked(source)) {
      data.set(values.subarray(source.offset, source.offset + rows * columns), this.offset);
      return this;
    }
    const byRow = columns >= 64 && columnStride === 1 && step === 1;
    for (let i = 0; i < rows; i++) {
      let from = source.index(i, 0);
      let to = this.index(i, 0);
      if (byRow) data.set(values.subarray(from, from + columns), to);
      else for (let j = 0; j < columns; j++, from += step, to += columnStride) data[to] = values[from];
    }
    return this;
  }

  /** A row-major copy in ordinary memory. */
  clone(): Dense {
    const { data, rows, columns, offset } = this;
    return isPacked(this)
      ? dense(rows, columns, data.slice(offset, offset + rows * columns))
      : dense(rows, columns).copyFrom(this);
  }

  /** A copy of the listed rows, and of the listed columns or all of them. */
  select(rows: ArrayLike<number>, columns?: ArrayLike<number>): Dense {
    const picked = dense(rows.length, columns?.length ?? this.columns);
    for (let i = 0; i < picked.rows; i++) {
      for (let j = 0; j < picked.columns; j++) picked.set(i, j, this.get(rows[i], columns ? columns[j] : j));
    }
    return picked;
  }

  toRows(): number[][] {
    return Array.from({ length: this.rows }, (_, i) => Array.from({ length: this.columns }, (_, j) => this.get(i, j)));
  }
}

function isPacked({ columns, rowStride, columnStride }: Dense): boolean {
  return columnStride === 1 && rowStride === columns;
}

/** A row-major matrix in ordinary memory: zeros, or a view of `data`. */
export function dense(rows: number, columns: number, data: Float64Array = new Float64Array(rows * columns)): Dense {
  if (data.length < rows * columns)
    throw new ShapeError(`${data.length} values don't fill a ${rows} × ${columns} matrix`);
  return new Dense(data, rows, columns, 0, columns, 1, undefined, 0);
}

export function fromRows(rows: readonly ArrayLike<number>[]): Dense {
  const matrix = dense(rows.length, rows[0]?.length ?? 0);
  rows.forEach((row, i) => {
    if (row.length !== matrix.columns) throw new ShapeError(`row ${i} has ${row.length} values, not ${matrix.columns}`);
    matrix.data.set(row, i * matrix.columns);
  });
  return matrix;
}

export function identity(size: number): Dense {
  const matrix = dense(size, size);
  for (let i = 0; i < size; i++) matrix.set(i, i, 1);
  return matrix;
}

export function shapeOf({ rows, columns }: Dense): string {
  return `${rows} × ${columns}`;
}

export function requireSquare(matrix: Dense): void {
  if (matrix.rows !== matrix.columns) throw new ShapeError(`a ${shapeOf(matrix)} matrix is not square`);
}

/** Copies the lower triangle of a square matrix onto the upper. */
export function mirrorLower(matrix: Dense): void {
  const { data, rows, rowStride, columnStride } = matrix;
  // Bands of 8 rows use up each cache line of the columns that they write.
  for (let band = 0; band < rows; band += 8) {
    const end = Math.min(band + 8, rows);
    for (let j = 0; j < end; j++) {
      let i = Math.max(band, j + 1);
      let from = matrix.index(i, j);
      for (let to = matrix.index(j, i); i < end; i++, from += rowStride, to += columnStride) data[to] = data[from];
    }
  }
}
