import { areaY, dot, lineY, type Markish, ruleX } from "@observablehq/plot";
import type { BandPoint } from "../bins";
import { COLOURS } from "../figure";

export const bandMark = (points: readonly BandPoint[]): Markish =>
  areaY(points, { x: "x", y1: "low", y2: "high", fill: COLOURS.band });

export const meanMark = (points: readonly BandPoint[]): Markish =>
  lineY(points, { x: "x", y: "mean", stroke: COLOURS.line });

/** For points too few or too far apart to be joined. */
export const errorBarMarks = (points: readonly BandPoint[]): Markish => [
  ruleX(points, { x: "x", y1: "low", y2: "high", stroke: COLOURS.line, strokeWidth: 1.5 }),
  dot(points, { x: "x", y: "mean", fill: COLOURS.line, r: 3 }),
];
