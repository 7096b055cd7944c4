import { formatCount } from "@liftpgm/core";
import { dot, ruleY } from "@observablehq/plot";
import { extent, thinBand } from "../bins";
import { COLOURS, type Figure, indices, labelledRows, numericAxis, percent, rounded, type Style } from "../figure";
import type { Estimates } from "../groups";
import { bandMark, meanMark } from "./band";

/** Past this many members there is no room for their names. */
const MAX_ROWS = 60;

function rankedPlot({ means, lows, highs }: Estimates, width: number): Figure["plot"] {
  const order = indices(means.length).sort((a, b) => means[a] - means[b]);
  const ranked = (column: readonly number[]): number[] => order.map((i) => column[i]);
  const band = { xs: order.map((_, i) => i + 1), means: ranked(means), lows: ranked(lows), highs: ranked(highs) };
  const points = thinBand(band, means.length / width);
  return { ...numericAxis(...extent(lows, highs)), marks: [bandMark(points), meanMark(points)] };
}

function namedPlot({ labels, means, lows, highs }: Estimates, width: number): Figure["plot"] {
  const { layout, axis } = labelledRows(labels, width);
  const rows = indices(labels.length);
  const title = rows.map((i) => {
    const [mean, low, high] = rounded(means[i], lows[i], highs[i]);
    return `${labels[i]}: ${mean} (${low} to ${high})`;
  });
  // Plot would stretch a rule over the whole width of a scale that holds a single number.
  const [low, high] = extent(lows, highs);
  const margin = low === high ? Math.abs(low) / 10 || 1 : 0;
  return {
    ...layout,
    y: { ...layout.y, type: "point" },
    x: { grid: true, inset: 8, domain: [low - margin, high + margin] },
    marks: [
      axis,
      ruleY(rows, { y: rows, x1: lows, x2: highs, stroke: COLOURS.line, strokeWidth: 1.5 }),
      dot(rows, { y: rows, x: means, fill: COLOURS.line, r: 3.5, title }),
    ],
  };
}

/** Each member's mean and interval: by name, or for many, ranked by mean. */
export function intervalsFigure(estimates: Estimates, { level, width }: Style): Figure {
  const { name, labels, first } = estimates;
  const caption = first ? `Mean and ${percent(level)} interval` : "Mean ± one standard deviation";
  if (labels.length <= MAX_ROWS) return { title: name, caption, plot: namedPlot(estimates, width) };
  const ranking = `${formatCount(labels.length)} answers, ranked by mean`;
  return { title: name, caption: `${caption} of ${ranking}`, plot: rankedPlot(estimates, width) };
}
