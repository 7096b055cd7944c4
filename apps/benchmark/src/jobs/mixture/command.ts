import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@liftpgm/core";
import { componentsOf, conditionDirectly, drawColumns, momentsOf, randomMixture } from "@liftpgm/reference/mixture";
import { agree } from "../../harness/agreement";
import { timeCommand } from "../../harness/command";
import type { Job } from "../../harness/job";

/** The first row's means, read from the start of an output that may be too long for a string. */
function firstMeans(file: string, count: number): number[] {
  const [descriptor, start] = [openSync(file, "r"), Buffer.alloc(2 ** 16)];
  readSync(descriptor, start);
  closeSync(descriptor);
  return Array.from(start.toString().matchAll(/"mean": ?([^,]+),/g), ([, mean]) => Number(mean)).slice(0, count);
}

export const gmmCommand: Job = {
  name: "gmm-command",
  work: "command, all of 50 columns for each row with 10 % of cells missing, 8 components, as JSON",
  baseline: "12 × our time at a tenth of the rows",
  target: 1,
  memoryLimit: 1e9,
  sizeLabel: "rows",
  run(context) {
    const most = context.full ? 1e5 : 1e4;
    const random = seededRandom(context.seed);
    const model = randomMixture({ components: 8, size: 50, layout: "overlapping" }, random);
    const columns = drawColumns(model, { rows: most, missing: 0.1 }, random).map((column) =>
      column.map((cell) => Math.round(cell * 1e6) / 1e6),
    );
    const rowAt = (row: number): number[] => columns.map((column) => column[row]);
    const expected = momentsOf(conditionDirectly(componentsOf(model), rowAt(0)).components).mean;
    writeFileSync(join(context.scratch, "model.json"), JSON.stringify(model));
    const [few, many] = [most / 10, most].map((size) => {
      const lines = Array.from({ length: size }, (_, row) => rowAt(row).join());
      writeFileSync(join(context.scratch, "rows.csv"), [model.variables.join(), ...lines].join("\n"));
      const ours = timeCommand(context, ["query", "model.json", "--evidence", "rows.csv", "--query", "*", "--json"]);
      return { label: `${size} rows`, size, ours, agreement: agree(firstMeans(ours.outputFile, 50), expected) };
    });
    context.record(few);
    context.record({ ...many, baseline: few.ours, allowance: 12 });
  },
};
