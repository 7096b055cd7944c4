import { sampleQuery, tableCsv, tableJson, tableText } from "@liftpgm/io";
import type { Command } from "commander";
import { addCommand, addOptions, type CommonOptions, formatOf, openFiles, tellNotes, wholeOption } from "../options";
import { write } from "../write";

async function sample(modelPath: string, options: CommonOptions & { count: number; seed?: number }): Promise<void> {
  const { job, terms } = await openFiles(modelPath, options);
  const draws = sampleQuery(job, terms, { count: options.count, seed: options.seed });
  const format = formatOf(options);
  await write(
    options.out,
    format === "json" ? tableJson(draws, "draws") : format === "csv" ? tableCsv(draws) : tableText(draws),
  );
  tellNotes(job);
}

export function addSample(program: Command): void {
  const command = addCommand(program, "sample", "draw the queried terms jointly, from the prior or the posterior", [
    "model.yaml --evidence yields.csv --query 'Effect(*)' --count 1000 --csv",
    "model.yaml --query Epid --query 'Sick(ann)' --seed 7",
  ]);
  addOptions(command, "evidence", "set", "do", "query", "queries").addOption(
    wholeOption("-n, --count <n>", "the number of draws", 1).default(10),
  );
  addOptions(command, "seed", "epsilon", "maxCost", "json", "csv", "out").action(sample);
}
