import { EvidenceError } from "@liftpgm/core";
import type { Shape } from "../model/shape";
import { forEachTime, sortRows } from "./rows";
import { type Sheet, stackSheets } from "./sheet";

/** Refuses a table that holds several series, which a model without `by` would pool into one. */
export function refusePooling(shape: Shape, sheet: Sheet): void {
  const candidates = (sheet.table?.ignored ?? []).filter(({ name }) => !shape.ignoredColumns.includes(name));
  if (shape.by.length > 0 || candidates.length === 0) return;
  const rows = sortRows(shape.clock, stackSheets(shape, [sheet]), 1);
  if (!rows.repeats) return;
  for (const { name, read } of candidates) {
    const { labels, codes } = read();
    if (2 * labels.length > codes.length) continue;
    const lastSeenAt = new Int32Array(labels.length).fill(-1);
    let apart = true;
    forEachTime(rows, (_, from, to) => {
      for (let row = from; apart && to - from > 1 && row < to; row++) {
        const code = codes[rows.order?.[row] ?? row];
        apart = code >= 0 && lastSeenAt[code] !== from;
        if (apart) lastSeenAt[code] = from;
      }
    });
    if (!apart) continue;
    throw new EvidenceError(
      `rows that share a time differ in the column ${name}, so the table seems to hold ${labels.length} series. ` +
        `Add by: [${name}] to the model to keep them apart, or data: { ignore: [${name}] } to pool them`,
      { source: sheet.table?.source },
    );
  }
}
