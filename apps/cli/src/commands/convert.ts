import { existsSync, readFileSync } from "node:fs";
import { LiftpgmError } from "@liftpgm/core";
import { convertModel, evidenceText, MODEL_FORMATS, type ModelFormat } from "@liftpgm/io";
import { type Command, Option } from "commander";
import { addCommand, modelFormatOf, openFiles } from "../options";
import { checkOutputs, tell, write } from "../write";

interface ConvertOptions {
  readonly out?: string;
  readonly to?: ModelFormat;
  readonly evidenceOut?: string;
}

/** Beside the converted model, unless another file is there already. */
function usualEvidencePath(modelPath: string, evidence: string): string {
  const source = `${modelPath.replace(/\.\w+$/, "")}.evidence.yaml`;
  if (!existsSync(source) || readFileSync(source, "utf8") === evidence) return source;
  throw new LiftpgmError("is in the way of the model's evidence; name a file for it with --evidence-out", { source });
}

async function convert(modelPath: string, { out = "-", to, evidenceOut }: ConvertOptions): Promise<void> {
  const format = to ?? modelFormatOf(out, MODEL_FORMATS);
  const { job } = await openFiles(modelPath, { out });
  const [model, evidence] = [await convertModel(job, format), evidenceText(job)];
  if (evidence === undefined) return write(out, [model]);
  const evidencePath = evidenceOut ?? (out === "-" ? undefined : usualEvidencePath(out, evidence));
  checkOutputs([out, evidencePath], [modelPath]);
  await write(out, [model]);
  if (!evidencePath) return tell(`${modelPath} also holds evidence; write that with --evidence-out FILE`);
  await write(evidencePath, [evidence]);
  tell(`the evidence in ${modelPath} is now in ${evidencePath}; pass that with --evidence`);
}

export function addConvert(program: Command): void {
  addCommand(program, "convert", "write a model as YAML or JSON, or a ground network as BIF or UAI", [
    "asia.bif --out asia.yaml",
    "asia.yaml --to uai",
  ])
    .option("-o, --out <file>", "write to this file, in the format that its extension names")
    .addOption(new Option("--to <format>", "the format to write (default: yaml)").choices(MODEL_FORMATS))
    .option("--evidence-out <file>", "where a BLOG file's observations go (default: beside --out)")
    .action(convert);
}
