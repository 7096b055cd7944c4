import { REPEAT_RULE, summarise, type Timed, type Timing, time } from "../../harness/timing";

/** A query of a tenth of a millisecond runs through hundreds of functions, which V8 takes this long to optimise. */
const WARM_UP_MILLISECONDS = 3000;
const LEAST_ROUNDS = 9;
let warmFrom: number | undefined;

/** Only the first timing of a job's process has to wait. */
function warmUp(work: () => unknown): void {
  warmFrom ??= performance.now() + WARM_UP_MILLISECONDS;
  while (performance.now() < warmFrom) work();
}

export function secondsOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

/** A timing for each of the times that a round returns. */
export function timeRounds(round: () => number[]): Timing[] {
  warmUp(round);
  const rounds: number[][] = [];
  const { peakBytes } = time(() => rounds.push(round()));
  while (rounds.length < LEAST_ROUNDS) rounds.push(round());
  const last = rounds.slice(-4 * REPEAT_RULE.mostRepeats);
  return last[0].map((_, i) =>
    summarise(
      last.map((seconds) => seconds[i]),
      peakBytes,
    ),
  );
}

/** Times works that run the same code in turns, so that none pays for warming it up for the others. */
export function timeInTurns<T>(works: readonly (() => T)[]): Timed<T>[] {
  return timeRounds(() => works.map(secondsOf)).map((timing, i) => ({ ...timing, value: works[i]() }));
}
