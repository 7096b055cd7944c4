import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Job, Part } from "./job";
import { fromRoot } from "./paths";
import { peerVersion } from "./peers";
import { finishedRow, type Row, unfinishedRow } from "./row";

/** Runs a job in a child process, and calls `onPart` as its parts come in. */
export async function runJob(
  job: Job,
  settings: { seed: number; full: boolean },
  onPart: (part: Part) => void,
): Promise<Row> {
  const peers = job.peers ?? [];
  const missing = peers.filter((peer) => peerVersion(peer) === undefined);
  if (missing.length > 0) return unfinishedRow(job, "skipped", `not installed: ${missing.join(", ")}`);
  const scratch = mkdtempSync(join(tmpdir(), "liftpgm-bench-"));
  const parts: Part[] = [];
  const child = fork(fromRoot("apps/benchmark/dist/run-job.js"), [
    JSON.stringify({ name: job.name, ...settings, scratch }),
  ]);
  child.on("message", (text: string) => {
    const part: Part = JSON.parse(text);
    parts.push(part);
    onPart(part);
  });
  const [status, signal] = await once(child, "close");
  rmSync(scratch, { recursive: true });
  if (status !== 0 || parts.length === 0)
    return unfinishedRow(job, "failed", `the job ended with ${signal ?? `status ${status}`}`);
  return finishedRow(job, parts, Object.fromEntries(peers.map((peer) => [peer, peerVersion(peer) as string])));
}
