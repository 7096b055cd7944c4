import { isFree } from "@liftpgm/core";
import { cholesky, dense, type LinearEquation, solveCholesky } from "@liftpgm/linalg-kronecker";
import type { CaseDeclaration } from "../schema";
import type { Moments } from "./statistics";

/** Squares below this share of the terms that cancelled in them are rounding error. */
const ROUNDING = 1e-14;
const LEAST_PIVOT = 1e-11;

/** An equation's mean squared error over the rows, or 0 if that is only rounding. */
export function meanSquaredError(
  { intercept, parents: edges }: LinearEquation,
  parents: readonly number[],
  moments: Moments,
): number {
  const { mean, products, weight } = moments;
  const terms = [...edges.map(([parent, slope]) => [parents.indexOf(parent), -slope]), [parents.length, 1]];
  let [bias, size, squares, cancelled] = [-intercept, Math.abs(intercept), 0, 0];
  for (const [i, a] of terms) {
    bias += a * mean[i];
    size += Math.abs(a * mean[i]);
    cancelled += (a * a * products.get(i, i)) / weight;
    for (const [j, b] of terms) squares += (a * b * products.get(i, j)) / weight;
  }
  const error = squares + bias * bias;
  return error > ROUNDING * cancelled + (ROUNDING * size) ** 2 ? error : 0;
}

/** One case's estimates. */
export interface Regression {
  readonly equation: LinearEquation;
  /** Edges, by their place in the case, whose weight the rows don't determine. They keep their value. */
  readonly undetermined: readonly number[];
  /** If the rows were complete: the sampling variances of the intercept and of each edge, over the noise variance. */
  readonly interceptSpread: number;
  readonly edgeSpreads: readonly number[];
}

/** Least squares for the free numbers of a case, with the others at their value in `old`. */
export function regress(
  old: LinearEquation,
  declared: CaseDeclaration,
  parents: readonly number[],
  moments: Moments,
): Regression {
  const { mean, products, weight } = moments;
  const hasIntercept = isFree(declared.intercept);
  const own = parents.length;
  // Sums of products: about the means if the intercept takes those up, and else about the origin.
  const offset = (i: number): number => (hasIntercept ? 0 : mean[i] - (i === own ? old.intercept : 0));
  const product = (i: number, j: number): number => products.get(i, j) + weight * offset(i) * offset(j);
  const columns = old.parents.map(([parent]) => parents.indexOf(parent));
  const free = Object.values(declared.parents ?? {}).flatMap((entry, edge) => (isFree(entry) ? edge : []));

  const factor = dense(free.length, free.length);
  const steps = dense(free.length, 1);
  free.forEach((edge, a) => {
    for (const [b, other] of free.entries()) factor.set(a, b, product(columns[edge], columns[other]));
    const explained = old.parents.reduce(
      (sum, [, slope], other) => sum + slope * product(columns[edge], columns[other]),
      0,
    );
    steps.data[a] = product(columns[edge], own) - explained;
  });
  const undetermined = cholesky(factor, LEAST_PIVOT).dependent.map((a) => free[a]);
  solveCholesky(factor, steps);
  const edges = old.parents.map(
    ([parent, slope], edge) => [parent, slope + (steps.data[free.indexOf(edge)] ?? 0)] as const,
  );
  const intercept = hasIntercept
    ? edges.reduce((rest, [, slope], edge) => rest - slope * mean[columns[edge]], mean[own])
    : old.intercept;
  const line = { intercept, variance: old.variance, parents: edges };

  const spreadOf = (contrast: readonly number[]): number => {
    const solved = dense(free.length, 1, Float64Array.from(contrast));
    solveCholesky(factor, solved);
    return contrast.reduce((sum, entry, a) => sum + entry * solved.data[a], 0);
  };
  return {
    equation: isFree(declared.variance) ? { ...line, variance: meanSquaredError(line, parents, moments) } : line,
    undetermined,
    interceptSpread: 1 / weight + spreadOf(free.map((edge) => mean[columns[edge]])),
    edgeSpreads: edges.map((_, edge) => spreadOf(free.map((other) => Number(other === edge)))),
  };
}
