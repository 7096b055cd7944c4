import { ShapeError } from "../errors";
import { type Dense, dense, mirrorLower, requireSquare, shapeOf } from "./dense";
import { WORTH_COPYING, withRoom } from "./workspace";

/** c = alpha·a·b + beta·c, where `c` overlaps neither factor. With beta = 0 the old `c` is not read. */
export function multiply(c: Dense, a: Dense, b: Dense, alpha: number = 1, beta: number = 0): void {
  requireProduct(c, a, b);
  accumulate(c, a, b, alpha, beta, false);
}

/** {@link multiply} for a result known to be symmetric, such as a·aᵀ: half the work, and symmetric to the last bit. */
export function multiplySymmetric(c: Dense, a: Dense, b: Dense, alpha: number = 1, beta: number = 0): void {
  requireProduct(c, a, b);
  requireSquare(c);
  accumulate(c, a, b, alpha, beta, true);
  mirrorLower(c);
}

/** a·b as a new matrix. */
export function product(a: Dense, b: Dense): Dense {
  const c = dense(a.rows, b.columns);
  multiply(c, a, b);
  return c;
}

function requireProduct(c: Dense, a: Dense, b: Dense): void {
  if (a.columns !== b.rows || c.rows !== a.rows || c.columns !== b.columns) {
    throw new ShapeError(`can't multiply ${shapeOf(a)} by ${shapeOf(b)} into ${shapeOf(c)}`);
  }
}

/** The unchecked product. With `lower`, entries above the diagonal of `c` may or may not be updated. */
export function accumulate(c: Dense, a: Dense, b: Dense, alpha: number, beta: number, lower: boolean): void {
  const { memory, rows, columns } = c;
  const depth = a.columns;
  if (memory !== undefined && a.memory === memory && b.memory === memory && depth > 0 && a.columnStride !== 0) {
    if (c.columnStride === 1) {
      memory.product(
        rows,
        columns,
        depth,
        alpha,
        beta,
        a.base + a.offset,
        a.rowStride,
        a.columnStride,
        b.base + b.offset,
        b.rowStride,
        b.columnStride,
        c.base + c.offset,
        c.rowStride,
        lower ? 1 : 0,
      );
      return;
    }
    if (c.rowStride === 1) {
      accumulate(c.t, b.t, a.t, alpha, beta, false);
      return;
    }
  }
  if (rows * columns * depth < WORTH_COPYING || Math.min(rows, columns, depth) < 3) byLoops(c, a, b, alpha, beta);
  else byCopying(c, a, b, alpha, beta, lower);
}

function byCopying(c: Dense, a: Dense, b: Dense, alpha: number, beta: number, lower: boolean): void {
  const sizeOf = ({ rows, columns }: Dense): [number, number] => [rows, columns];
  // A transposed operand is copied as it lies; the kernel takes either layout.
  const alike = (to: Dense, from: Dense): Dense =>
    from.columnStride === 1 ? to.copyFrom(from) : to.view(0, from.columns, from.rows).copyFrom(from.t).t;
  withRoom({ left: sizeOf(a), right: sizeOf(b), result: sizeOf(c) }, ({ left, right, result }) => {
    if (beta !== 0) result.copyFrom(c);
    accumulate(result, alike(left, a), alike(right, b), alpha, beta, lower);
    c.copyFrom(result);
  });
}

function byLoops(c: Dense, a: Dense, b: Dense, alpha: number, beta: number): void {
  const { data: left, columns: depth, columnStride: leftStep } = a;
  const { data: right, rowStride: rightStep } = b;
  for (let i = 0; i < c.rows; i++) {
    for (let j = 0; j < c.columns; j++) {
      let sum = 0;
      for (let k = 0, p = a.index(i, 0), q = b.index(0, j); k < depth; k++, p += leftStep, q += rightStep) {
        sum += left[p] * right[q];
      }
      c.set(i, j, beta === 0 ? alpha * sum : alpha * sum + beta * c.get(i, j));
    }
  }
}
