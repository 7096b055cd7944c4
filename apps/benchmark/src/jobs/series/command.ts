import { closeSync, openSync, readSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@liftpgm/core";
import { dynamicNetwork } from "@liftpgm/dgbn-gp";
import { wanderingValues, wholeTimes } from "@liftpgm/reference/series-generators";
import { agree } from "../../harness/agreement";
import { type TimedCommand, timeCommand } from "../../harness/command";
import type { Job, JobContext } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import type { Timing } from "../../harness/timing";
import { LOCAL_LEVEL, VARIANCES } from "./components";
import { thinned } from "./thinned";

const ROWS_AT_ONCE = 1e5;

/** Writes the model and a file of `rows` values, and times the command that smooths it and prints every answer. */
function smoothFile(context: JobContext, rows: number): { y: Float64Array; command: TimedCommand } {
  const y = wanderingValues(seededRandom(context.seed), rows, 0.1).map((value) => Math.round(value * 1e4) / 1e4);
  writeFileSync(join(context.scratch, "model.json"), JSON.stringify(LOCAL_LEVEL));
  const file = openSync(join(context.scratch, "series.csv"), "w");
  writeSync(file, "time,y\n");
  for (let from = 0; from < rows; from += ROWS_AT_ONCE) {
    const lines = Array.from(
      y.subarray(from, from + ROWS_AT_ONCE),
      (value, k) => `${from + k},${Number.isNaN(value) ? "" : value}\n`,
    );
    writeSync(file, lines.join(""));
  }
  closeSync(file);
  return {
    y,
    command: timeCommand(context, ["query", "model.json", "--evidence", "series.csv", "--query", "level(*)", "--json"]),
  };
}

export const seriesCommand: Job = {
  name: "series-command",
  work: "command: a local level model smoothed over a file of 1,000,000 rows, with every answer printed (the peer prints none)",
  baseline: "pandas and statsmodels",
  target: 3,
  peers: ["pandas", "statsmodels"],
  run(context) {
    const rows = context.full ? 1e6 : 2e5;
    const { command } = smoothFile(context, rows);
    const { answers }: { answers: { mean: number; variance: number }[] } = JSON.parse(command.output());
    const [means, variances] = (["mean", "variance"] as const).map((key) =>
      Float64Array.from(answers, (answer) => answer[key]),
    );
    const peer = runPeer<{ timing: Timing; moments: number[] }>(context, "series.py", "local_level_file", {
      file: "series.csv",
      variances: [VARIANCES.noise, VARIANCES.level],
      initialVariance: VARIANCES.initial,
    });
    const agreement = agree(thinned({ means, variances }, rows), peer.moments, 1e-7);
    context.record({ label: `${rows} rows`, ours: command, baseline: peer.timing, agreement });
  },
};

/** The first answer's mean, from an output that may be too large for one string. */
function firstMean({ outputFile }: TimedCommand): number {
  const [file, start] = [openSync(outputFile, "r"), Buffer.alloc(4096)];
  readSync(file, start);
  closeSync(file);
  return Number(/"mean":\s*([^,\s]+)/.exec(start.toString())?.[1]);
}

export const seriesRows: Job = {
  name: "series-rows",
  work: "command: the same on 10,000,000 rows",
  baseline: "12 × our time at a tenth of the rows",
  target: 1,
  run(context) {
    const rows = context.full ? 1e7 : 1e6;
    const baseline = smoothFile(context, rows / 10).command;
    const { y, command } = smoothFile(context, rows);
    const expected = dynamicNetwork(LOCAL_LEVEL)
      .condition({ columns: { time: wholeTimes(rows), y } })
      .marginal("level(0)");
    context.record({
      label: `${rows} rows`,
      ours: command,
      baseline,
      allowance: 12,
      agreement: agree(firstMean(command), expected.mean),
    });
  },
};
