import { EvidenceError } from "@liftpgm/core";
import type { Document } from "../documents/document";
import { isMap, meaningOf, spellingOf } from "../documents/spelling";
import { checkLimit, LIMITS } from "../limits";
import { type Grid, Row } from "./grid";

function cellOf(value: unknown): string {
  if (value === undefined || meaningOf(value) === null) return "";
  return typeof value === "object" ? JSON.stringify(value) : spellingOf(value);
}

/** Reads a list of maps, one a row. A key that a record lacks is an empty cell. */
export function recordGrid(source: string, document: Document): Grid {
  const records = document.value as Record<string, unknown>[];
  const keys = new Set<string>();
  records.forEach((record, row) => {
    if (!isMap(record)) throw new EvidenceError("a list must hold one map for each row", { source, row: row + 1 });
    for (const key in record) keys.add(key);
  });
  if (records.length === 0) throw new EvidenceError("the list is empty", { source });
  checkLimit(keys.size, LIMITS.columns, "columns in a table", source);
  const names = [...keys];
  const columns = new Map(names.map((name, index) => [name, index]));
  const lines = document.recordLines();
  return {
    source,
    header: names.map((name) => name.trim()),
    capacity: records.length,
    usualDecimal: ".",
    forEachRow(visit) {
      const row = new Row();
      const setCell = (key: string, value?: unknown): void => {
        const [index, meaning] = [columns.get(key) as number, meaningOf(value)];
        row.setText(index, cellOf(value));
        row.numbers[index] = typeof meaning === "number" ? meaning : Number.NaN;
      };
      row.length = names.length;
      for (const key of names) setCell(key);
      // Only a record's own keys are touched, since all records together may have far more.
      records.forEach((record, index) => {
        row.line = lines[index];
        for (const key in record) setCell(key, record[key]);
        visit(row);
        for (const key in record) setCell(key);
      });
    },
  };
}
