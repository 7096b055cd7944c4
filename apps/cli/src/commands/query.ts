import { QueryError } from "@liftpgm/core";
import {
  answerQuery,
  extensionOf,
  type Job,
  type QueryResult,
  resultJson,
  resultTable,
  resultText,
  tableCsv,
} from "@liftpgm/io";
import { type Command, InvalidArgumentError } from "commander";
import { addCommand, addOptions, type CommonOptions, formatOf, openFiles, tellNotes } from "../options";
import { write } from "../write";

interface QueryOptions extends CommonOptions {
  readonly joint?: boolean;
  readonly mostProbable?: boolean;
  readonly level?: number;
}

function outputOf(result: QueryResult, options: QueryOptions): Iterable<string> {
  const format = formatOf(options);
  if (format === "json") return resultJson(result, options);
  return format === "csv" ? tableCsv(resultTable(result, options)) : resultText(result, options);
}

async function plotOf(
  result: QueryResult,
  { compiled, evidence: files, options: { set } }: Job,
  { plot = "", level }: QueryOptions,
): Promise<string> {
  if (result.type === "explanation") throw new QueryError("--plot draws the answers to --query, not an explanation");
  const { plotHtml, plotSvg } = await import("@liftpgm/plot");
  const evidence = set ? [...files, set] : files;
  return (extensionOf(plot) === "svg" ? plotSvg : plotHtml)(result, { columns: compiled.columns, evidence, level });
}

function plotName(name: string): string {
  if (["svg", "html", "htm"].includes(extensionOf(name))) return name;
  throw new InvalidArgumentError("Its name must end in .svg or .html.");
}

async function query(modelPath: string, options: QueryOptions): Promise<void> {
  const { job, terms } = await openFiles(modelPath, options);
  if (terms.length === 0 && !options.mostProbable && job.evidence.length === 0 && !options.set) {
    throw new QueryError("there is nothing to answer; name a term with --query");
  }
  const result = answerQuery(job, { ...options, terms });
  if (options.plot) await write(options.plot, [await plotOf(result, job, options)]);
  await write(options.out, outputOf(result, options));
  tellNotes(job);
}

export function addQuery(program: Command): void {
  const command = addCommand(program, "query", "answer terms, given the evidence", [
    "model.yaml --evidence yields.csv --query 'Effect(*)'",
    "model.yaml --set 'Sick(ann)=true' --query Epid --json",
    "series.yaml -e flow.csv -q 'level(*)' --out level.csv --plot level.svg",
  ]);
  addOptions(command, "evidence", "set", "do", "query", "queries")
    .option("--joint", "add the terms' covariance or joint distribution")
    .option("--most-probable", "in place of --query: the most probable explanation");
  addOptions(command, "epsilon", "level", "maxCost", "json", "csv", "out")
    .option("--plot <file>", "also draw the answers, in a .svg or .html file", plotName)
    .action(query);
}
