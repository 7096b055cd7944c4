import { type Timed, time } from "../../harness/timing";

/** A small job runs much code once each, which V8 takes about this many calls to optimise. */
const CALLS_TO_WARM = 8000;

/** Times work of under a millisecond once its code is optimised, which the usual warm-up is too short for. */
export function timeWarm<T>(work: () => T): Timed<T> {
  for (let call = 0; call < CALLS_TO_WARM; call++) work();
  return time(work);
}
