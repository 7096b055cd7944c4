#!/usr/bin/env node
import { LiftpgmError } from "@liftpgm/core";
import { answerQuery, dataJson, fitModel, modelText, openJob, resultJson } from "@liftpgm/io";
import { Command, Option } from "commander";
import { print, readFiles, writeFile } from "./files";

const repeated = (flags: string): Option =>
  new Option(flags).argParser((value, earlier: string[]) => [...earlier, value]).default([]);

const program = new Command("liftpgm");
for (const name of ["query", "fit"]) {
  const command = program.command(`${name} <model>`);
  for (const flags of ["--evidence <file>", "--query <term>", "--set <x>", "--do <x>"])
    command.addOption(repeated(flags));
  for (const flags of ["--joint", "--most-probable", "--reml", "--json", "--out <file>"]) command.option(flags);
  command.option("--epsilon <e>", "", Number).action(async (path, options) => {
    const [model, ...evidence] = await readFiles([path, ...options.evidence]);
    const job = await openJob({ ...options, model, evidence });
    for (const note of job.notes) console.error(note);
    if (name === "query") return print(resultJson(answerQuery(job, { ...options, terms: options.query })));
    const result = await fitModel(job, { reml: options.reml });
    if (options.out) await writeFile(options.out, [modelText(result.model, options.out)]);
    return print([dataJson(result)]);
  });
}
program.parseAsync().catch((error) => {
  if (!(error instanceof LiftpgmError)) throw error;
  console.error(`liftpgm: ${error.message}`);
  process.exitCode = 2;
});
