import { type Dense, dense } from "../dense/dense";
import { type Shapes, workspace } from "../dense/workspace";
import type { Layout } from "./layout";

/** A factor this small isn't worth loading the kernel for. */
const FEW_ENTRIES: number = 1000;

type Part = "factor" | "inverse" | "square" | "slab" | "vector";

/** The memory of one factor. Pages that are never touched, such as those of an inverse not asked for, cost nothing. */
export interface Storage extends Record<Part, Dense> {
  readonly layout: Layout;
  /** For `layout.locate`. */
  readonly bases: Int32Array;
}

export function shapesOf({ order, entries, tallestWide, largestWide }: Layout): Shapes<Part> {
  return {
    factor: [1, entries],
    inverse: [1, entries],
    square: [tallestWide, tallestWide],
    slab: [1, largestWide],
    vector: [order.length, 1],
  };
}

export function storageFor(layout: Layout): Storage {
  const bases = new Int32Array(layout.tallest);
  if (layout.tallestWide > 0 || layout.entries > FEW_ENTRIES) return { ...workspace(shapesOf(layout)), layout, bases };
  const none = dense(0, 0);
  return {
    factor: dense(1, layout.entries),
    inverse: dense(1, layout.entries),
    square: none,
    slab: none,
    vector: dense(layout.order.length, 1),
    layout,
    bases,
  };
}

/** The square of panel s within `values`, the rows below it, and both together. */
export function panelIn(values: Dense, layout: Layout, s: number): { top: Dense; below: Dense; whole: Dense } {
  const width = layout.first[s + 1] - layout.first[s];
  const below = layout.belowEnd[s] - layout.belowStart[s];
  const whole = values.view(layout.offsets[s] | 0, width + below, width);
  return { top: whole.block(0, 0, width, width), below: whole.block(width, 0, below, width), whole };
}
