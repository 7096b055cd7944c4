import { EvidenceError } from "@liftpgm/core";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeFile, readEvidence } from "../src";

const columns = [
  { name: "Batch", role: "argument", type: "text" },
  { name: "Yield", role: "variable", type: "number" },
  { name: "Grade", role: "variable", type: "text", labels: ["good", "NA"] },
  { name: "time", role: "argument", type: "date" },
];

const tableOf = (text, data = undefined, more = {}) =>
  readEvidence([{ name: "t", text }], { model: { data }, columns, ...more })[0];

/** The table as plain lists. */
function read(...args) {
  const entries = tableOf(...args).columns.map(([name, column]) => [
    name,
    "codes" in column ? Array.from(column.codes, (code) => column.labels[code] ?? null) : [...column],
  ]);
  return Object.fromEntries(entries);
}

describe("a file as people save it reads as a clean one", () => {
  test.each(
    Object.entries({
      clean: "Batch,Yield\nZürich,1545.5\n007,-2\n",
      "CR LF, a byte-order mark and no last line end": "\uFEFFBatch,Yield\r\nZürich,1545.5\r\n007,-2",
      "CR alone": "Batch,Yield\rZürich,1545.5\r007,-2\r",
      "blank rows and bare separators": "\nBatch,Yield\n\nZürich,1545.5\n,\n  \n007,-2\n,\n",
      "quotes with spaces around them": '"Batch" , "Yield"\n "Zürich" , "1545.5"\n"007","-2" \n',
      "padded cells and another case": "batch , YIELD\n Zürich , 1545.5 \n007,\t-2\n",
      "another order": "Yield,Batch\n1545.5,Zürich\n-2,007\n",
      "decomposed accents": "Batch,Yield\nZu\u0308rich,1545.5\n007,-2\n",
      tabs: "Batch\tYield\nZürich\t1545.5\n007\t-2\n",
      "a sep line and decimal commas": "sep=;\nBatch;Yield\nZürich;1.545,5\n007;-2\n",
      "a title that names a column": 'Yield\n"Exported, on Monday\n\nBatch,Yield\nZürich,1545.5\n007,-2\n',
      "thousands and a typographic minus": 'Batch,Yield\nZürich,"1,545.5"\n007,−2\n',
      "spaces in numbers": "Batch;Yield\nZürich;1\u202f545,5\n007;-2,0\n",
      "full-width digits and brackets": "Batch,Yield\nZürich,１５４５．５\n007,(2)\n",
      exponents: "Batch,Yield\nZürich,1.5455E+03\n007,-2e0\n",
      "an index and notes": ',Batch,Yield,notes\n0,Zürich,1545.5,"a,\nb"\n1,007,-2,5" pipe\n',
      "R's write.table": '"Batch"\t"Yield"\n"1"\t"Zürich"\t1545.5\n"2"\t"007"\t-2\n',
      "trailing separators": "Batch,Yield\nZürich,1545.5,\n007,-2,\n",
      "JSON records": '[{"Batch": "Zürich", "Yield": 1545.50}, {"Yield": -2, "Batch": "007"}]',
      "YAML records": "- { Batch: Zürich, Yield: 1545.5 }\n- Batch: 007\n  Yield: -2\n",
    }),
  )("%s", (_, text) => {
    expect(read(text)).toEqual({ Batch: ["Zürich", "007"], Yield: [1545.5, -2] });
  });
});

