import { mkdirSync, writeFileSync } from "node:fs";
import { cpus, platform, totalmem } from "node:os";
import { dirname } from "node:path";
import { unknownName } from "@liftpgm/core";
import { InvalidArgumentError, program } from "commander";
import type { Job } from "./harness/job";
import type { Results, Row } from "./harness/row";
import { runJob } from "./harness/runner";
import { partLine, ROW_HEADER, rowLine } from "./harness/wording";
import { jobs } from "./jobs";
import { reportPage } from "./report/page";

interface Options {
  readonly full: boolean;
  readonly list: boolean;
  readonly seed: number;
  readonly json?: string;
  readonly html: string;
}

function parseSeed(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("A seed is a whole number.");
  return Number(text);
}

function chooseJobs(patterns: readonly string[]): readonly Job[] {
  const chosen = patterns.flatMap((pattern) => {
    const matching = jobs.filter(({ name }) =>
      pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
    );
    if (matching.length === 0)
      program.error(
        unknownName(
          "job",
          pattern,
          jobs.map(({ name }) => name),
        ),
        { exitCode: 2 },
      );
    return matching;
  });
  return patterns.length > 0 ? [...new Set(chosen)] : jobs;
}

function describeMachine(): Results["machine"] {
  return {
    processor: `${cpus()[0]?.model}, ${cpus().length} cores`,
    memory: `${Math.round(totalmem() / 2 ** 30)} GiB`,
    system: `${platform()} ${process.arch}`,
    node: process.versions.node,
  };
}

function save(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  console.error(`Wrote ${file}`);
}

async function run(patterns: readonly string[], { full, list, seed, json, html }: Options): Promise<void> {
  const chosen = chooseJobs(patterns);
  if (list) {
    for (const { name, work, baseline } of chosen) console.log(`${name.padEnd(26)}${work} (against ${baseline})`);
    return;
  }
  console.error(`Seed ${seed}, ${full ? "full" : "quick"} sizes.`);
  const rows: Row[] = [];
  for (const job of chosen) {
    console.error(`[${rows.length + 1}/${chosen.length}] ${job.name}`);
    rows.push(await runJob(job, { seed, full }, (part) => console.error(`  ${partLine(part)}`)));
  }
  const results: Results = {
    date: new Date().toISOString().slice(0, 10),
    seed,
    full,
    machine: describeMachine(),
    rows,
  };
  console.log([ROW_HEADER, ...rows.map(rowLine)].join("\n"));
  if (json) save(json, `${JSON.stringify(results, null, 2)}\n`);
  save(html, reportPage(results));
  if (rows.some(({ status }) => status === "failed")) process.exitCode = 1;
}

await program
  .name("npm run bench --")
  .argument("[jobs...]", "job names, or a beginning followed by *; all jobs by default")
  .option("--full", "use the full sizes, at which the targets are set", false)
  .option("--list", "list the jobs", false)
  .option("--seed <number>", "the seed of the generated models and data", parseSeed, 1)
  .option("--json <file>", "write the results as JSON")
  .option("--html <file>", "where to write the report", "reports/benchmark.html")
  .action(run)
  .parseAsync();
