import { formatCount } from "@liftpgm/core";
import { axisY, type Markish, type PlotOptions } from "@observablehq/plot";

export interface Figure {
  readonly title: string;
  /** What the marks mean. */
  readonly caption: string;
  readonly legend?: readonly { readonly label: string; readonly colour: string }[];
  /** Absent for a note without a drawing. */
  readonly plot?: PlotOptions & { readonly height: number };
}

export interface Style {
  readonly level: number;
  readonly width: number;
}

export const COLOURS = {
  line: "#1f5fa8",
  band: "#b9d3ee",
  data: "#c2571a",
  text: "#1b1f24",
  faint: "#59636e",
} as const;

export const FONT_SIZE = 12;
/** There is no layout engine to measure text with, so this is a generous mean. */
export const CHARACTER_WIDTH: number = 0.62 * FONT_SIZE;
export const PLOT_HEIGHT = 280;
export const TICK_SPACING = 90;
const ROW_HEIGHT = 22;

export const percent = (level: number): string => `${Number((100 * level).toPrecision(12))}%`;

/** A mean and its interval's ends as text, with enough digits to tell them apart. */
export function rounded(mean: number, low: number, high: number): string[] {
  const extra = high > low ? Math.floor(Math.log10(Math.abs(mean) / (high - low))) : 4;
  return [mean, low, high].map((x) => String(Number(x.toPrecision(Math.min(15, 4 + Math.max(0, extra))))));
}

/** Says how many were left out, if any. */
export const firstOf = (shown: number, all: number): string =>
  shown < all ? `; the first ${formatCount(shown)} of ${formatCount(all)}` : "";

export const indices = (length: number): number[] => new Array(length).fill(0).map((_, i) => i);

/** At most `count` of the items, evenly spaced, with the first and the last. */
export function evenlySpaced<T>(items: ArrayLike<T>, count: number): T[] {
  if (items.length <= count) return Array.from(items);
  return indices(count).map((i) => items[Math.round((i * (items.length - 1)) / (count - 1))]);
}

/** The layout of a figure with one labelled row for each index of `labels`, which needn't be distinct. */
export function labelledRows(
  labels: readonly string[],
  width: number,
): { readonly layout: PlotOptions & { readonly height: number }; readonly axis: Markish } {
  const room = Math.floor((0.45 * width) / CHARACTER_WIDTH);
  const shortened = labels.map((label) => {
    const letters = [...label];
    const half = Math.floor(room / 2);
    return letters.length <= room ? label : `${letters.slice(0, half).join("")}…${letters.slice(1 - half).join("")}`;
  });
  const marginLeft = 20 + CHARACTER_WIDTH * Math.max(...shortened.map(({ length }) => length));
  return {
    layout: {
      height: 36 + ROW_HEIGHT * labels.length,
      marginTop: 6,
      marginLeft,
      y: { type: "band", domain: indices(labels.length) },
    },
    axis: axisY({ label: null, tickSize: 0, tickFormat: (row: number) => shortened[row] }),
  };
}

/** The layout of a figure whose vertical axis holds numbers from `low` to `high`. */
export function numericAxis(low: number, high: number): PlotOptions & { readonly height: number } {
  const magnitude = Math.max(Math.abs(low), Math.abs(high));
  const step = (high - low) / 10 || magnitude / 10 || 0.1;
  const plain = magnitude < 1e9 && step > 1e-7;
  const whole = Math.max(1, Math.ceil(Math.log10(magnitude + 1))) * (4 / 3);
  const characters = plain
    ? 2 + whole + Math.max(0, Math.ceil(-Math.log10(step)))
    : 9 + Math.log10(1 + magnitude / step);
  return {
    height: PLOT_HEIGHT,
    marginTop: 12,
    marginLeft: 16 + CHARACTER_WIDTH * characters,
    y: { grid: true, label: null, tickFormat: plain ? undefined : "~e" },
  };
}
