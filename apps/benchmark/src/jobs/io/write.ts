import { readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@liftpgm/core";
import { type AnswersResult, answerQuery, openJob, resultJson, resultTable, resultText, tableCsv } from "@liftpgm/io";
import { agree } from "../../harness/agreement";
import type { Job } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import { type Timed, type Timing, time } from "../../harness/timing";

const MODEL = `kind: dynamic-network
version: 1
variables:
  level: { intercept: 0, variance: 1, previous: { level: 1 } }
  y: { intercept: 0, variance: 4, parents: { level: 1 } }`;

async function smoothedLevels(
  seed: number,
  size: number,
): Promise<{ result: AnswersResult; means: Float64Array; variances: Float64Array }> {
  const random = seededRandom(seed);
  const rows = Array.from({ length: size }, (_, i) => `${i},${10 * random.normal()}`);
  const evidence = [{ name: "y.csv", text: `time,y\n${rows.join("\n")}` }];
  const job = await openJob({ model: { name: "level.yaml", text: MODEL }, evidence });
  const result = answerQuery(job, { terms: ["level(*)"] }) as AnswersResult;
  const answers = Array.from(result.answers) as { mean: number; variance: number }[];
  return {
    result,
    means: Float64Array.from(answers, (a) => a.mean),
    variances: Float64Array.from(answers, (a) => a.variance),
  };
}

/** Encodes the pieces in chunks, as the command line does before it writes them. */
function timeWriting(write: () => Iterable<string>): Timed<Buffer[]> {
  return time(() => {
    const chunks: Buffer[] = [];
    let chunk = "";
    for (const piece of write()) {
      chunk += piece;
      if (chunk.length < 65_536) continue;
      chunks.push(Buffer.from(chunk));
      chunk = "";
    }
    return [...chunks, Buffer.from(chunk)];
  });
}

const columnOf = (text: string, separator: string | RegExp, column: number, size: number): number[] =>
  text
    .split("\n", size + 1)
    .slice(1)
    .map((line) => Number(line.split(separator)[column]));

export const writeCsv: Job = {
  name: "write-csv",
  work: "a smoothed series as CSV: term, time, mean, standard deviation and interval, in full precision",
  baseline: "pandas to_csv",
  peers: ["pandas"],
  async run(context) {
    const size = context.full ? 1e6 : 5e4;
    const { result, means, variances } = await smoothedLevels(context.seed, size);
    const ours = timeWriting(() => tableCsv(resultTable(result)));
    const peer = runPeer<{ timing: Timing }>(context, "io-pandas.py", "write", { means, variances });
    const texts = [Buffer.concat(ours.value).toString(), readFileSync(join(context.scratch, "answers.csv"), "utf8")];
    const [ourUpper, theirUpper] = texts.map((text) => columnOf(text, ",", 5, size));
    context.record({ label: `${size} answers`, ours, baseline: peer.timing, agreement: agree(ourUpper, theirUpper) });
  },
};

export const writeFormats: Job = {
  name: "write-formats",
  work: "a smoothed series as JSON, CSV and a table for people",
  baseline: "none",
  sizeLabel: "answers",
  async run(context) {
    for (const size of context.full ? [1e5, 1e6] : [5e4]) {
      const { result, means } = await smoothedLevels(context.seed, size);
      const formats = [
        { plot: "JSON", write: () => resultJson(result), separator: /[:,]/, column: 3, tolerance: 0 },
        { plot: "CSV", write: () => tableCsv(resultTable(result)), separator: ",", column: 2, tolerance: 0 },
        { plot: "text", write: () => resultText(result), separator: / +/, column: 1, tolerance: 1e-3 },
      ];
      for (const { plot, write, separator, column, tolerance } of formats) {
        const ours = timeWriting(write);
        const written = columnOf(Buffer.concat(ours.value).toString(), separator, column, size);
        context.record({ label: `${plot}, ${size}`, plot, size, ours, agreement: agree(written, means, tolerance) });
      }
    }
  },
};
