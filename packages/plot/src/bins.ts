/** The least and the greatest of all the lists' numbers. */
export function extent(...lists: readonly (readonly number[])[]): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  for (const list of lists) {
    for (let i = 0; i < list.length; i++) {
      if (list[i] < least) least = list[i];
      if (list[i] > most) most = list[i];
    }
  }
  return [least, most];
}

/** Means and intervals along a rising x. */
export interface Band {
  readonly xs: readonly number[];
  readonly means: readonly number[];
  readonly lows: readonly number[];
  readonly highs: readonly number[];
}

export interface BandPoint {
  readonly x: number;
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

/**
 * The points from `start` up to `end`, with at most two to each `pixel` of x: the least and the greatest mean, both
 * with the widest interval. So a spike in a million points still shows.
 */
export function thinBand({ xs, means, lows, highs }: Band, pixel: number, start = 0, end = xs.length): BandPoint[] {
  const points: BandPoint[] = [];
  for (let first = start, next = start; first < end; first = next) {
    let [least, most, low, high] = [first, first, lows[first], highs[first]];
    for (next = first + 1; next < end && xs[next] - xs[first] < pixel; next++) {
      if (means[next] < means[least]) least = next;
      if (means[next] >= means[most]) most = next;
      low = Math.min(low, lows[next]);
      high = Math.max(high, highs[next]);
    }
    const kept = least === most ? [least] : [Math.min(least, most), Math.max(least, most)];
    for (const i of kept) points.push({ x: xs[i], mean: means[i], low, high });
  }
  return points;
}

const STRIDE = 101;

/** One point for each occupied cell of a grid with cells of this width and height. */
export function thinPoints(
  xs: readonly number[],
  ys: readonly number[],
  cellWidth: number,
  cellHeight: number,
): [number, number][] {
  const taken = new Set<number>();
  const points: [number, number][] = [];
  // In strides, or the points that are kept would line up at the cells' left edges.
  for (let start = 0; start < STRIDE; start++)
    for (let i = start; i < xs.length; i += STRIDE) {
      const cell = Math.round((xs[i] - xs[0]) / cellWidth) * 4096 + Math.round((ys[i] - ys[0]) / cellHeight);
      if (taken.size < taken.add(cell).size) points.push([xs[i], ys[i]]);
    }
  return points;
}