test.each([
  ["", /t: the file is empty/],
  ["Batch,Yield\n", /no rows/],
  ["Batch,Yeild,Grade\na,1,good", /line 1: unknown column "Yeild"; did you mean "Yield"/],
  ["Batch,Harvest\na,1", /no column is headed by one of the model's variables/],
  ["Batch,Yield\na,1\nb,#DIV/0!", /line 3: Yield must be a finite number, not "#DIV\/0!"/],
  ["Batch,Yield\na,about 12", /about 12/],
  ["Batch,Yield\na,Infinity", /Infinity/],
  ["Batch,Yield\na,1e999", /1e999/],
  ["Batch,Yield\na,0x1F", /0x1F/],
  ["Batch,Yield\na,1545,5", /line 2: .* has 3 cells, but the header has 2/],
  ["Batch,Yield\na,1\nb", /line 3: .* has 1 cell,/],
  ['Batch,Yield\na,1\n"b,2\nc,3', /line 3: the quote/],
  ['Batch,Yield\n"b"c,2', /line 2: the quote/],
  ['Batch,Yield\na,"1,545"\nb,2', /line 2: .*"1,545".* 1.545 or 1545/],
  ["Batch;Yield\na;1.545\nb;987", /"1.545".*decimal/],
  ["Batch;Yield\na;1.5\nb;2,5", /line 3: Yield has both "1.5" and "2,5"/],
  ["Batch,Yield\na,1\nTotal,1", /line 3: "Total" looks like a totals row.*skip/],
  ["name,Yield\na,1\nTotal,1\n,", /line 3: "Total" looks like a totals row.*"name"/],
  ["Batch,Yield\n1,1\n1.0,2", /line 3: Batch has both "1" and "1.0"/],
  [`Batch,Yield\n${"Velvet,1\n".repeat(4)}velvet,2`, /line 6: Batch has both "Velvet" and "velvet"/],
  [`Batch,Yield\nVelvet.,2\n${"Velvet,1\n".repeat(4)}`, /line 2: Batch has both "Velvet" and "Velvet."/],
  ["time,Yield\n03/01/2024,1\n03/02/2024,1", /line 2: no row settles/],
  ["time,Yield\n13/01/2024,1\n01/14/2024,1", /line 3: "01\/14\/2024" is month-first/],
  ["time,Yield\n2023-02-29,1", /must be a date/],
  ["time,Yield\n1/13/24,1", /four digits/],
  ['[{"Yield": 1},\n{"Yield": "x"}]', /line 2: Yield must be/],
])("%j is refused", (text, message) => {
  expect(() => read(text)).toThrow(EvidenceError);
  expect(() => read(text)).toThrow(message);
});

test("a missing cell is unobserved, never 0, and leaves the rest of its row", () => {
  const text = "Batch,Yield,Grade\nNA,,good\nb, ,NA\nc,NA,n/a\nd,NaN,\ne,n/a,null\nf,null,good\ng,-999,.";
  expect(read(text, { missing: [-999, "."] })).toEqual({
    Batch: ["NA", "b", "c", "d", "e", "f", "g"],
    Yield: Array(7).fill(Number.NaN),
    Grade: ["good", "NA", null, null, null, "good", null],
  });
});

test("any cell of the file settles what 1,545 and 1.545 mean", () => {
  expect(read("Batch;Yield\na;1,545\nb;1.545\nc;0,5").Yield).toEqual([1.545, 1545, 0.5]);
  expect(read("Batch;Yield\na;1,545\nb;1.545\nc;0.5").Yield).toEqual([1545, 1.545, 0.5]);
  expect(read("Batch;Yield\na;0,5\nb;1.000").Yield).toEqual([0.5, 1000]);
  expect(read("Batch,Yield\na,1.545").Yield).toEqual([1.545]);
  expect(read("Batch;Yield\na;1.545", { decimal: "," }).Yield).toEqual([1545]);
  expect(read("Yield\n1,5\n2").Yield).toEqual([1.5, 2]);
});

test.each([
  "2024-01-31",
  "2024/01/31",
  "31.01.2024",
  "01/31/2024",
  "31 Jan 2024",
  "31-JAN-2024",
  "Jan 31 2024",
  "Wednesday, January 31, 2024",
  "2024-01-31T00:00:00.000Z",
  "2024-01-31 02:00+02:00",
  "2024-01-30T19:00:00-0500",
  "1/31/2024 12:00:00 AM",
])("%s is a date", (date) => {
  expect(read(`time;Yield\n${date};1`).time).toEqual([Date.UTC(2024, 0, 31)]);
});

test("a later row or the model settles day against month", () => {
  const [january, march] = [Date.UTC(2024, 0, 3, 6), Date.UTC(2024, 2, 1, 6)];
  expect(read("time,Yield\n03/01/2024 6:00,1\n13/01/2024,1").time[0]).toBe(january);
  expect(read("time,Yield\n03/01/2024 6:00,1\n01/13/2024,1").time[0]).toBe(march);
  expect(read("time,Yield\n03/01/2024 6:00,1", { dates: "month-first" }).time[0]).toBe(march);
  expect(read("time,Yield\n2024-03,1\n2024-Q2,1").time).toEqual([Date.UTC(2024, 2), Date.UTC(2024, 3)]);
});

test("the data key renames, skips and ignores", () => {
  const data = { columns: { Yield: "Harvest (kg)" }, skip: { Batch: ["Total"], ok: ["no"] }, ignore: ["Grades"] };
  const text = "Batch,Yield,harvest (kg),Grades,ok\na,x,1,x,yes\nb,x,#REF!,x,no\nTotal";
  expect(read(text, data)).toEqual({ Batch: ["a"], Yield: [1] });
  const { ignored } = tableOf(text, data);
  expect(ignored.map(({ name }) => name)).toEqual(["Yield", "ok"]);
  expect(ignored[1].read().labels).toEqual(["yes"]);
  expect(() => read("Batch,Yield\na,1", { skip: { Bacth: ["a"] } })).toThrow(/did you mean "Batch"/);
});

test("an exact header wins over one in another case", () => {
  expect(read("YIELD,Yield\n1,2")).toEqual({ Yield: [2] });
});

test("where each row is a query, bare separators between rows are a row", () => {
  const table = tableOf('Yield,Grade\n,\n1,good\n,\n\n2,"\n"\n3,good\n,\n', undefined, { rows: () => [] });
  expect([...table.lines]).toEqual([3, 4, 6, 8]);
  expect(read('Yield\n1\n""\n2\n', undefined, { rows: () => [] }).Yield).toEqual([1, Number.NaN, 2]);
});

test("bytes are UTF-8, or what their byte-order mark says", () => {
  const little = Buffer.from("\uFEFFZürich", "utf16le");
  for (const bytes of [Buffer.from("\uFEFFZürich"), little, Buffer.from(little).swap16()]) {
    expect(decodeFile("t", bytes).text).toBe("Zürich");
  }
  expect(() => decodeFile("t", Buffer.from("a\nZürich", "latin1"))).toThrow(/t, line 2: .*UTF-8/);
});

test("any names and numbers survive any separator and line end", async () => {
  const name = fc.stringMatching(/^x[a-c",;\t\n ]{0,6}y$/);
  const rows = fc.array(fc.tuple(name, fc.double({ noNaN: true, noDefaultInfinity: true })), { minLength: 1 });
  await fc.assert(
    fc.property(rows, fc.constantFrom(",", ";", "\t"), fc.constantFrom("\n", "\r\n"), (rows, separator, end) => {
      const lines = rows.map(([batch, value]) => `"${batch.replaceAll('"', '""')}"${separator}${value}`);
      expect(read([`Batch${separator}Yield`, ...lines].join(end), { decimal: "." })).toEqual({
        Batch: rows.map(([batch]) => batch),
        Yield: rows.map(([, value]) => value + 0),
      });
    }),
  );
});

test("a record doesn't inherit the cells of the one before it", () => {
  const records = [
    { Batch: "a", Yield: 1 },
    { Batch: "b", Grade: "good" },
    { Yield: 3, Batch: "c" },
  ];
  expect(read(JSON.stringify(records))).toEqual({
    Batch: ["a", "b", "c"],
    Yield: [1, Number.NaN, 3],
    Grade: [null, "good", null],
  });
});

test("a spreadsheet's subtotals are refused, but not every name with Total in it", () => {
  expect(() => read("Batch,Yield\nNew York,1\nNew York Total,1\nB,2")).toThrow(/line 3: "New York Total" looks like/);
  expect(() => read("Batch,Yield\nA,1\nSumme A,1")).toThrow(/line 3: "Summe A" looks like/);
  expect(read("Batch,Yield\nShell,1\nTotal Energies,2").Batch).toEqual(["Shell", "Total Energies"]);
});

test("a decimal year is not read as a month", () => {
  expect(() => read("time,Yield\n2024.5,1")).toThrow(/line 2: time must be a date/);
  expect(read("time,Yield\n2024.05,1\n2024.5.2,2").time).toEqual([Date.UTC(2024, 4, 1), Date.UTC(2024, 4, 2)]);
});

test("a record's number is never read by a decimal mark, but its text is", () => {
  const records = JSON.stringify([1.545, "1.545", "2,5", -999].map((Yield) => ({ Yield })));
  expect(read(records, { decimal: ",", missing: [-999] }).Yield).toEqual([1.545, 1545, 2.5, Number.NaN]);
});

test("codes, and names that are about as common, may differ in case alone", () => {
  const names = [...Array(9).fill(["AA", "user1a"]).flat(), "aa", "user1A", "Lake", "LAKE"];
  expect(read(`Batch,Yield\n${names.join(",1\n")},1`).Batch).toEqual(names);
});

test("a no-break space in a name is a space", () => {
  expect(read("Batch,Yield\nSt Paul,1\nSt\u00a0Paul,2").Batch).toEqual(["St Paul", "St Paul"]);
});

test("dates where the model's times are numbers lead to the key for dates", () => {
  const numeric = { columns: [columns[1], { name: "time", role: "argument", type: "number" }] };
  expect(() => read("time,Yield\n2024-01-31,1", undefined, numeric)).toThrow(/line 2: .*add time: \{ start: DATE/);
});
