import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Columns, csvOf } from "@liftpgm/reference/gaussian-data";
import type { JobContext } from "../../harness/job";

export const DATA_FILE = "data.csv";

/** Writes a model and its table to the scratch folder, and returns the arguments that give both to a command. */
export function writeInputs({ scratch }: JobContext, model: object, columns: Columns): string[] {
  writeFileSync(join(scratch, "model.json"), JSON.stringify(model));
  writeFileSync(join(scratch, DATA_FILE), "");
  for (const piece of csvOf(columns)) appendFileSync(join(scratch, DATA_FILE), piece);
  return ["model.json", "--evidence", DATA_FILE, "--json"];
}
