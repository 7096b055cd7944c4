import { EvidenceError, formatCount } from "@liftpgm/core";
import { LIMITS } from "../limits";
import { countLineEnds, type TextFile } from "../text";
import type { Grid } from "./grid";
import { Scanner } from "./scanner";

/** In order of preference. A table of one column so gets the tab, and its commas stay in their cells. */
const DELIMITERS = ["\t", ";", ",", "|"];

interface HeaderRow {
  readonly delimiter: string;
  readonly cells: string[];
  readonly line: number;
  /** Where the row below begins. */
  readonly below: { readonly offset: number; readonly line: number };
}

/** The rows that may be the header: each of the first lines, split at each delimiter that leaves its quotes whole. */
function* candidates({ name, text }: TextFile): Generator<HeaderRow> {
  const file = { name, text: text.slice(0, LIMITS.headerCharacters) };
  const declared = /^\uFEFF?"?sep=(.)"?[,;\t]*[\r\n]/i.exec(file.text)?.[1];
  const lineEnd = /\r\n?|\n/g;
  let offset = Number(file.text.startsWith("\uFEFF"));
  for (let line = 1; line <= LIMITS.titleLines + 1; line++) {
    for (const delimiter of declared ? [declared] : DELIMITERS) {
      if (/^[\r\n]/.test(file.text[offset] ?? "\n")) break;
      const scanner = new Scanner(file, delimiter, offset, line);
      try {
        const isWhole = scanner.next() && (scanner.offset <= file.text.length || file.text.length === text.length);
        if (isWhole) yield { delimiter, cells: scanner.row.cells(), line: scanner.row.line, below: scanner };
      } catch (error) {
        if (!(error instanceof EvidenceError)) throw error;
      }
    }
    if (!lineEnd.test(file.text)) return;
    offset = lineEnd.lastIndex;
  }
}

/** The row that names most of the model's columns, or failing that the widest. The first of equals wins. */
function findHeader(file: TextFile, isKnown: (header: string) => boolean): HeaderRow {
  let [best, bestScore]: [HeaderRow | undefined, number] = [undefined, 0];
  for (const candidate of candidates(file)) {
    const names = candidate.cells.filter((cell) => cell !== "");
    const known = new Set(names.filter(isKnown)).size;
    if (known > 1 && known === names.length && known > bestScore) return candidate;
    // Among rows that name as many columns, a row of several cells beats a title.
    const score = known + (known > 0 ? Math.min(names.length, 2) / 3 : 0.5 - 0.5 / (1 + names.length));
    if (score > bestScore) [best, bestScore] = [candidate, score];
  }
  if (best) return best;
  const reason = /\S/.test(file.text)
    ? `no header is found in the first ${LIMITS.titleLines} lines or ${formatCount(LIMITS.headerCharacters)} characters`
    : "the file is empty";
  throw new EvidenceError(reason, { source: file.name });
}

/** Reads CSV and its kin. `isKnown` says whether a header names one of the model's columns. */
export function delimitedGrid(file: TextFile, isKnown: (header: string) => boolean): Grid {
  const { delimiter, cells: header, line: headerLine, below } = findHeader(file, isKnown);
  const { offset, line } = below;
  const scanner = new Scanner(file, delimiter, offset, line);
  const first = scanner.row;
  // R's write.table numbers the rows, and gives that column no header.
  if (file.text.startsWith(`"1"${delimiter}`, offset) && header[0] !== "" && scanner.next()) {
    if (first.length === header.length + 1 && !first.isBlankFrom(header.length)) header.unshift("");
  }
  return {
    source: file.name,
    header,
    headerLine,
    capacity: countLineEnds(file.text),
    usualDecimal: delimiter === ";" ? undefined : ".",
    forEachRow(visit) {
      for (const rows = new Scanner(file, delimiter, offset, line); rows.next();) visit(rows.row);
    },
  };
}
