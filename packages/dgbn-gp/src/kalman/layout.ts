import { type Dense, dense, identity, product } from "@liftpgm/linalg-kronecker";
import type { Block, Slots } from "../state-space/block";
import { covarianceOf, type Factor } from "../state-space/factor";
import { type Move, placeSquare } from "../state-space/move";
import type { Problem } from "./factored-pass";
import { type Basis, modalBasis } from "./modal";

/** The states as the plain filter holds them: reordered, and turned so that F is as near to diagonal as it can be. */
export interface Layout {
  readonly size: number;
  /** What a state of the system is multiplied by to get these coordinates, and what a loading is. */
  readonly into: Dense;
  readonly dual: Dense;
  /** Whether every F is block diagonal, in tiles of 2 × 2. */
  readonly paired: boolean;
  /** Row i of F is 0 outside the columns `bands[2i]` to `bands[2i + 1]` - 1, and so is column i outside those rows. */
  readonly bands: Int32Array;
  /**
   * For a state that gains no noise of its own, such as a lag, the variance that it inherits in a step; otherwise 0.
   * Such a state may be known exactly, and still carries the rounding errors of its sources.
   */
  readonly floors: Float64Array;
  /** Writes whole moves. `starts` has the step at which each slot's move begins. */
  fill(slots: Slots, from: number, to: number, starts: Float64Array): void;
}

/** Writes M · x from the index `at` of `out`. M is row-major, and `x` may be longer than a row. */
export function applyTo({ rows, columns, data }: Dense, x: Float64Array, out: Float64Array, at = 0): Float64Array {
  for (let i = 0; i < rows; i++) {
    let sum = 0;
    for (let j = 0; j < columns; j++) sum += data[i * columns + j] * x[j];
    out[at + i] = sum;
  }
  return out;
}

export function applied(map: Dense, vector: Float64Array): Float64Array {
  return applyTo(map, vector, new Float64Array(map.rows));
}

function plainMove({ transition, mean, covariance }: Move, basis?: Basis): [Float64Array, Float64Array, Float64Array] {
  if (!basis) return [transition, covarianceOf(covariance), mean];
  const turned = product(product(basis.into, dense(mean.length, mean.length, transition)), basis.outOf);
  const columns = product(basis.into, dense(mean.length, mean.length, covariance.columns)).data;
  return [turned.data, covarianceOf({ ...covariance, columns }), applied(basis.into, mean)];
}

function floorsOf(block: Block, basis?: Basis): Float64Array {
  const { size } = block;
  if (size === 1 || !block.homogeneous || block.fill) return new Float64Array(size);
  const [transition, noise] = plainMove(block.move(1, 0), basis);
  const own = new Float64Array(size).map((_, i) => noise[i * (size + 1)]);
  const reached = own.slice();
  for (let grown = true; grown;) {
    grown = false;
    for (let i = 0; i < size; i++) {
      if (reached[i] !== 0) continue;
      reached[i] = reached.reduce((sum, variance, j) => sum + transition[i * size + j] ** 2 * variance, 0);
      grown ||= reached[i] > 0;
    }
  }
  return reached.map((variance, i) => variance - own[i]);
}

/** With fewer events than this a state, finding a block's modes costs more than it saves. */
const EVENTS_PER_STATE = 16;

const knownBases = /* @__PURE__ */ new WeakMap<Block, Basis | undefined>();

/** A block's modes serve all its moves if those are powers of one matrix. */
function basisOf(block: Block, { events, channels }: Problem): Basis | undefined {
  const { length } = events.steps;
  if (block.size <= 2 || !block.homogeneous || block.fill || length < EVENTS_PER_STATE * block.size) return undefined;
  // A change of basis leaks rounding error from large states into small ones, and only noise hides that.
  const isExact = (channel: number, event: number): boolean =>
    channels[channel].noise === 0 && !Number.isNaN(events.values[event]);
  if (channels.some(({ noise }) => noise === 0) && events.channels.some(isExact)) return undefined;
  return knownBases.getOrInsertComputed(block, () => modalBasis(block.size, block.move(1, 0).transition));
}

/** Writes the columns of a factor in the layout's coordinates, as the rows of `out`. */
export function turnColumns({ size, into }: Layout, factor: Factor, out: Float64Array): void {
  const { data } = into;
  const { size: states, columns } = factor;
  out.fill(0);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < states; j++) {
      const weight = data[i * states + j];
      if (weight !== 0) for (let k = 0; k < states; k++) out[k * size + i] += weight * columns[j * states + k];
    }
  }
}

/** Larger blocks come first, each at an even index, and single states then pair up. One state alone isn't padded unless `even`. */
export function layoutOf(problem: Problem, even: boolean): Layout {
  const { system } = problem;
  let origin = 0;
  const parts = system.blocks.map((block) => {
    origin += block.size;
    return { block, basis: basisOf(block, problem), origin: origin - block.size, at: 0 };
  });
  let size = 0;
  for (const part of parts.toSorted((a, b) => b.block.size - a.block.size)) {
    part.at = size;
    size += part.block.size === 1 ? 1 : part.block.size + (part.block.size % 2);
  }
  if (even) size += size % 2;

  const [into, dual] = [dense(size, system.size), dense(size, system.size)];
  const bands = new Int32Array(2 * size);
  const floors = new Float64Array(size);
  for (const { block, basis, origin, at } of parts) {
    floors.set(floorsOf(block, basis), at);
    const one = identity(block.size);
    into.block(at, origin, block.size, block.size).copyFrom(basis?.into ?? one);
    dual.block(at, origin, block.size, block.size).copyFrom(basis?.outOf.t ?? one);
    for (let i = at; i < at + block.size; i++) bands.set(basis ? [i & ~1, (i | 1) + 1] : [at, at + block.size], 2 * i);
  }

  return {
    size,
    into,
    dual,
    bands,
    floors,
    paired: parts.every(({ block, basis }) => block.size <= 2 || basis),
    fill(slots, from, to, starts) {
      const { data, stride, gaps } = slots;
      for (const { block, basis, at } of parts) {
        block.fill?.(slots, from, to, at);
        for (let slot = from; !block.fill && slot < to; slot++) {
          const [transition, noise, drift] = plainMove(block.move(gaps[slot], starts[slot]), basis);
          const corner = slot * stride + at * (size + 1);
          placeSquare(transition, block.size, data, corner, size);
          placeSquare(noise, block.size, data, corner + size * size, size);
          data.set(drift, slot * stride + 2 * size * size + at);
        }
      }
    },
  };
}
