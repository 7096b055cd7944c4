import { seededRandom } from "@liftpgm/core";
import {
  type Dense,
  dense,
  fromRows,
  identity,
  inverse,
  product,
  SingularMatrixError,
} from "@liftpgm/linalg-kronecker";
import { combine, norm } from "../blocks/logarithm";

/*
 * Invariant planes are found by Rayleigh quotient iteration, which is bounded and may fail.
 * ml-matrix's eigenvalue iteration never returns for some small matrices of zeros and ones.
 */

/** Other coordinates for a state: z = `into` · x and x = `outOf` · z. */
export interface Basis {
  readonly into: Dense;
  readonly outOf: Dense;
}

/** Rounding errors in a covariance grow with the square of a basis's condition number. */
const WORST_CONDITION = 1e3;
const OFF_DIAGONAL = 1e-13;
/** The search takes O(n⁴). */
const LARGEST_SIZE = 128;
const ATTEMPTS = 6;
const ROUNDS = 25;
const NEARLY = 1e-9;

/** Makes the rows orthonormal in place, by Gram–Schmidt twice over. */
function orthonormal(matrix: Dense): Dense {
  const { rows, columns, data } = matrix;
  for (let i = 0; i < rows * columns; i += columns) {
    for (let pass = 0; pass < 2; pass++) {
      for (let j = 0; j <= i; j += columns) {
        let overlap = 0;
        for (let k = 0; k < columns; k++) overlap += data[i + k] * data[j + k];
        if (j < i) for (let k = 0; k < columns; k++) data[i + k] -= overlap * data[j + k];
        else for (let k = 0; k < columns; k++) data[i + k] /= Math.sqrt(overlap);
      }
    }
  }
  return matrix;
}

/** Orthonormal rows for a plane or a line that A keeps, and for the one that Aᵀ keeps with the same eigenvalues. */
function invariantSpaces(a: Dense, start: Dense): { right: Dense; left: Dense } | undefined {
  const [square, one, scale] = [product(a, a), identity(a.rows), norm(a)];
  const isKept = (rows: Dense): boolean => {
    const image = product(rows, a.t);
    return norm(combine(1, image, -1, product(product(image, rows.t), rows))) <= NEARLY * scale;
  };
  let plane = orthonormal(start);
  for (let round = 0; round < ROUNDS; round++) {
    const [p, q, r, s] = product(product(plane, a), plane.t).data;
    const found = [plane, plane.block(0, 0, 1, a.rows).clone()].find(isKept);
    // The space's characteristic polynomial at A, kept just off singular.
    const solver = inverse(
      found?.rows === 1
        ? combine(1, a, NEARLY * scale - p, one)
        : combine(1, combine(1, square, -(p + s), a), p * s - q * r + NEARLY * scale * scale, one),
    );
    if (found) {
      let [right, left] = [found, found];
      for (let step = 0; step < 4; step++)
        [right, left] = [product(right, solver.t), product(left, solver)].map(orthonormal);
      return { right, left };
    }
    plane = orthonormal(product(plane, solver.t));
  }
  return undefined;
}

/** Columns that span invariant planes two by two, and then invariant lines. They are split off one after another. */
function planeBasis(matrix: Dense): Dense | undefined {
  const random = seededRandom();
  const randomRows = (rows: number, columns: number): Dense =>
    dense(rows, columns, new Float64Array(rows * columns).map(random.normal));
  const spaces: Dense[] = [];
  let [rest, span] = [matrix, identity(matrix.rows)];
  while (rest.rows > 2) {
    const size = rest.rows;
    let found: ReturnType<typeof invariantSpaces>;
    for (let attempt = 0; !found && attempt < ATTEMPTS; attempt++) found = invariantSpaces(rest, randomRows(2, size));
    if (!found) return undefined;
    spaces.push(product(found.right, span));
    // A keeps all that is orthogonal to the left space.
    const whole = randomRows(size, size);
    whole.data.set(found.left.data);
    const others = orthonormal(whole).block(found.left.rows, 0, size - found.left.rows, size);
    [rest, span] = [product(product(others, rest), others.t), product(others, span)];
  }
  return fromRows([...spaces, span].sort((a, b) => b.rows - a.rows).flatMap((space) => space.toRows())).t.clone();
}

/**
 * Real coordinates in which a transition is block diagonal in tiles of 2 × 2, so that F P Fᵀ costs O(n²).
 * Undefined where none were found that are far enough from dependent.
 */
export function modalBasis(size: number, transition: Float64Array): Basis | undefined {
  if (size > LARGEST_SIZE || !transition.every(Number.isFinite)) return undefined;
  const matrix = dense(size, size, transition);
  try {
    const outOf = planeBasis(matrix);
    if (!outOf) return undefined;
    const into = inverse(outOf);
    const turned = product(product(into, matrix), outOf);
    const allowed = OFF_DIAGONAL * norm(matrix);
    const tiled = turned.data.every(
      (x, at) => Math.floor(at / size) >> 1 === (at % size) >> 1 || Math.abs(x) <= allowed,
    );
    return tiled && norm(into) <= WORST_CONDITION ? { into, outOf } : undefined;
  } catch (error) {
    if (error instanceof SingularMatrixError) return undefined;
    throw error;
  }
}
