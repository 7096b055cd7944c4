import { LinalgError, ShapeError } from "../errors";
import type { Dense } from "./dense";

/*
 * SIMD steps on a small symmetric matrix S of even order n and two vectors, x and d, for loops that take millions
 * of them. S has a pending change: it stands for S + u wᵀ + w uᵀ, which the next congruence applies on its way.
 * All operands come from one `workspace` call, have their rows end to end, and are given by {@link indexInKernel}.
 */

type Kernel = (...bytes: number[]) => void;

export interface SymmetricSteps {
  readonly u: Float64Array;
  readonly w: Float64Array;
  /** The diagonal of S after a congruence. */
  readonly diagonal: Float64Array;
  readonly kernels: Record<"congruenceInTiles" | "congruenceInBands" | "applyChange" | "quadraticForms", Kernel>;
  /** The length of a vector and three addresses, in bytes. */
  readonly width: number;
  readonly state: number;
  readonly scratch: number;
  readonly bands: number;
}

/** Where the data of a workspace's matrix begins, in doubles. */
export function indexInKernel(data: Float64Array): number {
  return data.byteOffset >> 3;
}

/**
 * @param state n + 2 rows: x, d and S.
 * @param scratch n + 6 rows.
 * @param bands Row i and column i of every A are 0 outside `bands[2i]` to `bands[2i + 1]` - 1.
 * Without them, A is block diagonal in tiles of 2 × 2.
 */
export function symmetricSteps(state: Dense, scratch: Dense, bands?: Int32Array): SymmetricSteps {
  const { memory, columns: size } = state;
  if (!memory || memory !== scratch.memory) throw new LinalgError("symmetric steps need their operands in a workspace");
  if (size % 2 !== 0 || state.rows !== size + 2 || scratch.data.length < size * (size + 6))
    throw new ShapeError(`an even order n needs n + 2 rows of state and n + 6 of scratch, and n is ${size}`);
  const [u, w, diagonal] = [0, 1, 2].map((row) => scratch.data.subarray(row * size, (row + 1) * size));
  const lastRow = scratch.data.byteOffset + 8 * size * (size + 5);
  if (bands) new Int32Array(memory.buffer, lastRow, 2 * size).set(bands);
  return {
    u,
    w,
    diagonal,
    kernels: memory.exports as SymmetricSteps["kernels"],
    width: 8 * size,
    state: state.data.byteOffset,
    scratch: scratch.data.byteOffset,
    bands: bands ? lastRow : 0,
  };
}

/** x ← A x + b and S ← A S Aᵀ + Q, which leaves no change pending. b follows Q. O(n²) in tiles. */
export function congruence(steps: SymmetricSteps, a: number, transposed: boolean, q: number): void {
  const { kernels, width, state, scratch, bands } = steps;
  const down = transposed ? 8 : width;
  if (bands === 0) kernels.congruenceInTiles(width, state, scratch, a << 3, down, q << 3);
  else kernels.congruenceInBands(width, state, scratch, a << 3, down, q << 3, bands);
}

export function applyChange({ kernels, width, state, scratch }: SymmetricSteps): void {
  kernels.applyChange(width, state, scratch);
}

/**
 * For each of `count` vectors v, and without the pending change: writes S v to a row of `products`, and vᵀ x, vᵀ S v
 * and Σ vᵢ² dᵢ to a row of `forms`.
 */
export function quadraticForms(
  steps: SymmetricSteps,
  count: number,
  vectors: number,
  products: number,
  forms: number,
): void {
  steps.kernels.quadraticForms(steps.width, steps.state, count, vectors << 3, products << 3, forms << 3);
}
