import { type ColumnSpec, EvidenceError, textOf } from "@liftpgm/core";
import { quote } from "../text";
import { type Grid, Row } from "./grid";
import type { HeaderNames, TableLayout } from "./header";

/** Visits a table's data rows in order, and returns their number. Each has a cell for every column that is read. */
export type RowScan = (visit: (row: Row, index: number) => void) => number;

function widthError({ source, header }: Grid, row: Row): EvidenceError {
  const advice =
    row.length > header.length
      ? "put a cell that holds the separator in quotes"
      : "give it every separator, or remove it if it is a note";
  const counts = `${row.length} ${row.length === 1 ? "cell" : "cells"}, but the header has ${header.length}`;
  return new EvidenceError(`the row that begins ${quote(row.cell(0))} has ${counts}; ${advice}`, {
    source,
    line: row.line,
  });
}

/** Leaves out what `data.skip` names and rows of bare separators, and refuses a row that doesn't fit the header. */
export function rowScan(
  grid: Grid,
  names: HeaderNames,
  specs: readonly (ColumnSpec | undefined)[],
  { data, rowWise }: TableLayout,
): RowScan {
  const width = grid.header.length;
  const needed = specs.findLastIndex((spec) => spec !== undefined) + 1;
  const skips = Object.entries(data?.skip ?? {})
    .map(([name, cells]) => ({ index: names.indexOf(name, grid, specs), cells: new Set(cells.map(textOf)) }))
    .filter(({ index }) => index >= 0);
  const isSkipped = (row: Row): boolean => skips.some(({ index, cells }) => cells.has(textOf(row.cell(index))));
  const empty = new Row();
  for (let i = 0; i < width; i++) empty.setText(empty.length++, "");
  return (visit) => {
    let rows = 0;
    const emptyLines: number[] = [];
    grid.forEachRow((row) => {
      if (row.isBlankFrom(0)) {
        if (rowWise && rows > 0) emptyLines.push(row.line);
        return;
      }
      if (skips.length > 0 && isSkipped(row)) return;
      if (row.length < needed || !row.isBlankFrom(width)) throw widthError(grid, row);
      if (emptyLines.length > 0) {
        for (empty.line of emptyLines.splice(0)) visit(empty, rows++);
      }
      visit(row, rows++);
    });
    return rows;
  };
}
