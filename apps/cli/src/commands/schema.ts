import { dataJson, modelJsonSchema } from "@liftpgm/io";
import type { Command } from "commander";
import { examplesText } from "../options";
import { write } from "../write";

export function addSchema(program: Command): void {
  program
    .command("schema")
    .description("print the JSON Schema of model files, for editors")
    .addHelpText("after", examplesText(["schema > liftpgm.schema.json"]))
    .action(async () => write(undefined, [dataJson(await modelJsonSchema())]));
}
