import { ColumnStack, type Factor, flushedDot, zeroFactor } from "./factor";

export interface Gaussian {
  readonly mean: Float64Array;
  readonly covariance: Factor;
}

/** x′ = transition · x + e, where e is the Gaussian that this extends. The matrix is row-major. */
export interface Move extends Gaussian {
  readonly transition: Float64Array;
}

export function zeroMove(size: number): Move {
  return { transition: new Float64Array(size * size), mean: new Float64Array(size), covariance: zeroFactor(size) };
}

export function identityMove(size: number): Move {
  const move = zeroMove(size);
  for (let i = 0; i < size; i++) move.transition[i * size + i] = 1;
  return move;
}

/** The distribution of x′, given that of x. O(n³). */
export function moved({ mean, covariance }: Gaussian, move: Move): Gaussian {
  const { size } = covariance;
  const stack = new ColumnStack(size, 2 * size).add(covariance, move.transition).add(move.covariance);
  return {
    mean: move.mean.map((drift, i) => drift + flushedDot(move.transition, i * size, mean, 0, 1, size)),
    covariance: stack.reduce(zeroFactor(size)),
  };
}

/** `first`, then `second`. O(n³). */
export function compose(first: Move, second: Move): Move {
  const { size } = first.covariance;
  const transition = first.transition.map((_, at) =>
    flushedDot(second.transition, at - (at % size), first.transition, at % size, size, size),
  );
  const { mean, covariance } = moved(first, second);
  return { transition, mean, covariance };
}

/** A function that repeats `move` any whole number of times, in logarithmic time. */
export function repeated(move: Move): (times: number) => Move {
  const doublings = [move];
  return (times) => {
    let result: Move | undefined;
    for (let bit = 0, rest = times; rest > 0; bit++, rest = Math.floor(rest / 2)) {
      doublings[bit] ??= compose(doublings[bit - 1], doublings[bit - 1]);
      if (rest % 2 === 1) result = result ? compose(result, doublings[bit]) : doublings[bit];
    }
    return result ?? identityMove(move.mean.length);
  };
}

/** Copies a square matrix of order `size` into `target`, from the index `corner`, with rows `stride` apart. */
export function placeSquare(
  square: Float64Array,
  size: number,
  target: Float64Array,
  corner: number,
  stride: number,
): void {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) target[corner + i * stride + j] = square[i * size + j];
  }
}

/** Independent parts as one, block diagonal. A part without a transition leaves zeros. */
export function sideBySide(parts: readonly (Gaussian & Partial<Move>)[]): Move {
  const total = parts.reduce((sum, part) => sum + part.mean.length, 0);
  const whole = zeroMove(total);
  let at = 0;
  for (const { transition, mean, covariance } of parts) {
    const corner = at * (total + 1);
    if (transition) placeSquare(transition, mean.length, whole.transition, corner, total);
    placeSquare(covariance.columns, mean.length, whole.covariance.columns, corner, total);
    for (let i = 0; i < mean.length; i++, at++) {
      whole.mean[at] = mean[i];
      whole.covariance.weights[at] = covariance.weights[i];
    }
  }
  return whole;
}
