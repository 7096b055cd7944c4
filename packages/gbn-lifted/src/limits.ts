import { formatCount, TooCostlyError } from "@liftpgm/core";

/** Arithmetic operations, for a posterior or for one evaluation of the likelihood. */
export const DEFAULT_MAX_COST = 2e11;

/** Entries of any one array: about 400 MB of numbers. */
export const MAX_ENTRIES = 5e7;

/** Refuses to allocate more than memory can be expected to hold. `what` follows the count in the message. */
export function checkEntries(entries: number, what: string): void {
  if (entries <= MAX_ENTRIES) return;
  const reason = `the job needs about ${formatCount(entries)} ${what}, and the limit is ${formatCount(MAX_ENTRIES)}`;
  throw new TooCostlyError(reason, entries, MAX_ENTRIES);
}

export function checkCost(cost: number, limit: number, cause: string): void {
  if (cost <= limit) return;
  const sizes = `about ${formatCount(cost)} operations, and the limit is ${formatCount(limit)}`;
  throw new TooCostlyError(`the job needs ${sizes}: ${cause}`, cost, limit);
}
