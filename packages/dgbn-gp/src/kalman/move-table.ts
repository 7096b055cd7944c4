import { type Slots, slotsFor } from "../state-space/block";
import type { Layout } from "./layout";

/** About this many numbers, so that a batch of moves stays in the processor's cache. */
const TABLE_LENGTH = 2 ** 13;
const RECENT = 64;

/** The moves of a batch of events, in flat form. Equal gaps share a slot, and slot 0 is the move over no time. */
export class MoveTable {
  /** The most events that {@link load} takes. */
  readonly batch: number;
  readonly data: Float64Array;
  /** Where in `data` the move to each event of the batch begins. */
  readonly offsets: Int32Array;
  private readonly slots: Slots;
  private readonly starts: Float64Array;
  private readonly recentSlots = new Int32Array(RECENT);
  private used = 1;

  constructor(
    private readonly layout: Layout,
    private readonly homogeneous: boolean,
    private readonly steps: Float64Array,
  ) {
    const { size } = layout;
    this.batch = Math.min(steps.length, 512, Math.max(8, Math.floor(TABLE_LENGTH / (2 * size * size))));
    this.slots = slotsFor(size, this.batch + 32);
    this.data = this.slots.data;
    this.offsets = new Int32Array(this.batch);
    this.starts = new Float64Array(this.slots.gaps.length);
    for (let i = 0; i < size; i++) this.data[i * (size + 1)] = 1;
  }

  /** Prepares the moves to the events `from` to `to` - 1. The event `first` begins its series, and has none. */
  load(from: number, to: number, first: number): void {
    const { steps, offsets, starts, recentSlots, homogeneous } = this;
    const { gaps, stride } = this.slots;
    if (this.used + this.batch > gaps.length) {
      this.used = 1;
      recentSlots.fill(0);
    }
    let { used } = this;
    let previous = steps[from === first ? from : from - 1];
    for (let event = from; event < to; event++) {
      const gap = steps[event] - previous;
      const hash = gap & (RECENT - 1);
      let slot = recentSlots[hash];
      if (gaps[slot] !== gap) {
        if (gap === 0) slot = 0;
        else {
          slot = used++;
          gaps[slot] = gap;
          if (homogeneous) recentSlots[hash] = slot;
          else starts[slot] = previous;
        }
      }
      offsets[event - from] = slot * stride;
      previous = steps[event];
    }
    if (used > this.used) this.layout.fill(this.slots, this.used, used, starts);
    this.used = used;
  }
}
