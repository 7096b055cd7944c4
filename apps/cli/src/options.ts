import { LiftpgmError } from "@liftpgm/core";
import { extensionOf, type Job, type ModelFormat, openJob, readTerms } from "@liftpgm/io";
import { type Command, InvalidArgumentError, Option } from "commander";
import { readFiles } from "./read";
import { checkOutputs, tell } from "./write";

/** The options that several commands share. */
export interface CommonOptions {
  readonly evidence?: readonly string[];
  readonly set?: readonly string[];
  readonly do?: readonly string[];
  readonly query?: readonly string[];
  readonly queries?: readonly string[];
  readonly epsilon?: number;
  readonly maxCost?: number;
  readonly json?: boolean;
  readonly csv?: boolean;
  readonly out?: string;
  readonly plot?: string;
}

function numberOption(flags: string, description: string, rule: string, holds: (value: number) => boolean): Option {
  return new Option(flags, description).argParser((text) => {
    if (text.trim() !== "" && holds(Number(text))) return Number(text);
    throw new InvalidArgumentError(`It must be ${rule}.`);
  });
}

export function wholeOption(flags: string, description: string, least: number): Option {
  const holds = (value: number): boolean => Number.isInteger(value) && value >= least && value < 2 ** 31;
  return numberOption(flags, description, `a whole number from ${least} to 2,147,483,647`, holds);
}

/** It may be repeated. Once the model has been named it may also take several values, as a shell's `*.csv` gives. */
function listOption(flags: string, description: string): Option {
  const option = new Option(flags, description).argParser((value, earlier: string[] = []) => [...earlier, value]);
  option.variadic = !/^-./.test(process.argv[3] ?? "");
  return option;
}

const OPTIONS = {
  evidence: () => listOption("-e, --evidence <file>", "a CSV table, or a YAML or JSON file; repeatable"),
  set: () => listOption("--set <term=value>", "observe a term; repeatable"),
  do: () => listOption("--do <term=value>", "intervene on a term; repeatable"),
  query: () => listOption("-q, --query <term>", "a term such as 'H(john)' or 'H(*)'; repeatable"),
  queries: () => listOption("--queries <file>", "a file with one term a line"),
  epsilon: () =>
    numberOption(
      "--epsilon <e>",
      "the mass that a mixture or hybrid network may drop",
      "0 or more and below 1",
      (e) => e >= 0 && e < 1,
    ),
  level: () =>
    numberOption(
      "--level <p>",
      "the probability inside intervals (default: 0.95)",
      "between 0 and 1, as 0.9 is",
      (p) => p > 0 && p < 1,
    ),
  seed: () => wholeOption("--seed <n>", "the seed of the random numbers (default: 1)", 0),
  maxCost: () =>
    numberOption("--max-cost <operations>", "refuse a job that is estimated to cost more", "above 0", (n) => n > 0),
  json: () => new Option("--json", "print JSON"),
  csv: () => new Option("--csv", "print CSV").conflicts("json"),
  out: () => new Option("-o, --out <file>", "write to this file; .csv and .json choose the format"),
};

export function addOptions(command: Command, ...names: (keyof typeof OPTIONS)[]): Command {
  for (const name of names) command.addOption(OPTIONS[name]());
  return command;
}

export function addCommand(program: Command, name: string, summary: string, examples: readonly string[]): Command {
  return program
    .command(name)
    .description(summary)
    .argument("<model>", "a .yaml, .json, .bif, .uai, .mln or .blog file, or - for standard input")
    .addHelpText("after", examplesText(examples.map((example) => `${name} ${example}`)));
}

export const examplesText = (examples: readonly string[]): string =>
  `\nExamples:\n${examples.map((example) => `  liftpgm ${example}`).join("\n")}`;

export function formatOf({ json, csv, out = "" }: CommonOptions): "json" | "csv" | "text" {
  const named = json ? "json" : csv ? "csv" : extensionOf(out);
  return named === "json" || named === "csv" ? named : "text";
}

/** The format that a model file's name asks for, by default YAML. */
export function modelFormatOf(path: string | undefined, formats: readonly ModelFormat[]): ModelFormat {
  const extension = extensionOf(path ?? "");
  const format = formats.find((name) => name === extension);
  if (format || !["bif", "uai", "mln", "blog", "csv"].includes(extension)) return format ?? "yaml";
  throw new LiftpgmError(`this command writes a model as ${formats.join(", ")}, not ${extension}`, { source: path });
}

/** Reads the files that the arguments name. Only with `mayReplaceModel` can `--out` be the model's own file. */
export async function openFiles(
  modelPath: string,
  options: CommonOptions,
  mayReplaceModel = false,
): Promise<{ job: Job; terms: string[] }> {
  const { evidence = [], queries = [], query = [] } = options;
  const paths = [modelPath, ...evidence, ...queries];
  checkOutputs([options.out, options.plot], paths.slice(Number(mayReplaceModel)));
  const [model, ...files] = await readFiles(paths);
  const job = await openJob({ ...options, model, evidence: files.slice(0, evidence.length) });
  return { job, terms: [...query, ...files.slice(evidence.length).flatMap(readTerms)] };
}

/** Told once the answer is there, so that a refusal is the only message. */
export function tellNotes({ notes }: Job): void {
  for (const note of notes) tell(note);
}
