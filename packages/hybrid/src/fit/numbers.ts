import type { LinearEquation } from "@liftpgm/linalg-kronecker";
import type { Network } from "../network";

/** Equal for cases that give the same distribution. */
export function keyOf({ intercept, variance, parents }: LinearEquation): string {
  return [intercept, variance, ...parents.filter(([, weight]) => weight !== 0).sort(([a], [b]) => a - b)].join();
}

/** A network's numbers in one list, for EM to extrapolate, with the square of each one's unit. */
export function numbersOf({ nodes }: Network): { values: number[]; squaredUnits: number[] } {
  const pairs = nodes.flatMap(({ table, cases }) => [
    ...Array.from(table, (probability) => [probability, probability]),
    ...cases.flatMap(({ intercept, variance, parents }) => [
      [intercept, variance],
      [variance, variance ** 2],
      ...parents.map(([, weight]) => [weight, 0]),
    ]),
  ]);
  return { values: pairs.map(([value]) => value), squaredUnits: pairs.map(([, unit]) => unit) };
}

/** The inverse of {@link numbersOf}. A row of a table or a case stays as it is if it would lose a positive number. */
export function withNumbers(network: Network, values: readonly number[]): Network {
  let at = 0;
  const isSound = (value: number, earlier: number): boolean => value > 0 || value === earlier;
  const nodes = network.nodes.map((node, variable) => {
    const size = network.sizes[variable];
    const table = node.table.slice();
    for (let start = 0; start < table.length; start += size, at += size) {
      const row = values.slice(at, at + size);
      if (row.every((probability, i) => isSound(probability, table[start + i]))) {
        moveRow(table.subarray(start, start + size), row);
      }
    }
    const cases = node.cases.map((old) => {
      const [intercept, variance] = [values[at++], values[at++]];
      const parents = old.parents.map(([parent]) => [parent, values[at++]] as const);
      return isSound(variance, old.variance) ? { intercept, variance, parents } : old;
    });
    return { ...node, table, cases };
  });
  return { ...network, nodes };
}

/** The entries that move keep their sum: a long leap magnifies its rounding, which would pass for a gain. */
function moveRow(row: Float64Array, target: readonly number[]): void {
  const moved = [...row.keys()].filter((i) => row[i] !== target[i]);
  const scale = moved.reduce((sum, i) => sum + row[i], 0) / moved.reduce((sum, i) => sum + target[i], 0);
  for (const i of moved) row[i] = scale * target[i];
}
