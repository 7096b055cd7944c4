import type { ContinuousAnswer } from "@liftpgm/core";
import { areaY, lineY, ruleX, ruleY } from "@observablehq/plot";
import { extent } from "../bins";
import { COLOURS, type Figure, indices, numericAxis, percent, rounded, type Style } from "../figure";
import type { Estimates } from "../groups";

const STEPS = 300;
const TAIL = 0.0005;

/** The density of one answer, which is the only one in `estimates`, with its interval shaded. */
export function densityFigure(answer: ContinuousAnswer, estimates: Estimates, { level }: Style): Figure {
  const [[low], [high]] = [estimates.lows, estimates.highs];
  const [from, to] = [Math.min(low, answer.quantile(TAIL)), Math.max(high, answer.quantile(1 - TAIL))];
  // An even grid can step over a narrow component; a grid of quantiles can't.
  const even = indices(STEPS + 1).map((i) => from + ((to - from) * i) / STEPS);
  const quantiles = indices(STEPS).map((i) => answer.quantile((i + 0.5) / STEPS));
  const all = [low, high, ...even, ...quantiles].sort((a, b) => a - b).map((x) => ({ x, y: answer.density(x) }));
  const curve = all.filter(({ y }) => y < Infinity);
  const atoms = [...new Set(all.filter(({ y }) => y === Infinity).map(({ x }) => x))];
  const inside = curve.filter(({ x }) => x >= low && x <= high);
  const [mean, ...ends] = rounded(answer.mean, low, high);
  const interval = `${percent(level)} interval ${ends.join(" to ")} (shaded)`;
  return {
    title: answer.variable,
    caption: `Density, mean ${mean} (dashed), ${interval}${atoms.length > 0 ? ", point masses (orange)" : ""}`,
    plot: {
      ...numericAxis(
        ...extent(
          [0],
          curve.map(({ y }) => y),
        ),
      ),
      marks: [
        areaY(inside, { x: "x", y1: 0, y2: "y", fill: COLOURS.band }),
        ruleY([0]),
        lineY(curve, { x: "x", y: "y", stroke: COLOURS.line }),
        ruleX([answer.mean], { stroke: COLOURS.line, strokeDasharray: "4 3" }),
        ruleX(atoms, { stroke: COLOURS.data, strokeWidth: 2 }),
      ],
    },
  };
}
