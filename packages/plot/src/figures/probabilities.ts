import { formatCount } from "@liftpgm/core";
import { areaY, barX, text } from "@observablehq/plot";
import { COLOURS, evenlySpaced, type Figure, firstOf, indices, labelledRows, numericAxis, type Style } from "../figure";
import type { Distributions } from "../groups";

const MAX_BARS = 400;
/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
const PALETTE = ["#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#f0e442", "#444444"];

/** Three digits, and more where they would round a possibility away. */
function formatProbability(p: number): string {
  if (p > 0 && p < 0.001) return p.toExponential(1);
  return p < 1 && p >= 0.9995 ? ">0.999" : String(Number(p.toPrecision(3)));
}

/** A bar for each value of each answer. */
export function barsFigure(groups: readonly Distributions[], { width }: Style): Figure {
  const all = groups
    .flatMap(({ labels, answers }) => answers.map((answer, i) => ({ answer, label: labels[i] })))
    .flatMap(({ answer, label }, index) => {
      const subject = label.startsWith(answer.variable) ? label : `${label}: ${answer.variable}`;
      const fill = index % 2 === 0 ? COLOURS.line : "#6aa2dc";
      return answer.values.map((value) => ({ label: `${subject} = ${value}`, p: answer.probabilities[value], fill }));
    });
  const bars = all.slice(0, MAX_BARS);
  const rows = indices(bars.length);
  const labels = bars.map(({ label }) => label);
  const { layout, axis } = labelledRows(labels, width);
  return {
    title: groups.length === 1 ? groups[0].name : "Probabilities",
    caption: `Probability of each value${firstOf(bars.length, all.length)}`,
    plot: {
      ...layout,
      marginRight: 56,
      x: { domain: [0, 1], grid: true },
      color: { type: "identity" },
      marks: [
        axis,
        barX(bars, { y: rows, x1: 0, x2: "p", fill: "fill", title: "label", insetTop: 1, insetBottom: 1 }),
        text(bars, { y: rows, x: "p", text: bars.map(({ p }) => formatProbability(p)), textAnchor: "start", dx: 5 }),
      ],
    },
  };
}

/** Many answers side by side, each a stack of its probabilities, ranked by that of the first value. */
export function sharesFigure({ name, answers }: Distributions, { width }: Style): Figure {
  const { values } = answers[0];
  const firsts = answers.map(({ probabilities }) => probabilities[values[0]]);
  const order = indices(answers.length).sort((a, b) => firsts[b] - firsts[a]);
  const ranks = evenlySpaced(indices(order.length), width);
  const legend = values.slice(0, PALETTE.length).map((label, i) => ({ label, colour: PALETTE[i] }));
  const stacks = ranks.map((rank) => {
    const tops = [0];
    for (const { label } of legend) tops.push(tops[tops.length - 1] + answers[order[rank]].probabilities[label]);
    return tops;
  });
  // A step needs a point at its far end too.
  const [x, steps] = [
    [...ranks, order.length],
    [...stacks, stacks[stacks.length - 1]],
  ];
  const caption = `Probability of each value${firstOf(legend.length, values.length)}`;
  return {
    title: name,
    caption: `${caption}, in ${formatCount(answers.length)} answers ranked by that of ${values[0]}`,
    legend,
    plot: {
      ...numericAxis(0, 1),
      y: { domain: [0, 1], label: null },
      marks: legend.map(({ colour }, i) =>
        areaY(steps, { x, y1: (tops) => tops[i], y2: (tops) => tops[i + 1], fill: colour, curve: "step-after" }),
      ),
    },
  };
}
