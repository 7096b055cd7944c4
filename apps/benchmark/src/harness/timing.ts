/** Seconds for one run, over repeats that followed a warm-up. */
export interface Timing {
  readonly median: number;
  readonly min: number;
  readonly max: number;
  readonly repeats: number;
  /** The peak resident memory of the process that did the work. */
  readonly peakBytes?: number;
}

/** A time with the answer that was computed in it. */
export interface Timed<T> extends Timing {
  readonly value: T;
}

/** The same rule holds for us and for peers; see peers/harness.py and peers/harness.R. */
export const REPEAT_RULE = {
  warmUpSeconds: 0.25,
  /** Quick work is run several times per sample, so that the clock resolves it. */
  sampleSeconds: 0.005,
  totalSeconds: 0.5,
  leastRepeats: 3,
  mostRepeats: 25,
} as const;

export function summarise(samples: readonly number[], peakBytes?: number): Timing {
  const sorted = samples.toSorted((a, b) => a - b);
  const last = sorted.length - 1;
  const median = (sorted[Math.floor(last / 2)] + sorted[Math.ceil(last / 2)]) / 2;
  return { median, min: sorted[0], max: sorted[last], repeats: sorted.length, peakBytes };
}

const now = (): number => performance.now() / 1000;

/** Yields once for each run that is due, and returns the seconds per run of each sample. */
function* schedule(): Generator<number, number[]> {
  let start = now();
  let runs = 0;
  for (; now() - start < REPEAT_RULE.warmUpSeconds; runs++) yield 1;
  const batch = Math.ceil((REPEAT_RULE.sampleSeconds * runs) / (now() - start));
  const samples: number[] = [];
  start = now();
  while (
    samples.length < REPEAT_RULE.leastRepeats ||
    (samples.length < REPEAT_RULE.mostRepeats && now() - start < REPEAT_RULE.totalSeconds)
  ) {
    const before = now();
    yield batch;
    samples.push((now() - before) / batch);
  }
  return samples;
}

const ownPeakBytes = (): number => process.resourceUsage().maxRSS * 1024;

/** Times `work` in this process. */
export function time<T>(work: () => T): Timed<T> {
  const runs = schedule();
  let value: T | undefined;
  let due = runs.next();
  for (; !due.done; due = runs.next()) for (let i = 0; i < due.value; i++) value = work();
  return { ...summarise(due.value, ownPeakBytes()), value: value as T };
}

export async function timeAsync<T>(work: () => Promise<T>): Promise<Timed<T>> {
  const runs = schedule();
  let value: T | undefined;
  let due = runs.next();
  for (; !due.done; due = runs.next()) for (let i = 0; i < due.value; i++) value = await work();
  return { ...summarise(due.value, ownPeakBytes()), value: value as T };
}
