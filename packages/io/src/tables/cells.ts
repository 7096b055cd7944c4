import { type CodedColumn, type ColumnSpec, type DataOptions, findValue, textOf } from "@liftpgm/core";

/** Collects one column, cell by cell. */
export interface CellReader {
  read(cell: string, row: number): void;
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
  return (cell) => marks.has(cell) || MISSING.test(cell);
}

/** Members and discrete values. */
export class TextReader implements CellReader {
  private readonly codes: Int32Array;
  private readonly labels: string[] = [];
  private readonly codeOf = new Map<string, number>();
  private lastCell = "";
  private lastCode = -1;

  /** Without a `spec`, or for an argument, only an empty cell is missing. */
  constructor(
    private readonly context: TableContext,
    private readonly spec?: ColumnSpec,
  ) {
    this.codes = new Int32Array(context.capacity);
  }

  read(cell: string, row: number): void {
    if (cell !== this.lastCell) {
      this.lastCell = cell;
      this.lastCode = this.codeOf.get(cell) ?? this.add(cell);
    }
    this.codes[row] = this.lastCode;
  }

  finish(rows: number): CodedColumn {
    return { labels: this.labels, codes: this.codes.subarray(0, rows) };
  }

  private add(cell: string): number {
    const text = cell.trim().normalize();
    let code = text === cell ? undefined : this.codeOf.get(text);
    if (code === undefined) {
      code = this.isMissing(text) ? -1 : this.labels.push(text) - 1;
      this.codeOf.set(text, code);
    }
    if (text !== cell) this.codeOf.set(cell, code);
    return code;
  }

  private isMissing(text: string): boolean {
    if (!this.spec || this.spec.role === "argument") return text === "";
    return this.context.isMissing(text) && findValue(this.spec.labels ?? [], text) < 0;
  }
}
