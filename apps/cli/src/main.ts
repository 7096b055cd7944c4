#!/usr/bin/env node
import { LiftpgmError } from "@liftpgm/core";
import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import { addConvert } from "./commands/convert";
import { addExplain } from "./commands/explain";
import { addFit } from "./commands/fit";
import { addQuery } from "./commands/query";
import { addSample } from "./commands/sample";
import { addSchema } from "./commands/schema";
import { examplesText } from "./options";
import { tell } from "./write";

const REFUSED = 2;

const program = new Command("liftpgm")
  .description("Exact probabilistic inference from a model file and a table.")
  .version(version)
  .exitOverride()
  .configureOutput({
    outputError: (message) =>
      tell(
        message
          .replace(/^error: /, "")
          .trim()
          .replaceAll("\n", " "),
      ),
  })
  .addHelpText(
    "after",
    examplesText([
      "fit model.yaml --evidence yields.csv --out fitted.yaml",
      "query fitted.yaml --evidence yields.csv --query 'Effect(*)'",
      "query --help",
    ]),
  );
for (const add of [addQuery, addFit, addExplain, addSample, addConvert, addSchema]) add(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof LiftpgmError) tell(error.message);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : REFUSED;
});
