import { type Dense, dense, identity, inverse, product, SingularMatrixError } from "@liftpgm/linalg-kronecker";

/** The largest sum of absolute values in a row. */
export function norm({ rows, columns, data }: Dense): number {
  let largest = 0;
  for (let i = 0; i < rows; i++) {
    largest = Math.max(
      largest,
      data.subarray(i * columns, (i + 1) * columns).reduce((sum, x) => sum + Math.abs(x), 0),
    );
  }
  return largest;
}

/** α·a + β·b, for row-major matrices. */
export function combine(alpha: number, a: Dense, beta: number, b: Dense): Dense {
  return dense(
    a.rows,
    a.columns,
    a.data.map((x, at) => alpha * x + beta * b.data[at]),
  );
}

/** The principal square root by the Denman–Beavers iteration, or undefined if none squares back to `matrix`. */
function squareRoot(matrix: Dense): Dense | undefined {
  let [root, inverseRoot] = [matrix, identity(matrix.rows)];
  // Convergence is quadratic, so one round after a change of 1e-8 reaches rounding error.
  for (let round = 0, settled = 0; round < 100 && settled < 2; round++) {
    const next = combine(0.5, root, 0.5, inverse(inverseRoot));
    inverseRoot = combine(0.5, inverseRoot, 0.5, inverse(root));
    if (next.data.every((x, at) => Math.abs(x - root.data[at]) <= 1e-8 * Math.abs(x) + 1e-14 * norm(next))) settled++;
    root = next;
  }
  return norm(combine(1, product(root, root), -1, matrix)) <= 1e-10 * norm(matrix) ? root : undefined;
}

/**
 * The principal logarithm, or undefined if an eigenvalue is real and not above 0.
 * It takes square roots until a series converges, because a trend has no basis of eigenvectors.
 */
export function logarithm(matrix: Dense): Dense | undefined {
  const one = identity(matrix.rows);
  let root: Dense | undefined = matrix;
  let scale = 1;
  try {
    for (; root && norm(combine(1, root, -1, one)) > 0.25; scale *= 2) root = squareRoot(root);
  } catch (error) {
    if (error instanceof SingularMatrixError) return undefined;
    throw error;
  }
  if (!root) return undefined;
  const excess = combine(1, root, -1, one);
  let sum = dense(matrix.rows, matrix.rows);
  for (let k = 1, power = excess; k <= 28; k++, power = product(power, excess)) {
    sum = combine(1, sum, (k % 2 ? scale : -scale) / k, power);
  }
  return sum;
}
