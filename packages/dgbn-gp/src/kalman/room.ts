import type { Problem } from "./factored-pass";
import type { Layout } from "./layout";
import { applied } from "./layout";
import { MoveTable, tableShape } from "./move-table";
import { WASM } from "./passes.generated";

/** The loops in assembly/. They return {@link FINISHED}, or the event of the chunk at which they gave up. */
interface Loops {
  filter(start: number, stop: number, gainStride: number, limit: number, worst: number): number;
  smooth(start: number, stop: number, worst: number): number;
}

export const FINISHED = -1;

/** About this many numbers are held for a chunk's events, and as many for its requests, so that they stay in the cache. */
const CHUNK_LENGTH = 2 ** 14;
/** Shorter chunks would take more memory for their checkpoints than they save. */
const LEAST_EVENTS = 256;
const PAGE = 2 ** 16;
/** Rooms of up to this many bytes take turns in one memory. */
const SHARED_BYTES = 2 ** 23;
const NO_EVENT = -1;

interface Machine {
  readonly buffer: ArrayBuffer;
  readonly exports: WebAssembly.Exports;
}

let compiled: WebAssembly.Module | undefined;
let shared: Machine | undefined;

function newMachine(bytes: number): Machine {
  compiled ??= new WebAssembly.Module(Uint8Array.from(atob(WASM), (char) => char.charCodeAt(0)));
  const pages = Math.ceil(bytes / PAGE);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  return { buffer: memory.buffer, exports: new WebAssembly.Instance(compiled, { env: { memory } }).exports };
}

function setGlobal({ exports }: Machine, name: string, value: number): void {
  (exports[name] as WebAssembly.Global).value = value;
}

/** Lays out arrays of zeros with these lengths, and tells the loops where they are. */
function allocate<Real extends string, Whole extends string>(
  reals: Record<Real, number>,
  wholes: Record<Whole, number>,
): [Machine, Record<Real, Float64Array> & Record<Whole, Int32Array>] {
  // A cache line follows each array, since the loops may read a little past a matrix.
  const bytesFor = (length: number, each: number): number => 64 * (Math.ceil((length * each) / 64) + 1);
  let bytes = 0;
  for (const name in reals) bytes += bytesFor(reals[name], 8);
  for (const name in wholes) bytes += bytesFor(wholes[name], 4);
  shared ??= newMachine(SHARED_BYTES);
  const machine = bytes > SHARED_BYTES ? newMachine(bytes) : shared;
  if (machine === shared) new Uint8Array(machine.buffer, 0, bytes).fill(0);
  const arrays: Record<string, Float64Array | Int32Array> = {};
  let top = 0;
  for (const [lengths, Numbers] of [
    [reals, Float64Array],
    [wholes, Int32Array],
  ] as const) {
    for (const [name, length] of Object.entries<number>(lengths)) {
      arrays[name] = new Numbers(machine.buffer, top, length);
      setGlobal(machine, name, top);
      top += bytesFor(length, Numbers.BYTES_PER_ELEMENT);
    }
  }
  return [machine, arrays as Record<Real, Float64Array> & Record<Whole, Int32Array>];
}

/** What the loops and their callers share. For n states, a vector has n numbers. */
export interface Arrays {
  /** The filter's state: the mean, the recent peaks of the variances, and the covariance. */
  readonly forward: Float64Array;
  /** The smoother's state: the score, the peaks of the information's diagonal, and the information. */
  readonly backward: Float64Array;
  /** For a batch: the observations, their standardised squares, and their variances' product as m · 2ᵉ. */
  readonly tally: Float64Array;
  /** How many of the chunk's requests lie before the events that a pass has reached. */
  readonly cursor: Int32Array;
  /** A vector a channel. */
  readonly loadings: Float64Array;
  /** For each observed event, n + 2 numbers: the gain, 1 / variance of the innovation, and innovation / variance. */
  readonly gains: Float64Array;
  /** For each request, the filtered covariance of the state and the signal. */
  readonly spreads: Float64Array;
  /** For each request of a joint task, the information times its spread. */
  readonly products: Float64Array;
}

