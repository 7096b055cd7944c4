import type { Job, Part } from "./job";

export type Status = "met" | "missed" | "measured" | "skipped" | "failed";

/** A job's result, as `--json` writes it. */
export interface Row extends Pick<Job, "work" | "baseline" | "target" | "memoryLimit" | "sizeLabel"> {
  readonly job: string;
  /** The baseline's time over ours, at the worst part. A skipped or failed job has none. */
  readonly ratio?: number;
  readonly status: Status;
  /** Why the job was skipped or failed. */
  readonly reason?: string;
  readonly peakBytes?: number;
  readonly versions: Readonly<Record<string, string>>;
  readonly parts: readonly Part[];
}

export interface Results {
  readonly date: string;
  readonly seed: number;
  readonly full: boolean;
  readonly machine: Readonly<Record<string, string>>;
  readonly rows: readonly Row[];
}

export function ratioOf({ ours, baseline, allowance = 1 }: Part): number | undefined {
  return baseline && (allowance * baseline.median) / ours.median;
}

export function unfinishedRow(job: Job, status: "skipped" | "failed", reason: string): Row {
  return { ...describe(job), status, reason, versions: {}, parts: [] };
}

export function finishedRow(job: Job, parts: readonly Part[], versions: Row["versions"]): Row {
  const ratios = parts.flatMap((part) => ratioOf(part) ?? []);
  const ratio = ratios.length > 0 ? Math.min(...ratios) : undefined;
  const peakBytes = Math.max(...parts.map(({ ours }) => ours.peakBytes ?? 0));
  const { target, memoryLimit = Infinity } = job;
  const isMissed = peakBytes > memoryLimit || (target !== undefined && !(ratio !== undefined && ratio >= target));
  const status = isMissed ? "missed" : target === undefined ? "measured" : "met";
  return { ...describe(job), ratio, status, peakBytes, versions, parts };
}

function describe({ name, work, baseline, target, memoryLimit, sizeLabel }: Job) {
  return { job: name, work, baseline, target, memoryLimit, sizeLabel };
}
