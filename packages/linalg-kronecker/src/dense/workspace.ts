import { Dense } from "./dense";
import { KernelMemory } from "./memory";

export type Shapes<Name extends string> = Readonly<Record<Name, readonly [rows: number, columns: number]>>;

const SCRATCH_LEAST: number = 2 ** 20;
/** A larger scratch memory is left to the garbage collector after its use. */
const SCRATCH_KEPT: number = 2 ** 24;

/** A process can have only some thousands of memories, so workspaces of up to a quarter of this size share one. */
const SHARED_SIZE: number = 2 ** 19;

let shared: KernelMemory | undefined;
let scratch: KernelMemory | undefined;

/** Rounds up to a cache line. */
function padded(doubles: number): number {
  return Math.ceil(doubles / 8) * 8;
}

export function totalSize(shapes: Shapes<string>): number {
  let total = 0;
  for (const name in shapes) total += padded(shapes[name][0] * shapes[name][1]);
  return total;
}

function place<Name extends string>(memory: KernelMemory, shapes: Shapes<Name>): Record<Name, Dense> {
  const matrices = {} as Record<Name, Dense>;
  for (const name in shapes) {
    const [rows, columns] = shapes[name];
    const data = new Float64Array(memory.buffer, memory.top * 8, rows * columns);
    matrices[name] = new Dense(data, rows, columns, 0, columns, 1, memory, memory.top);
    memory.top += padded(data.length);
  }
  return matrices;
}

/**
 * Matrices of zeros in one kernel memory, so that operations among them copy nothing.
 * They stay valid for as long as they are referenced. Each call takes new memory: for brief work use {@link withScratch}.
 * @throws {@link CapacityError} past `WORKSPACE_LIMIT` doubles, before anything is allocated.
 */
export function workspace<Name extends string>(shapes: Shapes<Name>): Record<Name, Dense> {
  const size = totalSize(shapes);
  if (!(size <= SHARED_SIZE / 4)) return place(new KernelMemory(size), shapes);
  if (!shared || shared.free < size) shared = new KernelMemory(SHARED_SIZE);
  return place(shared, shapes);
}

/**
 * Like {@link workspace}, but lends the matrices from a shared memory until `use` returns.
 * `use` must be synchronous and keep no view of them. Calls may nest.
 */
export function withScratch<Name extends string, Result>(
  shapes: Shapes<Name>,
  use: (matrices: Record<Name, Dense>) => Result,
): Result {
  return withRoom(shapes, (matrices) => {
    for (const name in matrices) matrices[name].data.fill(0);
    return use(matrices);
  });
}

/** {@link withScratch} for matrices that will be overwritten: they hold whatever was there before. */
export function withRoom<Name extends string, Result>(
  shapes: Shapes<Name>,
  use: (matrices: Record<Name, Dense>) => Result,
): Result {
  const size = totalSize(shapes);
  if (size > SCRATCH_KEPT) return use(workspace(shapes));
  // Matrices that are still on loan keep the memory that this one replaces.
  if (!scratch || scratch.free < size) scratch = new KernelMemory(Math.max(SCRATCH_LEAST, 2 * size));
  const memory = scratch;
  const { top } = memory;
  try {
    return use(place(memory, shapes));
  } finally {
    memory.top = top;
  }
}

/** Multiplications below which plain loops beat copying the operands into the kernel's memory. */
export const WORTH_COPYING: number = 2000;
