import { dot } from "@observablehq/plot";
import { type Band, type BandPoint, extent, thinBand, thinPoints } from "../bins";
import {
  COLOURS,
  evenlySpaced,
  type Figure,
  indices,
  numericAxis,
  PLOT_HEIGHT,
  percent,
  type Style,
  TICK_SPACING,
} from "../figure";
import type { Points, Series } from "../series-data";
import { bandMark, errorBarMarks, meanMark } from "./band";

/** Fewer answers in a run than this are drawn as error bars. */
const MIN_RUN = 6;
/** Past this many observations, dots are faint, thinned and drawn behind the band. */
const MANY_DOTS = 2000;

function bandOf({ estimates, rows, times }: Series): Band {
  const order = indices(rows.length).sort((a, b) => times[a] - times[b]);
  const sorted = (column: readonly number[]): number[] => order.map((i) => column[rows[i]]);
  const { means, lows, highs } = estimates;
  return { xs: order.map((i) => times[i]), means: sorted(means), lows: sorted(lows), highs: sorted(highs) };
}

/** The band cut at its long gaps, where a line would show values that nobody computed. */
function runsOf(band: Band, pixel: number): { readonly joined: BandPoint[][]; readonly lone: BandPoint[] } {
  const { xs } = band;
  const gaps = evenlySpaced(indices(xs.length - 1), 1001).map((i) => xs[i + 1] - xs[i]);
  const longGap = Math.max(5 * (gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? 0), 24 * pixel);
  const runs = { joined: [] as BandPoint[][], lone: [] as BandPoint[] };
  for (let start = 0, end = 1; end <= xs.length; end++) {
    if (end < xs.length && xs[end] - xs[end - 1] <= longGap) continue;
    const points = thinBand(band, pixel, start, end);
    if (end - start >= MIN_RUN && points.length > 2) runs.joined.push(points);
    else runs.lone.push(...points);
    start = end;
  }
  return runs;
}

/** The variable's own observations or, for a hidden one such as a level, the only observed one if it is on its scale. */
function dataOf({ name, observed }: Series, band: Band): readonly [string, Points] | undefined {
  const own = observed.get(name);
  if (own) return [name, own];
  if (observed.size !== 1) return undefined;
  const [entry] = observed;
  const [low, high] = extent(band.lows, band.highs);
  const sample = evenlySpaced(entry[1].values, 1000);
  return sample.filter((value) => value >= low && value <= high).length >= sample.length / 4 ? entry : undefined;
}

/** A series' mean and band over time, with its data. */
export function seriesFigure(series: Series, { level, width }: Style): Figure {
  const band = bandOf(series);
  const [source, data] = dataOf(series, band) ?? [undefined, { times: [], values: [] }];
  const [start, end] = extent(band.xs, data.times);
  const [low, high] = extent(band.lows, band.highs, data.values);
  const [pixelWidth, pixelHeight] = [(end - start || 1) / width, (high - low || 1) / PLOT_HEIGHT];
  const { joined, lone } = runsOf(band, pixelWidth);
  const crowded = data.times.length > MANY_DOTS;
  const [cell, r, fillOpacity] = crowded ? [4, 1.6, 0.4] : [1, 2, 0.8];
  const points = thinPoints(data.times, data.values, cell * pixelWidth, cell * pixelHeight);
  const layers = [joined.map(bandMark), dot(points, { fill: COLOURS.data, r, fillOpacity })];
  // No more ticks than steps, or a few days would be marked in hours.
  const ticks = Math.max(1, Math.min(Math.max(band.xs.length, data.times.length) - 1, width / TICK_SPACING - 1));
  const observed = source === undefined ? "" : `, with the observed ${source} (orange)`;
  return {
    title: series.title,
    caption: `Mean and ${percent(level)} interval${observed}`,
    plot: {
      ...numericAxis(low, high),
      marginBottom: series.hasDates ? 42 : 30,
      // Numbers go without separators, so that a year reads as one.
      x: { ticks, inset: 6, ...(series.hasDates ? { type: "utc" } : { tickFormat: ".12~g" }) },
      marks: [crowded ? layers.reverse() : layers, joined.map(meanMark), errorBarMarks(lone)],
    },
  };
}
