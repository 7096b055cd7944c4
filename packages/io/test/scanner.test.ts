import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Scanner } from "../src/tables/scanner";

const piece = fc.constantFrom("a", "1.5", ",", '"', "\n", "\r\n", "é", "🙂", " b");
const short = fc.array(piece, { maxLength: 6 }).map((pieces) => `x${pieces.join("")}y`);
const long = fc.tuple(short, fc.integer({ min: 1, max: 6000 })).map(([text, times]) => text.repeat(times));
const cell = fc.oneof({ weight: 200, arbitrary: short }, { weight: 20, arbitrary: fc.constant("") }, long);
const rows = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { maxLength: 400, size: "max" });

test("rows and their lines come back whole, wherever the held text ends", async () => {
  await fc.assert(
    fc.property(rows, fc.constantFrom("\n", "\r\n", "\r"), fc.boolean(), (table, end, closed) => {
      const written = (text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      const lines = table.map((cells) => cells.map(written).join(","));
      let next = 1;
      const expected = table.map((cells, i) => {
        const line = next;
        next += lines[i].split("\n").length;
        return { line, cells };
      });
      const scanner = new Scanner({ name: "t", text: lines.join(end) + (closed ? end : "") }, ",");
      const found = [];
      while (scanner.next()) found.push({ line: scanner.row.line, cells: scanner.row.cells() });
      expect(found).toEqual(expected);
    }),
    { numRuns: 60 },
  );
});
