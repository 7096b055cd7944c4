import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { LiftpgmError } from "@liftpgm/core";
import { checkFileSize } from "./limits";

/** A file's content. Its name stands in messages, and its extension tells the format. */
export interface TextFile {
  readonly name: string;
  readonly text: string;
}

/** Reads UTF-8, or the encoding that a byte-order mark names. */
export function decodeFile(name: string, bytes: Uint8Array): TextFile {
  checkFileSize(bytes.length, name);
  const text = legacyHookDecode(bytes);
  const fault = Math.max(text.indexOf("\uFFFD"), text.indexOf("\0"));
  if (fault >= 0) {
    const place = { source: name, line: positionOf(text, fault).line };
    throw new LiftpgmError("this is not valid text; save the file as UTF-8 (in a spreadsheet, CSV UTF-8)", place);
  }
  return { name, text };
}

/** In lower case and without its dot. */
export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? "";
}

export function countOf(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** A CR LF pair counts once. */
export function countLineEnds(text: string): number {
  let count = countOf(text, "\n");
  for (let at = text.indexOf("\r"); at >= 0; at = text.indexOf("\r", at + 1)) if (text[at + 1] !== "\n") count++;
  return count;
}

export function positionOf(text: string, offset: number): { line: number; column: number } {
  const before = text.slice(0, offset);
  const lineEnd = Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r"));
  return { line: countLineEnds(before) + 1, column: offset - lineEnd };
}

/** The line of each of `offsets`, which ascend. */
export function linesAt(text: string, offsets: readonly number[]): number[] {
  let line = 1;
  return offsets.map((offset, i) => {
    line += countLineEnds(text.slice(offsets[i - 1] ?? 0, offset));
    return line;
  });
}

/** The start of a cell or a line, in quotes, for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}...` : text);
}
