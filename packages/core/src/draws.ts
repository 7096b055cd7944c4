import { QueryError, TooCostlyError } from "./errors";
import { formatCount } from "./numbers";

/** The most values that one call of `sample` returns. */
const MOST_DRAWN = 1e8;

/** Refuses a number of draws that isn't one, or that wouldn't fit in memory for so many terms. */
export function checkDraws(count: number, terms: number): void {
  if (!Number.isInteger(count) || count < 0) {
    throw new QueryError(`the number of draws must be a whole number, not ${count}`);
  }
  const values = count * Math.max(terms, 1);
  if (values <= MOST_DRAWN) return;
  const reason = `the draws would hold ${formatCount(values)} values, and the limit is ${formatCount(MOST_DRAWN)}`;
  throw new TooCostlyError(`${reason}; draw fewer at a time, with different seeds`, values, MOST_DRAWN);
}
