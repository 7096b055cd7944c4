import {
  type Dense,
  dense,
  indexInKernel,
  type Shapes,
  type SymmetricSteps,
  symmetricSteps,
  workspace,
} from "@liftpgm/linalg-kronecker";
import { longestOf } from "../solver";
import type { Relaxation } from "../state-space/block";
import type { Problem } from "./factored-pass";
import { applyTo, type Layout } from "./layout";
import { tableShape } from "./move-table";

/** What a pass returns in place of the event at which it gave up. */
export const FINISHED = -1;
/** The plain passes give up where a variance is this much smaller than the numbers it was computed from. */
export const WORST_CANCELLATION = 1e6;
/** A large variance is held against later ones for a while, as its rounding error fades only with it. */
export const FADING = 0.5;
/** The most requests that are answered at once. */
export const MOST_AT_ONCE = 32;

/** About this many numbers are held for a chunk's events, and as many for its requests, so that they stay in the cache. */
const CHUNK_LENGTH = 2 ** 14;
/** Shorter chunks would take more memory for their checkpoints than they save. */
const LEAST_EVENTS = 256;

/** The inner loops for one shape of state. They return {@link FINISHED}, or the event at which they gave up. */
export interface Loops {
  /**
   * Filters the events `start` to `stop` - 1, whose moves are loaded, and writes their requests' filtered moments.
   * A variance of the state may be `limit` times smaller than the terms that it came from.
   */
  filter(room: Room, start: number, stop: number, limit: number): number;
  /** Goes back over such events of the chunk that is held, and turns their requests' moments into smoothed ones. */
  smooth(room: Room, start: number, stop: number): number;
}

/**
 * All that the inner loops work on, for n states. It holds what the smoother needs of one chunk of events at a time.
 * It is one flat record because V8 discards compiled loops whenever the last instance of a class they use is collected.
 */
export interface Room {
  readonly size: number;
  /** The layout's. */
  readonly floors: Float64Array;
  /** The events'. */
  readonly steps: Float64Array;
  readonly values: Float64Array;
  readonly channels: Int32Array;
  /** The task's events and channels, and the rest of it. */
  readonly requested: Int32Array;
  readonly asked: Int32Array;
  readonly slots: Int32Array;
  readonly means: Float64Array;
  readonly variances: Float64Array;
  readonly filtered: boolean;
  readonly joint: boolean;
  /** The channels'. */
  readonly loadings: Float64Array;
  readonly offsets: Float64Array;
  readonly noises: Float64Array;
  /** The table of moves, and where in it the move to each event of a batch begins. */
  readonly moves: Float64Array;
  readonly moveAt: Int32Array;
  /** Of a single state. The filter then works out its moves itself, which is quicker than loading them. */
  readonly relaxation: Relaxation | undefined;

  /** The filter's mean, the recent peaks of its variances, and its covariance. */
  readonly forward: Float64Array;
  /** The smoother's score, the peaks of its information's diagonal, and its information. */
  readonly backward: Float64Array;
  /** For each observed event, n + 2 numbers: the gain, 1 / variance of the innovation, and innovation / variance. */
  readonly gains: Float64Array;
  /** For each request, the filtered covariance of the state and the signal. */
  readonly spreads: Float64Array;
  /** For each request of a joint task, the information times its spread. */
  readonly products: Float64Array;
  /** For each request, the size of the terms in its filtered variance. */
  readonly magnitudes: Float64Array;
  /** The loadings of the requests that are answered at once, their channels, and three sums for each. */
  readonly gathered: Float64Array;
  readonly gatheredChannels: Int32Array;
  readonly forms: Float64Array;
  /** Where four of these lie in the kernel's memory. */
  readonly gatheredAt: number;
  readonly spreadsAt: number;
  readonly productsAt: number;
  readonly formsAt: number;
  /** The SIMD steps on `forward` and `backward`, if the loops take them. */
  readonly covariance: SymmetricSteps | undefined;
  readonly information: SymmetricSteps | undefined;

