import { seededRandom } from "@liftpgm/core";
import {
  cholesky,
  type Dense,
  dense,
  identity,
  multiplySymmetric,
  product,
  solveCholesky,
  toMatrix,
} from "@liftpgm/linalg-kronecker";
import { CholeskyDecomposition, type Matrix } from "ml-matrix";
import { agree } from "../../harness/agreement";
import type { Job, JobContext } from "../../harness/job";
import { time } from "../../harness/timing";

/** Both sides start from matrices in ordinary memory and return new ones, so our time includes the copies. */
function compareAt(size: number, { seed, record }: JobContext): void {
  const random = seededRandom(seed);
  const randomMatrix = (): Dense => dense(size, size, Float64Array.from({ length: size * size }, random.normal));
  const [a, b] = [randomMatrix(), randomMatrix()];
  const covariance = identity(size);
  multiplySymmetric(covariance, a, a.t, 1 / size, 1);
  const [theirA, theirB, theirCovariance] = [a, b, covariance].map(toMatrix);
  const compare = (operation: string, ourWork: () => Dense, theirWork: () => Matrix): Dense => {
    const ours = time(ourWork);
    const baseline = time(theirWork);
    const agreement = agree(ours.value.data, baseline.value.to1DArray());
    record({ label: `${operation}, n = ${size}`, plot: operation, size, ours, baseline, agreement });
    return ours.value;
  };

  compare(
    "product",
    () => product(a, b),
    () => theirA.mmul(theirB),
  );
  const factorise = (): Dense => {
    const factor = covariance.clone();
    cholesky(factor);
    return factor;
  };
  const factor = compare("Cholesky", factorise, () => new CholeskyDecomposition(theirCovariance).lowerTriangularMatrix);
  const theirFactor = new CholeskyDecomposition(theirCovariance);
  const solve = (): Dense => {
    const x = b.clone();
    solveCholesky(factor, x);
    return x;
  };
  compare("solve", solve, () => theirFactor.solve(theirB));
}

export const denseKernels: Job = {
  name: "dense-kernels",
  work: "product, Cholesky factor, and solve with that factor for n right-hand sides",
  baseline: "ml-matrix",
  target: 15,
  sizeLabel: "rows and columns",
  run(context) {
    for (const size of context.full ? [256, 1024] : [256, 384]) compareAt(size, context);
  },
};
