import {
  type CodedColumn,
  type Column,
  type ColumnSpec,
  EvidenceError,
  type EvidenceTable,
  type IgnoredColumn,
} from "@liftpgm/core";
import { missingTest, type TableContext } from "./cells";
import { DateReader } from "./dates";
import type { Grid } from "./grid";
import type { HeaderNames, TableLayout } from "./header";
import { NumberReader } from "./numbers";
import { Passage } from "./passage";
import { type RowScan, rowScan } from "./rows";
import { TextReader } from "./texts";

/** A table read from text. */
export interface ReadTable extends EvidenceTable {
  readonly columns: readonly (readonly [name: string, column: Column])[];
  readonly source: string;
  readonly lines: Int32Array;
  /** The columns that the model has no use for, except those in its `data.ignore`. */
  readonly ignored: readonly IgnoredColumn[];
  /** The last row's cell in the first of them, where a totals row has its label. */
  readonly lastIgnoredCell: string;
  /** The file's own headers and cells. */
  readonly header: readonly string[];
  readonly scan: RowScan;
  /** Where each of `columns` stands in `header`. */
  readonly positions: readonly number[];
}

type Reader = TextReader | NumberReader | DateReader;

function readerOf(spec: ColumnSpec, context: TableContext, { data }: TableLayout): Reader {
  if (spec.type === "text") return new TextReader(context, spec);
  if (spec.type === "date") return new DateReader(context, spec.name, data?.dates);
  return new NumberReader(context, spec.name, data?.missing?.some((mark) => /\d/.test(String(mark))) ?? false);
}

/** Reads the model's columns of a grid into typed arrays, in one pass. */
export function readGrid(grid: Grid, names: HeaderNames, layout: TableLayout): ReadTable {
  const { source, capacity, header } = grid;
  const specs = names.match(grid);
  const scan = rowScan(grid, names, specs, layout);
  const lines = new Int32Array(capacity);
  const context: TableContext = {
    capacity,
    isMissing: missingTest(layout.data),
    refuse(reason, row) {
      throw new EvidenceError(reason, { source, line: lines[row] });
    },
  };
  const used = specs.flatMap((spec, index) => (spec ? [{ spec, index, reader: readerOf(spec, context, layout) }] : []));
  const unused = header.flatMap((name, index) => (specs[index] || names.isUnread(name) ? [] : index));
  const [firstUnused = header.length] = unused;
  const last = { text: "", start: 0, end: 0 };
  const rows = scan(({ passages, starts, ends, numbers, length, line }, row) => {
    lines[row] = line;
    if (firstUnused < length) {
      last.text = passages[firstUnused].text;
      last.start = starts[firstUnused];
      last.end = ends[firstUnused];
    } else last.end = 0;
    for (let i = 0; i < used.length; i++) {
      const { index, reader } = used[i];
      if (numbers.length > 0 && reader instanceof NumberReader && reader.take(numbers[index], row)) continue;
      reader.read(passages[index], starts[index], ends[index], row);
    }
  });
  if (rows === 0) throw new EvidenceError("the table has a header, but no rows", { source });

  const marks = new Set(used.flatMap(({ reader }) => (reader instanceof NumberReader && reader.mark) || []));
  const decimal = layout.data?.decimal ?? (marks.size === 1 ? [...marks][0] : undefined);
  const columns = used.map(({ spec, reader }) => [spec.name, reader.finish(rows, decimal, grid.usualDecimal)] as const);
  const readText = (index: number): CodedColumn => {
    const reader = new TextReader(context);
    const nothing = new Passage();
    const count = scan(({ passages, starts, ends, length }, row) => {
      if (index < length) reader.read(passages[index], starts[index], ends[index], row);
      else reader.read(nothing, 0, 0, row);
    });
    return reader.finish(count);
  };
  const ignored = unused.map((index) => ({ name: header[index], read: () => readText(index) }));
  const positions = used.map(({ index }) => index);
  return {
    columns,
    source,
    lines: lines.subarray(0, rows),
    ignored,
    lastIgnoredCell: last.text.slice(last.start, last.end).trim(),
    header,
    scan,
    positions,
  };
}
