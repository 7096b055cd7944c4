import { type ColumnSpec, type Evidence, formatCount } from "@liftpgm/core";
import type { Figure, Style } from "./figure";
import { densityFigure } from "./figures/density";
import { intervalsFigure } from "./figures/intervals";
import { barsFigure, sharesFigure } from "./figures/probabilities";
import { seriesFigure } from "./figures/series";
import { type Estimates, groupAnswers, type Result } from "./groups";
import { splitSeries } from "./series-data";

const MAX_FIGURES = 24;
/** Up to this many lone continuous terms get a density each; more share a figure of intervals. */
const MAX_DENSITIES = 6;
/** A discrete variable with more answers than this is drawn as shares, not bars. */
const MAX_BAR_GROUPS = 30;

/** Figures are drawn only once it is known that there is room for them. */
type Draft = () => Figure;

function continuousDrafts(groups: readonly Estimates[], style: Style): Draft[] {
  const lone = groups.filter(({ labels }) => labels.length === 1);
  const apart = lone.length > MAX_DENSITIES ? groups.filter(({ labels }) => labels.length > 1) : groups;
  const drafts = apart.map((group): Draft => {
    const { first, labels } = group;
    const hasDensity = first && labels.length === 1 && group.lows[0] < group.highs[0];
    return () => (hasDensity ? densityFigure(first, group, style) : intervalsFigure(group, style));
  });
  if (apart === groups) return drafts;
  const pooled: Estimates = {
    name: "Estimates",
    labels: lone.map(({ first, labels }) => first?.variable ?? labels[0]),
    means: lone.flatMap(({ means }) => means),
    lows: lone.flatMap(({ lows }) => lows),
    highs: lone.flatMap(({ highs }) => highs),
    first: lone[0].first,
  };
  return [() => intervalsFigure(pooled, style), ...drafts];
}

/** The figures that suit a result: discrete answers first, then each continuous variable. */
export function chooseFigures(
  result: Result,
  style: Style,
  columns: readonly ColumnSpec[],
  evidence?: Evidence,
): Figure[] {
  const { continuous, discrete } = groupAnswers(result, style.level);
  const { series, rest } = splitSeries(continuous, columns, evidence);
  const few = discrete.filter(({ labels }) => labels.length <= MAX_BAR_GROUPS);
  const many = discrete.filter(({ labels }) => labels.length > MAX_BAR_GROUPS);
  const drafts: Draft[] = [
    ...(few.length > 0 ? [() => barsFigure(few, style)] : []),
    ...many.map((group) => () => sharesFigure(group, style)),
    ...series.map((one) => () => seriesFigure(one, style)),
    ...continuousDrafts(rest, style),
  ];
  const figures = drafts.slice(0, MAX_FIGURES).map((draft) => draft());
  const left = drafts.length - figures.length;
  if (left > 0)
    figures.push({ title: `${formatCount(left)} more not drawn`, caption: "Query fewer terms to see them" });
  return figures;
}
