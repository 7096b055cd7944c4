import { dataJson, explainQuery, type GraphLanguage, graphText, planText } from "@liftpgm/io";
import { type Command, Option } from "commander";
import { addCommand, addOptions, type CommonOptions, formatOf, openFiles, tellNotes } from "../options";
import { write } from "../write";

async function explain(modelPath: string, options: CommonOptions & { graph?: GraphLanguage }): Promise<void> {
  const { job, terms } = await openFiles(modelPath, options);
  if (options.graph) return write(options.out, [graphText(job.compiled.graph(), options.graph)]);
  const plan = explainQuery(job, terms);
  await write(options.out, formatOf(options) === "json" ? [dataJson(plan)] : planText(plan));
  tellNotes(job);
}

export function addExplain(program: Command): void {
  const command = addCommand(program, "explain", "show the method and cost of a query without running it", [
    "model.yaml --evidence yields.csv --query 'Effect(*)'",
    "model.yaml --graph dot | dot -Tsvg > model.svg",
  ]);
  addOptions(command, "evidence", "set", "do", "query", "queries", "epsilon", "maxCost", "json")
    .addOption(
      new Option("--graph <language>", "print the model's graph instead").choices(["mermaid", "dot"]).conflicts("json"),
    )
    .option("-o, --out <file>", "write to this file")
    .action(explain);
}
