import { type CodedColumn, type ColumnSpec, codedColumn, findValue, textOf } from "@liftpgm/core";
import type { CellReader, TableContext } from "./cells";

function spells(label: string, text: string, start: number, end: number): boolean {
  if (label.length !== end - start) return false;
  for (let i = label.length - 1; i >= 0; i--) if (label.charCodeAt(i) !== text.charCodeAt(start + i)) return false;
  return true;
}

/** Members and discrete values. A `Map` would need a string of every cell, so this has its own hash table. */
export class TextReader implements CellReader {
  private readonly codes: Int32Array;
  private readonly labels: string[] = [];
  /** Pairs of a label's hash and its code plus 1, at most half of them in use. */
  private slots = new Int32Array(64);
  private isAscii = true;

  /** Without a `spec`, or for an argument, only an empty cell is missing. */
  constructor(
    private readonly context: TableContext,
    private readonly spec?: ColumnSpec,
  ) {
    this.codes = new Int32Array(context.capacity);
  }

  read(text: string, start: number, end: number, row: number): void {
    const above = row > 0 ? this.codes[row - 1] : -1;
    if (above >= 0 && spells(this.labels[above], text, start, end)) this.codes[row] = above;
    else this.codes[row] = start === end ? -1 : this.codeOf(text, start, end);
  }

  finish(rows: number): CodedColumn {
    const { labels, spec, context } = this;
    const codes = this.codes.subarray(0, rows);
    const isValue = spec !== undefined && spec.role !== "argument";
    if (this.isAscii && !isValue) return { labels, codes };
    const isMissing = (label: string): boolean =>
      isValue && context.isMissing(label) && findValue(spec.labels ?? [], label) < 0;
    const tidied = labels.map((label) => (isMissing(label.trim()) ? "" : textOf(label.trim())));
    if (tidied.every((label, code) => label === labels[code])) return { labels, codes };
    const merged = codedColumn(tidied);
    return { labels: merged.labels, codes: codes.map((code) => (code < 0 ? -1 : merged.codes[code])) };
  }

  private codeOf(text: string, start: number, end: number): number {
    // FNV-1a, with the high bits folded into the low ones that choose the slot.
    let hash = 0x811c9dc5 | 0;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code > 127) this.isAscii = false;
      hash = Math.imul(hash ^ code, 0x01000193);
    }
    hash ^= hash >>> 15;
    const { slots, labels } = this;
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && spells(labels[slots[slot + 1] - 1], text, start, end)) return slots[slot + 1] - 1;
    }
    slots[slot] = hash;
    slots[slot + 1] = labels.push(text.slice(start, end));
    if (4 * labels.length > slots.length) this.grow();
    return labels.length - 1;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
