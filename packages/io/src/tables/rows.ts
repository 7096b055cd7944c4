import { type ColumnSpec, EvidenceError, textOf } from "@liftpgm/core";
import { quote } from "../text";
import type { Grid } from "./grid";
import type { HeaderNames, TableLayout } from "./header";

/** Visits a table's data rows in order, and returns their number. Each has a cell for every column that is read. */
export type RowScan = (visit: (cells: readonly string[], row: number, line: number) => void) => number;

function isBlank(cells: readonly string[], from: number): boolean {
  for (let i = from; i < cells.length; i++) if (cells[i].trim() !== "") return false;
  return true;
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
  const isSkipped = (row: readonly string[]): boolean =>
    skips.some(({ index, cells }) => cells.has(textOf(row[index] ?? "").trim()));
  const refuseWidth = (cells: readonly string[], line: number): never => {
    const advice = cells.length > width ? "put a cell that holds the separator in quotes" : "keep every separator";
    const counts = `${cells.length} ${cells.length === 1 ? "cell" : "cells"}, but the header has ${width}`;
    throw new EvidenceError(`the row that begins ${quote(cells[0])} has ${counts}; ${advice}`, {
      source: grid.source,
      line,
    });
  };
  const empty = grid.header.map(() => "");
  return (visit) => {
    let rows = 0;
    const emptyLines: number[] = [];
    grid.forEachRow((cells, line) => {
      if (!(cells[0]?.charCodeAt(0) > 32) && isBlank(cells, 0)) {
        if (rowWise && rows > 0) emptyLines.push(line);
        return;
      }
      if (skips.length > 0 && isSkipped(cells)) return;
      if (cells.length < needed || (cells.length > width && !isBlank(cells, width))) refuseWidth(cells, line);
      if (emptyLines.length > 0) for (const emptyLine of emptyLines.splice(0)) visit(empty, rows++, emptyLine);
      visit(cells, rows++, line);
    });
    return rows;
  };
}
