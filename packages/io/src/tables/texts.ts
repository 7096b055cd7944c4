import { type CodedColumn, type ColumnSpec, codedColumn, findValue, textOf } from "@liftpgm/core";
import type { CellReader, TableContext } from "./cells";
import type { Passage } from "./passage";

/** Members and discrete values. A `Map` would need a string of every cell, so this has its own hash table. */
export class TextReader implements CellReader {
  private readonly codes: Int32Array;
  private readonly labels: string[] = [];
  /** Pairs of a label's hash and its code plus 1, at most half of them in use. */
  private slots = new Int32Array(64);
  /** The labels' code units, end to end, and where each label begins among them. */
  private spellings = new Uint16Array(64);
  private readonly bounds: number[] = [0];
  private isAscii = true;

  /** Without a `spec`, or for an argument, only an empty cell is missing. */
  constructor(
    private readonly context: TableContext,
    private readonly spec?: ColumnSpec,
  ) {
    this.codes = new Int32Array(context.capacity);
  }

  read(passage: Passage, start: number, end: number, row: number): void {
    const above = row > 0 ? this.codes[row - 1] : -1;
    if (above >= 0 && this.spells(above, passage.units, start, end)) this.codes[row] = above;
    else this.codes[row] = start === end ? -1 : this.codeOf(passage, start, end);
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

  private spells(code: number, units: Uint16Array, start: number, end: number): boolean {
    const { spellings, bounds } = this;
    const shift = bounds[code] - start;
    if (bounds[code + 1] !== end + shift) return false;
    for (let at = end - 1; at >= start; at--) if (units[at] !== spellings[at + shift]) return false;
    return true;
  }

  private codeOf(passage: Passage, start: number, end: number): number {
    const { units } = passage;
    // FNV-1a, with the high bits folded into the low ones that choose the slot.
    let hash = 0x811c9dc5 | 0;
    for (let at = start; at < end; at++) {
      const code = units[at];
      if (code > 127) this.isAscii = false;
      hash = Math.imul(hash ^ code, 0x01000193);
    }
    hash ^= hash >>> 15;
    const { slots, labels } = this;
    const mask = slots.length - 1;
    let slot = (hash << 1) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && this.spells(slots[slot + 1] - 1, units, start, end)) return slots[slot + 1] - 1;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.addLabel(passage, start, end);
    if (4 * labels.length > slots.length) this.grow();
    return labels.length - 1;
  }

  /** Returns the new number of labels. */
  private addLabel({ text, units }: Passage, start: number, end: number): number {
    const shift = this.bounds[this.labels.length] - start;
    if (end + shift > this.spellings.length) {
      const larger = new Uint16Array(2 * (end + shift));
      larger.set(this.spellings);
      this.spellings = larger;
    }
    for (let at = start; at < end; at++) this.spellings[at + shift] = units[at];
    this.bounds.push(end + shift);
    return this.labels.push(text.slice(start, end));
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
