import { EvidenceError } from "@liftpgm/core";
import { positionOf, type TextFile } from "../text";

const isLineEnd = (character: string | undefined): boolean =>
  character === undefined || character === "\n" || character === "\r";

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/**
 * Prepares text for d3-dsv, which trusts its quotes: refuses a quoted cell that isn't properly closed, and removes
 * spaces around quoted cells. A line of `""`, which is how one empty cell is written, becomes a bare separator.
 */
export function tidyQuotes({ name, text }: TextFile, delimiter: string, firstLine: number): string {
  const isBorder = (at: number): boolean => text[at] === delimiter || isLineEnd(text[at]);
  const isSpace = (at: number): boolean => text[at] === " " || (text[at] === "\t" && delimiter !== "\t");
  const pieces: string[] = [];
  let copied = 0;
  for (let opening = text.indexOf('"'), end = 0; opening >= 0; opening = text.indexOf('"', end)) {
    let start = opening;
    while (isSpace(start - 1)) start--;
    end = opening + 1;
    if (!isBorder(start - 1)) continue;
    const closing = closingQuote(text, opening);
    for (end = closing + 1; isSpace(end); ) end++;
    if (closing < 0 || !isBorder(end)) {
      const reason = `the quote that opens a cell here is not closed at the cell's end; inside quotes, write "" for "`;
      throw new EvidenceError(reason, { source: name, line: firstLine - 1 + positionOf(text, opening).line });
    }
    const isEmptyLine = closing === opening + 1 && isLineEnd(text[start - 1]) && isLineEnd(text[end]);
    if (start === opening && end === closing + 1 && !isEmptyLine) continue;
    pieces.push(text.slice(copied, start), isEmptyLine ? delimiter : text.slice(opening, closing + 1));
    copied = end;
  }
  return pieces.length === 0 ? text : pieces.join("") + text.slice(copied);
}
