import { formatCount, TooCostlyError } from "@liftpgm/core";

/** The largest inputs that are read. Past them a file is refused before it is parsed. */
export const LIMITS = {
  /** Bytes of any file. A JavaScript string holds little more. */
  fileBytes: 500_000_000,
  /** Characters of a JSON file. */
  jsonCharacters: 200_000_000,
  /** Characters of a YAML file, and its commas and line ends, which bound the values that the parser must hold. */
  yamlCharacters: 50_000_000,
  yamlEntries: 1_500_000,
  /** Levels of lists and maps. */
  nesting: 64,
  /** Values that YAML aliases may add to those written out. */
  aliasedValues: 2_000_000,
  /** Lines that may stand above a table's header. */
  titleLines: 100,
  /** Characters up to the end of a table's header. */
  headerCharacters: 4_000_000,
  /** Columns of a table. */
  columns: 100_000,
} as const;

export function checkLimit(amount: number, limit: number, unit: string, source?: string): void {
  if (amount <= limit) return;
  throw new TooCostlyError(`more than the limit of ${formatCount(limit)} ${unit}`, amount, limit, { source });
}

/** For a caller that knows a file's size before reading it. */
export function checkFileSize(bytes: number, source: string): void {
  checkLimit(bytes, LIMITS.fileBytes, "bytes in a file", source);
}
