import type { FitProgress } from "@liftpgm/core";
import { dataJson, fitModel, fitTable, fitText, tableCsv, writeModel } from "@liftpgm/io";
import type { Command } from "commander";
import {
  addCommand,
  addOptions,
  type CommonOptions,
  modelFormatOf,
  openFiles,
  tellNotes,
  wholeOption,
} from "../options";
import { tell, write } from "../write";

interface FitCommandOptions extends CommonOptions {
  readonly reml?: boolean;
  readonly seed?: number;
  readonly maxIterations?: number;
}

const QUIET_MILLISECONDS = 1000;
const MILLISECONDS_BETWEEN_UPDATES = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Shows the progress of a long fit on one line of a terminal, and clears it afterwards. */
async function withProgress<T>(work: (onProgress?: (progress: FitProgress) => void) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY) return work();
  let due = Date.now() + QUIET_MILLISECONDS;
  try {
    return await work(({ iteration, logLikelihood }) => {
      if (Date.now() < due) return;
      due = Date.now() + MILLISECONDS_BETWEEN_UPDATES;
      process.stderr.write(`${CLEAR_LINE}fitting: iteration ${iteration}, log-likelihood ${logLikelihood.toFixed(4)}`);
    });
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}

async function fit(modelPath: string, options: FitCommandOptions): Promise<void> {
  const { reml, seed, maxIterations, out, json, csv } = options;
  const format = modelFormatOf(out, ["yaml", "json"]);
  const { job } = await openFiles(modelPath, options, true);
  const result = await withProgress((onProgress) => fitModel(job, { reml, seed, maxIterations, onProgress }));
  if (out !== undefined) await write(out, [await writeModel(result.model, format)]);
  if (out !== "-")
    await write(undefined, json ? [dataJson(result)] : csv ? tableCsv(fitTable(result)) : fitText(result));
  tellNotes(job);
  for (const warning of result.warnings) tell(`warning: ${warning}`);
}

export function addFit(program: Command): void {
  const command = addCommand(program, "fit", "estimate the numbers written { fit: START } by maximum likelihood", [
    "model.yaml --evidence yields.csv --out fitted.yaml",
    "model.yaml --evidence yields.csv --reml --json",
  ]);
  addOptions(command, "evidence", "set")
    .option("--reml", "maximise the restricted likelihood of a Gaussian network")
    .addOption(wholeOption("--max-iterations <n>", "stop after this many iterations", 1));
  addOptions(command, "seed", "maxCost", "json", "csv")
    .option("-o, --out <file>", "write the fitted model, as JSON if the name ends in .json, else as YAML")
    .action(fit);
}
