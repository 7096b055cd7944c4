import type { Part } from "../harness/job";
import { type Results, type Row, ratioOf } from "../harness/row";
import { REPEAT_RULE, type Timing } from "../harness/timing";
import { formatBytes, formatFacts, formatRatio, formatSeconds, formatSpread } from "../harness/wording";
import { type Child, element, table } from "./dom";
import { ratioPlot, scalingPlots } from "./plots";

const STYLE = `
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
section { border-top: 1px solid #ddd; margin-top: 1.5rem }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .25rem .7rem .25rem 0; border-bottom: 1px solid #eee }
small { display: block; color: #666; white-space: nowrap }
figure { display: inline-block; margin: .5rem 1rem .5rem 0; max-width: 440px; vertical-align: top }
figcaption { font-size: 13px } .key { margin-left: .8rem; white-space: nowrap; display: inline-block }
.scroll { overflow-x: auto } .met { color: #1d7a46 } .missed, .failed { color: #b3261e; font-weight: 600 }
.skipped, .measured { color: #666 }`;

const statusOf = ({ status }: Row): HTMLElement => element(`span.${status}`, status);

function linkTo({ job }: Row): HTMLElement {
  const link = element("a", job);
  link.setAttribute("href", `#${job}`);
  return link;
}

function timingCell(timing: Timing | undefined, allowance?: number): Child {
  if (!timing) return undefined;
  const median = `${allowance ? `${allowance} × ` : ""}${formatSeconds(timing.median)}`;
  return element(
    "div",
    median,
    element("small", formatSpread(timing)),
    element("small", formatBytes(timing.peakBytes)),
  );
}

function partCells(part: Part): Child[] {
  const { label, ours, baseline, allowance, agreement } = part;
  const times = [timingCell(ours), timingCell(baseline, allowance), formatRatio(ratioOf(part))];
  return [label, ...times, agreement.difference.toExponential(0), formatFacts(part).join("; ")];
}

function jobSection(row: Row): HTMLElement {
  const versions = Object.entries(row.versions).map((entry) => entry.join(" "));
  const facts = [
    `Work: ${row.work}.`,
    `Baseline: ${row.baseline}${versions.length > 0 ? ` (${versions.join(", ")})` : ""}.`,
    row.target && `Target: ${formatRatio(row.target)}.`,
    row.memoryLimit && `Memory limit: ${formatBytes(row.memoryLimit)}.`,
    row.reason && `No result: ${row.reason}.`,
  ];
  const headers = ["Part", "liftpgm", "Baseline", "Ratio", "Answers differ by", "Also"];
  const section = element(
    "section",
    element("h3", `${row.job}: `, statusOf(row)),
    element("p", facts.filter(Boolean).join(" ")),
    ...scalingPlots(row),
    row.parts.length > 0 ? table(headers, row.parts.map(partCells)) : undefined,
  );
  section.id = row.job;
  return section;
}

/** Every part in which the baseline, or another method shown, took less time than we did. */
function losses(rows: readonly Row[]): HTMLElement {
  const cells = rows.flatMap((row) =>
    row.parts.flatMap(({ label, ours, baseline, allowance, others }) =>
      Object.entries({ ...(!allowance && { [row.baseline]: baseline }), ...others }).flatMap(([name, timing]) =>
        timing && timing.median < ours.median
          ? [[linkTo(row), label, name, formatRatio(ours.median / timing.median)]]
          : [],
      ),
    ),
  );
  return cells.length > 0 ? table(["Job", "Part", "Faster method", "By"], cells) : element("p", "Nowhere in this run.");
}

function method({ machine }: Results): HTMLElement[] {
  const { warmUpSeconds, leastRepeats, mostRepeats } = REPEAT_RULE;
  const points = [
    "Each job runs in a process of its own. Peers get the same data and one thread, and the answers must agree before times are compared.",
    `Both sides warm up for ${warmUpSeconds} s or one run, then repeat ${leastRepeats} to ${mostRepeats} times. Medians are compared; the range stands below each.`,
    "Library jobs start from data in memory. Command jobs are whole processes that start from a CSV file, beside a peer timed from reading that file.",
    "A job's ratio is the worst of its parts. Memory is the peak resident size of the whole process.",
  ];
  return [
    element("h2", "Machine and method"),
    element(
      "p",
      Object.entries(machine)
        .map((entry) => entry.join(": "))
        .join("; "),
    ),
    element("ul", ...points.map((point) => element("li", point))),
  ];
}

/** The results as one HTML page that needs no other file. */
export function reportPage(results: Results): string {
  const { rows, date, seed, full } = results;
  const tally = [...new Set(rows.map(({ status }) => status))].map(
    (status) => `${rows.filter((row) => row.status === status).length} ${status}`,
  );
  const sizes = full ? "full sizes" : "quick sizes (the targets are set for --full)";
  const body = element(
    "body",
    element("h1", "liftpgm benchmark"),
    element("p", `${date}, seed ${seed}, ${sizes}. Jobs: ${tally.join(", ")}.`),
    element("h2", "Ratios"),
    element("p", "A bar to the right of 1 is a win, and the black tick is the target. A red bar misses its target."),
    ratioPlot(rows),
    table(
      ["Job", "Status", "Ratio", "Target", "Baseline", "Peak memory"],
      rows.map((row) => [
        linkTo(row),
        statusOf(row),
        formatRatio(row.ratio),
        formatRatio(row.target),
        row.baseline,
        formatBytes(row.peakBytes),
      ]),
    ),
    element("h2", "Where something else is faster"),
    losses(rows),
    ...method(results),
    element("h2", "Jobs"),
    ...rows.map(jobSection),
  );
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>liftpgm benchmark</title><style>${STYLE}</style>`;
  return `<!doctype html>\n<html lang="en"><head>${head}</head>${body.outerHTML}</html>\n`;
}
