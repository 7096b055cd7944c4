import { EvidenceError } from "@liftpgm/core";
import { dsvFormat } from "d3-dsv";
import { checkLimit, LIMITS } from "../limits";
import { countLineEnds, countOf, type TextFile } from "../text";
import type { Grid } from "./grid";
import { tidyQuotes } from "./quotes";

/** In order of preference. A table of one column so gets the tab, and its commas stay in their cells. */
const DELIMITERS = ["\t", ";", ",", "|"];

interface HeaderRow {
  readonly delimiter: string;
  readonly offset: number;
  readonly line: number;
  readonly score: number;
}

/** The row that names most of the model's columns, or failing that the widest. The first of equals wins. */
function findHeader({ name, text }: TextFile, isKnown: (header: string) => boolean): HeaderRow {
  const declared = /^"?sep=(.)"?[,;\t]*[\r\n]/i.exec(text)?.[1];
  const lines = /([^\r\n]*)(?:\r\n?|\n|$)/y;
  let best: HeaderRow | undefined;
  for (let line = 1; line <= LIMITS.titleLines + 1 && lines.lastIndex < text.length; line++) {
    const offset = lines.lastIndex;
    const content = lines.exec(text)?.[1] ?? "";
    for (const delimiter of declared ? [declared] : DELIMITERS) {
      checkLimit(countOf(content, delimiter) + 1, LIMITS.columns, "columns in a table", name);
      const [cells = []] = dsvFormat(delimiter).parseRows(content);
      const names = cells.map((cell) => cell.trim().replace(/^"(.*)"$/, "$1")).filter((cell) => cell !== "");
      const known = new Set(names.filter(isKnown)).size;
      // Among rows that name as many columns, a row of several cells beats a title.
      const score = known + (known > 0 ? Math.min(names.length, 2) / 3 : 0.5 - 0.5 / (1 + names.length));
      if (score > (best?.score ?? 0)) best = { delimiter, offset, line, score };
    }
  }
  if (!best) throw new EvidenceError("the file is empty", { source: name });
  return best;
}

/** Reads CSV and its kin. `isKnown` says whether a header names one of the model's columns. */
export function delimitedGrid(file: TextFile, isKnown: (header: string) => boolean): Grid {
  const source = file.name;
  const text = file.text.replace(/^\uFEFF/, "");
  const { delimiter, offset, line: headerLine } = findHeader({ name: source, text }, isKnown);
  const table = tidyQuotes({ name: source, text: text.slice(offset) }, delimiter, headerLine);
  const format = dsvFormat(delimiter);
  const headerText = /^(?:[^"\r\n]+|"[^"]*"(?![^,;|\t\r\n"])|")*(?:\r\n?|\n)?/.exec(table)?.[0] ?? "";
  const body = table.slice(headerText.length);
  const header = format.parseRows(headerText)[0].map((cell) => cell.trim());
  // R's write.table numbers the rows, and gives that column no header.
  if (body.startsWith(`"1"${delimiter}`) && header[0] !== "") {
    const [first] = format.parseRows(/^.*/.exec(body)?.[0] ?? "");
    if (first.length === header.length + 1 && first.at(-1) !== "") header.unshift("");
  }
  const hasQuotes = body.includes('"');
  const firstLine = headerLine + countLineEnds(headerText);
  return {
    source,
    header,
    headerLine,
    capacity: countLineEnds(body) + 1,
    usualDecimal: delimiter === ";" ? undefined : ".",
    forEachRow(visit) {
      let line = firstLine;
      format.parseRows(body, (cells) => {
        if (cells.length > 1 || cells[0].trim() !== "") visit(cells, line);
        line++;
        if (hasQuotes)
          for (const cell of cells) if (cell.includes("\n") || cell.includes("\r")) line += countLineEnds(cell);
        return null;
      });
    },
  };
}