  readonly mostEvents: number;
  /** The first event of the series. */
  origin: number;
  /** The chunk has the events `from` to `to` - 1, and the requests `first` to `end` - 1. */
  from: number;
  to: number;
  first: number;
  end: number;
  /** The first request whose event the filter has not reached, or the smoother has passed. */
  request: number;
  /** Whether the filter keeps its gains and spreads. */
  keeps: boolean;
  logLikelihood: number;
}

function outsideKernel<Name extends string>(shapes: Shapes<Name>): Record<Name, Dense> {
  const matrices = {} as Record<Name, Dense>;
  for (const name in shapes) matrices[name] = dense(shapes[name][0], shapes[name][1]);
  return matrices;
}

export function roomFor({ system, channels, events, task }: Problem, layout: Layout, simd: boolean): Room {
  const { size } = layout;
  const longest = longestOf(events);
  const fitting = Math.max(LEAST_EVENTS, Math.floor(CHUNK_LENGTH / (size + 2)));
  const mostEvents = Math.min(longest, fitting);
  const mostRequests = Math.min(task.events.length, Math.max(fitting, size * size) + channels.length);
  const { batch, length } = tableShape(size, longest);
  const atOnce = Math.min(MOST_AT_ONCE, mostRequests + 1);
  const { forward, backward, scratch, loadings, moves, gains, spreads, products, gathered, forms } = (
    simd ? workspace : outsideKernel
  )({
    forward: [size + 2, size],
    backward: [size === 1 ? 5 : size + 2, size],
    scratch: [size + 6, size],
    loadings: [channels.length, size],
    moves: [1, length],
    gains: [mostRequests > 0 && (size === 1 || !task.filtered) ? mostEvents : 1, size + 2],
    spreads: [task.filtered ? atOnce : mostRequests, size],
    products: [task.joint ? mostRequests : atOnce, size],
    gathered: [atOnce, size],
    forms: [atOnce, 3],
  });
  for (const [channel, { loading }] of channels.entries()) applyTo(layout.dual, loading, loadings.data, channel * size);
  const bands = layout.paired ? undefined : layout.bands;
  return {
    size,
    floors: layout.floors,
    steps: events.steps,
    values: events.values,
    channels: events.channels,
    requested: task.events,
    asked: task.channels,
    slots: task.slots,
    means: task.means,
    variances: task.variances,
    filtered: task.filtered === true,
    joint: task.joint !== undefined,
    loadings: loadings.data,
    offsets: Float64Array.from(channels, ({ offset }) => offset),
    noises: Float64Array.from(channels, ({ noise }) => noise),
    moves: moves.data,
    moveAt: new Int32Array(batch),
    relaxation: size === 1 ? system.blocks[0].relaxation : undefined,
    forward: forward.data,
    backward: backward.data,
    gains: gains.data,
    spreads: spreads.data,
    products: products.data,
    magnitudes: new Float64Array(mostRequests),
    gathered: gathered.data,
    gatheredChannels: new Int32Array(atOnce).fill(-1),
    forms: forms.data,
    gatheredAt: indexInKernel(gathered.data),
    spreadsAt: indexInKernel(spreads.data),
    productsAt: indexInKernel(products.data),
    formsAt: indexInKernel(forms.data),
    covariance: simd ? symmetricSteps(forward, scratch, bands) : undefined,
    information: simd ? symmetricSteps(backward, scratch, bands) : undefined,
    mostEvents,
    origin: 0,
    from: 0,
    to: 0,
    first: 0,
    end: 0,
    request: 0,
    keeps: false,
    logLikelihood: Number.NaN,
  };
}

export function hold(room: Room, from: number, to: number, first: number, end: number, keeps: boolean): void {
  room.from = from;
  room.to = to;
  room.first = room.request = first;
  room.end = end;
  room.keeps = keeps;
}
