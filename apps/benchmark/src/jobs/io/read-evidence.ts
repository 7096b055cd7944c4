import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ColumnSpec, seededRandom } from "@liftpgm/core";
import { decodeFile, type ReadEvidence, type ReadTable, readEvidence } from "@liftpgm/io";
import { agree } from "../../harness/agreement";
import type { Job, JobContext } from "../../harness/job";
import { runPeer } from "../../harness/peers";
import { type Timed, type Timing, time } from "../../harness/timing";

const COLUMNS: readonly ColumnSpec[] = [
  { name: "group", role: "argument", type: "text" },
  { name: "unit", role: "argument", type: "text" },
  { name: "time", role: "argument", type: "date" },
  { name: "y", role: "variable", type: "number" },
];

function valuesOf(seed: number, count: number): number[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => 1500 + 50 * random.normal());
}

function timeReading({ scratch }: JobContext, name: string, text: string): Timed<ReadEvidence> {
  const path = join(scratch, name);
  writeFileSync(path, text);
  return time(() => readEvidence([decodeFile(name, readFileSync(path))], { model: {}, columns: COLUMNS })[0]);
}

const numbersOf = (part: ReadEvidence): ArrayLike<number> =>
  "values" in part ? Array.from(part.values as Map<string, number>, ([, y]) => Number(y)) : lastColumn(part);

const lastColumn = ({ columns }: ReadTable): Float64Array => columns[columns.length - 1][1] as Float64Array;

const TABLES: readonly { label: string; header: string; row(y: number, i: number): string; options?: object }[] = [
  { label: "clean", header: "group,unit,y", row: (y, i) => `g${i >> 3},${i & 7},${y.toFixed(3)}` },
  { label: "quoted, 17 digits", header: '"group","unit","y"', row: (y, i) => `"g${i >> 3}","${i & 7}",${y}` },
  {
    label: "decimal commas",
    header: "group;unit;y",
    row: (y, i) => `g${i >> 3};${i & 7};${y.toFixed(2).replace(".", ",")}`,
    options: { sep: ";", decimal: "," },
  },
  {
    label: "timestamps",
    header: "time,y",
    row: (y, i) => `${new Date(1.7e12 + 60_000 * i).toISOString()},${y.toFixed(3)}`,
    options: { parse_dates: ["time"] },
  },
];

export const readCsv: Job = {
  name: "read-csv",
  work: "a table from its file into typed columns, with members coded",
  baseline: "pandas read_csv",
  peers: ["pandas"],
  run(context) {
    const values = valuesOf(context.seed, context.full ? 1e6 : 5e4);
    for (const { label, header, row, options = {} } of TABLES) {
      const ours = timeReading(context, "table.csv", `${header}\n${values.map(row).join("\n")}\n`);
      const peer = runPeer<{ timing: Timing; y: number[] }>(context, "io-pandas.py", "read", { options });
      context.record({ label, ours, baseline: peer.timing, agreement: agree(numbersOf(ours.value), peer.y) });
    }
  },
};

export const readDocuments: Job = {
  name: "read-documents",
  work: "evidence from JSON and YAML, as records and as a map",
  baseline: "none",
  sizeLabel: "values",
  run(context) {
    for (const size of context.full ? [2e4, 2e5] : [2e4]) {
      const values = valuesOf(context.seed, size);
      const files = {
        "records.json": JSON.stringify(values.map((y, i) => ({ group: `g${i >> 3}`, unit: i & 7, y }))),
        "map.json": JSON.stringify(Object.fromEntries(values.map((y, i) => [`y(g${i})`, y]))),
        "records.yaml": values.map((y, i) => `- { group: g${i >> 3}, unit: ${i & 7}, y: ${y} }\n`).join(""),
        "map.yaml": values.map((y, i) => `y(g${i}): ${y}\n`).join(""),
      };
      for (const [name, text] of Object.entries(files)) {
        const ours = timeReading(context, name, text);
        context.record({
          label: `${name}, ${size}`,
          plot: name,
          size,
          ours,
          agreement: agree(numbersOf(ours.value), values),
        });
      }
    }
  },
};