/**
 * The WebAssembly memory of the plain passes, which holds a chunk of events and their requests at a time.
 * Making a room may take over the memory of the one before, so only the latest can be used.
 */
export class Room {
  readonly loops: Loops;
  readonly table: MoveTable;
  readonly arrays: Arrays &
    Record<"values" | "means" | "variances", Float64Array> &
    Record<"channels" | "askedEvents" | "askedChannels", Int32Array>;
  readonly mostEvents: number;
  readonly mostRequests: number;
  /** The first event that is held, and the requests `first` to `end` - 1. */
  from = 0;
  first = 0;
  end = 0;

  constructor(
    private readonly problem: Problem,
    readonly layout: Layout,
  ) {
    const { system, channels, events, task } = problem;
    const { size } = layout;
    const longest = events.bounds.reduce((most, to, i) => Math.max(most, to - (events.bounds[i - 1] ?? 0)), 0);
    const fitting = Math.max(LEAST_EVENTS, Math.floor(CHUNK_LENGTH / (size + 4)));
    this.mostEvents = Math.min(longest, fitting);
    this.mostRequests = Math.min(task.events.length, Math.max(fitting, size * size) + channels.length);
    const [eventCount, requestCount] = [this.mostEvents, this.mostRequests];
    const { batch, length } = tableShape(size, longest);
    const [machine, arrays] = allocate(
      {
        forward: size * (size + 2),
        backward: Math.max(5, size * (size + 2)),
        scratch: size * (size + 5),
        tally: 4,
        loadings: channels.length * size,
        offsets: channels.length,
        noises: channels.length,
        table: length,
        values: eventCount,
        gains: (requestCount > 0 ? eventCount : 1) * (size + 2),
        means: requestCount,
        variances: requestCount,
        magnitudes: requestCount,
        spreads: requestCount * size,
        products: (task.joint ? requestCount : 1) * size,
      },
      {
        cursor: 1,
        bands: 2 * size,
        moves: batch,
        channels: eventCount,
        askedEvents: requestCount + 2,
        askedChannels: requestCount,
      },
    );
    setGlobal(machine, "width", 8 * size);
    setGlobal(machine, "paired", Number(layout.paired));
    setGlobal(machine, "productStride", task.joint ? 8 * size : 0);
    arrays.bands.set(layout.bands);
    arrays.askedEvents[0] = NO_EVENT;
    for (const [channel, { loading, offset, noise }] of channels.entries()) {
      arrays.loadings.set(applied(layout.outOf.t, loading), channel * size);
      arrays.offsets[channel] = offset;
      arrays.noises[channel] = noise;
    }
    const variant = size === 1 ? "Scalar" : size === 2 && !task.joint ? "Pair" : "";
    this.loops = { filter: machine.exports[`filter${variant}`], smooth: machine.exports[`smooth${variant}`] } as Loops;
    this.table = new MoveTable(layout, system.homogeneous, events.steps, arrays.table, arrays.moves);
    this.arrays = arrays;
  }

  /** Copies in the events `from` to `to` - 1, and the requests `first` to `end` - 1, which are at those events. */
  hold(from: number, to: number, first: number, end: number): void {
    const { events, task } = this.problem;
    const { values, channels, askedEvents, askedChannels, cursor } = this.arrays;
    values.set(events.values.subarray(from, to));
    channels.set(events.channels.subarray(from, to));
    askedChannels.set(task.channels.subarray(first, end));
    const asked = task.events;
    for (let request = first; request < end; request++) askedEvents[request - first + 1] = asked[request] - from;
    askedEvents[end - first + 1] = NO_EVENT;
    cursor[0] = 0;
    this.from = from;
    this.first = first;
    this.end = end;
  }

  /** Copies out the answers to the requests that are held. */
  deliver(): void {
    const { slots, means, variances } = this.problem.task;
    const { means: heldMeans, variances: heldVariances } = this.arrays;
    for (let request = this.first, held = 0, { end } = this; request < end; request++, held++) {
      means[slots[request]] = heldMeans[held];
      variances[slots[request]] = heldVariances[held];
    }
  }
}
