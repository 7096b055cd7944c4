import { type Slots, slotLength, slotsIn } from "../state-space/block";
import type { Layout } from "./layout";

/** About this many numbers, so that a batch of moves stays in the processor's cache. */
const TABLE_LENGTH = 2 ** 13;
const RECENT = 64;

/** The events of a batch, and the numbers in a table, for series of up to `longest` events. */
export function tableShape(size: number, longest: number): { batch: number; length: number } {
  const stride = slotLength(size);
  const batch = Math.min(
    longest > 1024 ? 512 : Math.min(longest, size > 2 ? 16 : 128),
    Math.max(size > 256 ? 1 : 8, Math.floor(TABLE_LENGTH / stride)),
  );
  // The spare slots keep the moves over common gaps from one batch to the next.
  return { batch, length: stride * (batch + Math.min(32, 4 * batch)) };
}

/** The moves of a batch of events, in flat form. Equal gaps share a slot, and slot 0 is the move over no time. */
export class MoveTable {
  /** The most events that {@link load} takes. */
  readonly batch: number;
  private readonly slots: Slots;
  private readonly starts: Float64Array;
  private readonly recentSlots = new Int32Array(RECENT);
  private used = 1;

  constructor(
    private readonly layout: Layout,
    private readonly homogeneous: boolean,
    private readonly steps: Float64Array,
    /** Zeros, of the length that {@link tableShape} gives. */
    data: Float64Array,
    /** Where in `data` the move to each event of the batch begins. It is as long as a batch. */
    private readonly offsets: Int32Array,
  ) {
    const { size } = layout;
    this.batch = offsets.length;
    this.slots = slotsIn(size, data);
    this.starts = new Float64Array(this.slots.gaps.length);
    for (let i = 0; i < size; i++) data[i * (size + 1)] = 1;
  }

  /** Prepares the moves to the events `from` to `to` - 1. The event `first` begins its series, and has none. */
  load(from: number, to: number, first: number): void {
    const { slots, starts, recentSlots, offsets } = this;
    if (this.used + this.batch > slots.gaps.length) {
      this.used = 1;
      recentSlots.fill(0);
    }
    const before = this.used;
    this.used = assignSlots(
      this.steps,
      from,
      to,
      first,
      slots,
      before,
      offsets,
      this.homogeneous ? recentSlots : undefined,
      starts,
    );
    if (this.used > before) this.layout.fill(slots, before, this.used, starts);
  }
}

/**
 * Gives each event's move a slot, of which `used` are taken, and returns how many are then. Moves share `recentSlots`
 * if they depend on their gap alone, and otherwise note their `starts`.
 */
function assignSlots(
  steps: Float64Array,
  from: number,
  to: number,
  first: number,
  { gaps, stride }: Slots,
  used: number,
  offsets: Int32Array,
  recentSlots: Int32Array | undefined,
  starts: Float64Array,
): number {
  let previous = steps[from === first ? from : from - 1];
  let lastGap = 0;
  let offset = 0;
  for (let event = from; event < to; event++) {
    const step = steps[event];
    const gap = step - previous;
    if (gap !== lastGap || recentSlots === undefined) {
      const hash = gap & (RECENT - 1);
      let slot = gap === 0 || recentSlots === undefined ? 0 : recentSlots[hash];
      if (gaps[slot] !== gap) {
        slot = used++;
        gaps[slot] = gap;
        if (recentSlots === undefined) starts[slot] = previous;
        else recentSlots[hash] = slot;
      }
      offset = slot * stride;
      lastGap = gap;
    }
    offsets[event - from] = offset;
    previous = step;
  }
  return used;
}
