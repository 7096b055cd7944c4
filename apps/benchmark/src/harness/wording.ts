import type { Part } from "./job";
import { type Row, ratioOf } from "./row";
import type { Timing } from "./timing";

const threeDigits = (x: number): string => Number(x.toPrecision(3)).toLocaleString("en");

export function formatSeconds(seconds: number): string {
  if (seconds >= 1) return `${threeDigits(seconds)} s`;
  return seconds >= 1e-3 ? `${threeDigits(seconds * 1e3)} ms` : `${threeDigits(seconds * 1e6)} µs`;
}

export const formatRatio = (ratio: number | undefined): string => (ratio === undefined ? "" : `${threeDigits(ratio)}×`);
export const formatBytes = (bytes: number | undefined): string => (bytes ? `${Math.round(bytes / 1e6)} MB` : "");

export function formatSpread({ min, max, repeats }: Timing): string {
  return `${formatSeconds(min)} to ${formatSeconds(max)}, ${repeats} repeats`;
}

export function formatFacts({ others = {}, facts = {} }: Part): string[] {
  return [
    ...Object.entries(others).map(([name, { median }]) => `${name} ${formatSeconds(median)}`),
    ...Object.entries(facts).map(
      ([name, value]) => `${name} ${typeof value === "number" ? threeDigits(value) : value}`,
    ),
  ];
}

export function partLine(part: Part): string {
  const { label, ours, baseline, allowance } = part;
  const against = baseline && `baseline ${allowance ? `${allowance} × ` : ""}${formatSeconds(baseline.median)}`;
  const pieces = [`ours ${formatSeconds(ours.median)} (${formatSpread(ours)})`, against, formatRatio(ratioOf(part))];
  return `${label}: ${[...pieces, formatBytes(ours.peakBytes), ...formatFacts(part)].filter(Boolean).join("; ")}`;
}

export function rowLine({ job, status, ratio, target, baseline, reason }: Row): string {
  const columns = [job.padEnd(26), status.padEnd(9), formatRatio(ratio).padStart(9), formatRatio(target).padStart(7)];
  return `${columns.join("")}  ${reason ?? baseline}`;
}

export const ROW_HEADER: string = `${"job".padEnd(26)}${"status".padEnd(9)}${"ratio".padStart(9)}${"target".padStart(7)}  baseline`;
