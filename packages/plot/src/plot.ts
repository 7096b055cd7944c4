import { type ColumnSpec, type Evidence, QueryError } from "@liftpgm/core";
import { chooseFigures } from "./choose";
import type { Result } from "./groups";
import { renderPage, renderSheet } from "./render";

export interface PlotOptions {
  /** The probability inside each interval or band. Default 0.95. */
  readonly level?: number;
  readonly title?: string;
  /** In pixels. Default 720. */
  readonly width?: number;
  /** The compiled model's `columns`. If one of them is a time, the answers are drawn as series. */
  readonly columns?: readonly ColumnSpec[];
  /** Drawn as dots on a series. */
  readonly evidence?: Evidence;
}

const MIN_WIDTH = 240;
const MAX_WIDTH = 10_000;

/**
 * A query's answers as one SVG image, with a figure for each variable that suits its answers.
 * @throws {@link QueryError} if there is no answer, or an option is out of range.
 */
export function plotSvg(result: Result, options: PlotOptions = {}): string {
  const { level = 0.95, width = 720, columns = [], evidence, title } = options;
  if (!(level > 0 && level < 1)) throw new QueryError(`an interval's level must lie between 0 and 1, not ${level}`);
  if (!(width >= MIN_WIDTH && width <= MAX_WIDTH)) {
    throw new QueryError(`a plot's width must be from ${MIN_WIDTH} to ${MAX_WIDTH} pixels, not ${width}`);
  }
  const figures = chooseFigures(result, { level, width }, columns, evidence);
  if (figures.length === 0) throw new QueryError("there is no answer to plot");
  return renderSheet(figures, width, title);
}

/** The image of {@link plotSvg} on an HTML page that loads nothing and runs no script. */
export function plotHtml(result: Result, options: PlotOptions = {}): string {
  return renderPage(plotSvg(result, options), options.title || "liftpgm");
}
