import { type DataOptions, textOf } from "@liftpgm/core";
import type { Passage } from "./passage";

/** Collects one column, cell by cell. */
export interface CellReader {
  /** The cell is the passage from `start` to `end`. */
  read(passage: Passage, start: number, end: number, row: number): void;
}

/** What the readers of one table share. */
export interface TableContext {
  readonly capacity: number;
  isMissing(cell: string): boolean;
  /** Throws an error about a row that was read, or is being read. */
  refuse(reason: string, row: number): never;
}

const MISSING = /^(?:|na|nan|n\/a|#n\/a|<na>|null)$/i;

/** Tells whether a trimmed value cell is unobserved. */
export function missingTest(data: DataOptions | undefined): (cell: string) => boolean {
  const marks = new Set(data?.missing?.map(textOf));
  return (cell) => MISSING.test(cell) || (marks.size > 0 && marks.has(textOf(cell)));
}
