import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { JobContext } from "./job";
import { fromRoot } from "./paths";
import { type Timing, time } from "./timing";

export interface TimedCommand extends Timing {
  /** The file that holds the standard output, until the next command. */
  readonly outputFile: string;
  output(): string;
}

/** Times whole Node processes in the scratch folder, with standard output going to a file. */
export function timeNode({ scratch }: JobContext, args: readonly string[]): TimedCommand {
  const outputFile = join(scratch, "standard-output");
  const run = (...options: string[]): string => {
    const output = openSync(outputFile, "w");
    const result = spawnSync(process.execPath, [...options, ...args], {
      cwd: scratch,
      // Reading extra certificates adds a constant to every Node process, which would flatter the start-up ratio.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
      stdio: ["ignore", output, "pipe", "pipe"],
      encoding: "utf8",
    });
    closeSync(output);
    if (result.status !== 0) throw new Error(`node ${args.join(" ")} failed: ${result.stderr}`);
    return result.output[3] ?? "";
  };
  const { value: _, ...timing } = time(run);
  const peakBytes = Number(run("--require", fromRoot("apps/benchmark/peers/peak-memory.cjs")));
  return { ...timing, peakBytes, outputFile, output: () => readFileSync(outputFile, "utf8") };
}

/** Times `liftpgm ARGS...`. */
export function timeCommand(context: JobContext, args: readonly string[]): TimedCommand {
  return timeNode(context, [fromRoot("dist/liftpgm.cjs"), ...args]);
}
