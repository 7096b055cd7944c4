import type { LinearEquation } from "@liftpgm/linalg-kronecker";
import type { Node } from "./network";

/** A variable's cases, numbered alike where they differ only in their intercept. */
export interface Spreads {
  readonly count: number;
  readonly ofCase: readonly number[];
}

export function spreadsOf(cases: readonly LinearEquation[]): Spreads {
  const numbers = new Map<string, number>();
  const ofCase = cases.map(({ variance, parents }) =>
    numbers.getOrInsertComputed(`${variance};${parents}`, () => numbers.size),
  );
  return { count: numbers.size, ofCase };
}

const coefficients: WeakMap<Node, Float64Array> = new WeakMap();

/** For each case, its intercept and then a weight for each of the variable's parents. */
export function coefficientsOf(node: Node): Float64Array {
  return coefficients.getOrInsertComputed(node, () => {
    const width = node.parents.length + 1;
    const numbers = new Float64Array(node.cases.length * width);
    node.cases.forEach(({ intercept, parents }, c) => {
      numbers[c * width] = intercept;
      for (const [parent, weight] of parents) numbers[c * width + 1 + node.parents.indexOf(parent)] += weight;
    });
    return numbers;
  });
}
