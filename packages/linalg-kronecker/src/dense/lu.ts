import { ShapeError, SingularMatrixError } from "../errors";
import { type Dense, dense, identity, requireSquare, shapeOf } from "./dense";
import { solveLower, solveUpper } from "./triangular";

/** A result this small beside the terms that it was summed from is rounding error. */
const CANCELLED: number = 1e-14;

/** Row `order[i]` of the matrix is row i of lower·upper. `sign` is 0 for a singular matrix, whose factors are unfinished. */
interface Lu {
  readonly lower: Dense;
  readonly upper: Dense;
  readonly order: readonly number[];
  readonly sign: number;
}

/** Gaussian elimination with scaled partial pivoting, in plain loops: it is meant for small matrices. */
function decompose(a: Dense): Lu {
  requireSquare(a);
  const size = a.rows;
  const rows = a.toRows().map((values, index) => {
    const terms = values.map(Math.abs);
    return { index, values, terms, largest: Math.max(...terms) };
  });
  const [lower, upper] = [identity(size), dense(size, size)];
  let sign = 1;
  for (let j = 0; j < size; j++) {
    let best = -1;
    let strongest = 0;
    for (let i = j; i < size; i++) {
      const { values, terms, largest } = rows[i];
      const entry = Math.abs(values[j]);
      if (entry > CANCELLED * size * terms[j] && entry / largest > strongest) [best, strongest] = [i, entry / largest];
    }
    if (best < 0) return { lower, upper, order: [], sign: 0 };
    [rows[j], rows[best]] = [rows[best], rows[j]];
    const pivot = rows[j];
    sign *= Math.sign(pivot.values[j]) * (best === j ? 1 : -1);
    for (let k = 0; k < size; k++) (k < j ? lower : upper).set(j, k, pivot.values[k]);
    for (const { values, terms } of rows.slice(j + 1)) {
      values[j] /= pivot.values[j];
      for (let k = j + 1; k < size; k++) {
        values[k] -= values[j] * pivot.values[k];
        terms[k] += Math.abs(values[j] * pivot.values[k]);
      }
    }
  }
  return { lower, upper, order: rows.map(({ index }) => index), sign };
}

/** a⁻¹·b for any square `a`. @throws {@link SingularMatrixError} if a pivot is lost in rounding or not finite. */
export function solve(a: Dense, b: Dense): Dense {
  if (b.rows !== a.rows) throw new ShapeError(`can't solve ${shapeOf(a)} for ${shapeOf(b)}`);
  const { lower, upper, order, sign } = decompose(a);
  if (sign === 0) throw new SingularMatrixError("the matrix is singular");
  const x = b.select(order);
  solveLower(lower, x);
  solveUpper(upper, x);
  return x;
}

export function inverse(a: Dense): Dense {
  return solve(a, identity(a.rows));
}

/** det = sign·exp(log). A singular matrix has sign 0 and log -Infinity. */
export interface SignedLog {
  readonly sign: number;
  readonly log: number;
}

export function signedLogDeterminant(a: Dense): SignedLog {
  const { upper, sign } = decompose(a);
  let log = 0;
  for (let i = 0; i < upper.rows; i++) log += Math.log(Math.abs(upper.get(i, i)));
  return { sign, log };
}
