import * as Plot from "@observablehq/plot";
import type { Part } from "../harness/job";
import type { Row } from "../harness/row";
import { formatRatio, formatSeconds } from "../harness/wording";
import { document, element } from "./dom";

const COLOURS = { ours: "#1f6fb2", baseline: "#c8571b", others: ["#6b6b6b", "#8a5fb5", "#2f8f5b", "#b09000"] };
const STATUS_COLOURS: Readonly<Record<string, string>> = { met: "#1d7a46", missed: "#b3261e" };

/** Each job's ratio as a bar from 1, with a tick at its target. */
export function ratioPlot(rows: readonly Row[]): Element | undefined {
  const rated = rows.filter(({ ratio, target }) => ratio !== undefined && target !== undefined);
  if (rated.length === 0) return undefined;
  const extent = rated.flatMap(({ ratio = 1, target = 1 }) => [ratio, target, 1]);
  return Plot.plot({
    document,
    width: 900,
    height: 60 + 20 * rated.length,
    marginLeft: 170,
    marginRight: 70,
    style: { fontSize: "12px" },
    x: {
      type: "log",
      domain: [Math.min(...extent) / 1.5, Math.max(...extent) * 1.5],
      grid: true,
      label: "baseline's time over ours",
    },
    y: { domain: rated.map(({ job }) => job), label: null },
    color: { type: "identity" },
    marks: [
      Plot.barX(rated, {
        x1: () => 1,
        x2: "ratio",
        y: "job",
        fill: ({ status }: Row) => STATUS_COLOURS[status],
        inset: 2,
      }),
      Plot.ruleX([1]),
      Plot.tickX(rated, { x: "target", y: "job", strokeWidth: 2.5 }),
      Plot.text(rated, {
        y: "job",
        text: ({ ratio }: Row) => formatRatio(ratio),
        frameAnchor: "right",
        textAnchor: "end",
        dx: 60,
      }),
    ],
  });
}

function scalingPlot(title: string, parts: readonly Part[], sizeLabel: string): HTMLElement {
  const points = parts.flatMap(({ size, ours, baseline, others }) =>
    Object.entries({ liftpgm: ours, baseline, ...others }).flatMap(([method, timing]) =>
      timing ? [{ size, method, ...timing }] : [],
    ),
  );
  const methods = [...new Set(points.map(({ method }) => method))];
  const further = methods.filter((method) => method !== "liftpgm" && method !== "baseline");
  const colourOf = (method: string): string =>
    method === "liftpgm"
      ? COLOURS.ours
      : method === "baseline"
        ? COLOURS.baseline
        : COLOURS.others[further.indexOf(method) % COLOURS.others.length];
  // At least a decade, so that a flat curve looks flat.
  const [low, high] = [Math.min(...points.map(({ min }) => min)), Math.max(...points.map(({ max }) => max))];
  const margin = Math.max(1.2, Math.sqrt((10 * low) / high));
  const curve = { x: "size", y: "median" };
  const figure = Plot.plot({
    document,
    width: 440,
    height: 280,
    marginLeft: 60,
    marginBottom: 38,
    x: { type: "log", label: sizeLabel, grid: true, inset: 8 },
    y: {
      type: "log",
      label: null,
      grid: true,
      domain: [low / margin, high * margin],
      ticks: 4,
      tickFormat: formatSeconds,
    },
    color: { domain: methods, range: methods.map(colourOf) },
    marks: [
      Plot.line(points, { ...curve, stroke: "method", sort: "size" }),
      Plot.ruleX(points, { x: "size", y1: "min", y2: "max", stroke: "method" }),
      Plot.dot(points, { ...curve, fill: "method" }),
    ],
  });
  const keys = methods.map((method) => {
    const key = element("span.key", `● ${method}`);
    key.style.color = colourOf(method);
    return key;
  });
  return element("figure", element("figcaption", element("b", title), ...keys), figure);
}

/** A log-log plot for each of the job's curves that has at least two sizes. */
export function scalingPlots({ parts, sizeLabel = "size" }: Row): HTMLElement[] {
  const sized = parts.filter(({ size }) => size !== undefined && size > 0);
  return [...new Set(sized.map(({ plot }) => plot))].flatMap((title) => {
    const own = sized.filter(({ plot }) => plot === title);
    return new Set(own.map(({ size }) => size)).size > 1 ? [scalingPlot(title ?? "", own, sizeLabel)] : [];
  });
}
