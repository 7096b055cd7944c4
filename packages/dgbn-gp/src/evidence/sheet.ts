import {
  type Assignment,
  type Column,
  checkTable,
  codedColumn,
  EvidenceError,
  type EvidenceTable,
  numberColumn,
  type Place,
  pick,
  placeOfRow,
  readNumber,
  TupleIndex,
} from "@liftpgm/core";
import type { Shape } from "../model/shape";
import type { Clock } from "../time/clock";
import { notATime, parseSeriesTerm, type SeriesTerm } from "../time/terms";
import type { SeriesNames } from "./series-names";

/** In a sheet that overrides, the value that takes an observation back. */
export const TAKEN_BACK = Infinity;

/** One table or map, as rows of numbers. */
export interface Sheet {
  readonly stamps: Float64Array;
  /** Each row's series. Absent without `by`. */
  readonly series?: Int32Array;
  /** A column for each variable and then each input that the sheet has, with NaN where it is unobserved. */
  readonly fields: readonly (Float64Array | undefined)[];
  /** Whether its values replace earlier ones. */
  readonly overrides: boolean;
  /** The table that it was read from. */
  readonly table?: EvidenceTable;
  placeOf(row: number): Place;
}

/** An entry of a map. */
export interface Entry extends SeriesTerm {
  readonly value: number;
  readonly place: Place;
}

export const fieldsOf = ({ variables, inputs }: Shape): string[] => [...variables, ...inputs];

/** A cell of a time column: a number, ISO text or a `Date`. */
export function stampOf(clock: Clock, cell: unknown, place: Place): number {
  const stamp = typeof cell === "number" || cell instanceof Date ? Number(cell) : clock.parse(String(cell));
  if (Number.isFinite(stamp)) return stamp;
  const empty = cell === null || cell === undefined || cell === "" || Number.isNaN(cell);
  throw new EvidenceError(empty ? "the row has no time" : notATime(clock, String(cell)), place);
}

function stampsOf(clock: Clock, table: EvidenceTable, column: Column): Float64Array {
  if (column instanceof Float64Array) return column;
  const cells: ArrayLike<unknown> =
    "codes" in column ? Array.from(column.codes, (code) => column.labels[code]) : column;
  const stamps = new Float64Array(cells.length);
  for (let row = 0; row < stamps.length; row++) {
    const cell = cells[row];
    stamps[row] = typeof cell === "number" ? cell : stampOf(clock, cell, placeOfRow(table, row));
  }
  return stamps;
}

function seriesOf(
  by: readonly string[],
  names: SeriesNames,
  table: EvidenceTable,
  columns: readonly Column[],
): Int32Array {
  const coded = columns.map(codedColumn);
  coded.forEach(({ codes }, i) => {
    const row = codes.indexOf(-1);
    if (row >= 0) throw new EvidenceError(`the row has no ${by[i]}`, placeOfRow(table, row));
  });
  const rows = coded[0].codes.length;
  const tuples =
    by.length > 1
      ? new TupleIndex(
          coded.map(({ codes }) => codes),
          rows,
        )
      : undefined;
  const ids = tuples?.ids ?? coded[0].codes;
  const seriesOfId = new Int32Array(tuples?.distinct ?? coded[0].labels.length).fill(-1);
  let same = true;
  for (let row = 0, unseen = seriesOfId.length; row < rows && unseen > 0; row++) {
    const id = ids[row];
    if (seriesOfId[id] >= 0) continue;
    seriesOfId[id] = names.add(coded.map(({ labels, codes }) => labels[codes[row]]));
    same &&= seriesOfId[id] === id;
    unseen--;
  }
  return same ? ids : pick(seriesOfId, ids);
}

/** Reads a table, and adds its series to `names`. Its times are checked when they are put in order. */
export function tableSheet(shape: Shape, names: SeriesNames, table: EvidenceTable): Sheet {
  const { columns } = checkTable(table, shape.columns);
  const required = (name: string): Column => {
    const found = columns.filter(([other]) => other === name);
    if (found.length === 1) return found[0][1];
    const reason = found.length === 0 ? `the table has no column ${name}` : `two columns are named ${name}`;
    throw new EvidenceError(reason, { source: table.source });
  };
  const byName = new Map(columns);
  return {
    stamps: stampsOf(shape.clock, table, required("time")),
    series: shape.by.length > 0 ? seriesOf(shape.by, names, table, shape.by.map(required)) : undefined,
    fields: fieldsOf(shape).map((name) => (byName.has(name) ? numberColumn(table, name, required(name)) : undefined)),
    overrides: false,
    table,
    placeOf: (row) => placeOfRow(table, row),
  };
}

export function readEntries(shape: Shape, assignments: readonly Assignment[], overrides: boolean): Entry[] {
  const fields = fieldsOf(shape);
  return assignments.map(({ term, value, place }) => ({
    ...parseSeriesTerm(shape, fields, term, EvidenceError, place),
    value: value === null ? (overrides ? TAKEN_BACK : Number.NaN) : readNumber(term, value, place),
    place,
  }));
}

/** One value for one field of one series, at some times. */
export interface Stretch {
  readonly entry: Entry;
  readonly series: number;
  readonly stamps: Float64Array;
}

/** The sheet of one map. */
export function stretchSheet(shape: Shape, stretches: readonly Stretch[], overrides: boolean): Sheet {
  const rows = stretches.reduce((sum, { stamps }) => sum + stamps.length, 0);
  const [stamps, series] = [new Float64Array(rows), new Int32Array(rows)];
  const fields: (Float64Array | undefined)[] = fieldsOf(shape).map(() => undefined);
  let row = 0;
  for (const stretch of stretches) {
    const { field, value } = stretch.entry;
    fields[field] ??= new Float64Array(rows).fill(Number.NaN);
    fields[field].fill(value, row, row + stretch.stamps.length);
    series.fill(stretch.series, row, row + stretch.stamps.length);
    stamps.set(stretch.stamps, row);
    row += stretch.stamps.length;
  }
  return {
    stamps,
    series: shape.by.length > 0 ? series : undefined,
    fields,
    overrides,
    placeOf: () => stretches[0].entry.place,
  };
}

/** Several sheets, one below the other. `origin` gives a row's own sheet, and its number there. */
export interface Stack extends Pick<Sheet, "stamps" | "series" | "fields"> {
  origin(row: number): [Sheet, number];
  /** The rows from this one on override. */
  readonly firstOverride: number;
}

/** Stacks sheets, of which those that override come last. A single sheet isn't copied. */
export function stackSheets(shape: Shape, sheets: readonly Sheet[]): Stack {
  const starts = [0];
  for (const { stamps } of sheets) starts.push(starts[starts.length - 1] + stamps.length);
  const rows = starts[sheets.length];
  const origin = (row: number): [Sheet, number] => {
    const index = starts.findLastIndex((start) => start <= row);
    return [sheets[index], row - starts[index]];
  };
  const firstOverride = starts[sheets.findIndex(({ overrides }) => overrides)] ?? rows;
  if (sheets.length === 1) return { ...sheets[0], origin, firstOverride };
  const gather = <Numbers extends Float64Array | Int32Array>(
    whole: Numbers,
    part: (sheet: Sheet) => Numbers | undefined,
  ): Numbers => {
    for (const [i, sheet] of sheets.entries()) whole.set(part(sheet) ?? [], starts[i]);
    return whole;
  };
  return {
    stamps: gather<Float64Array>(new Float64Array(rows), (sheet) => sheet.stamps),
    series: shape.by.length > 0 ? gather<Int32Array>(new Int32Array(rows), (sheet) => sheet.series) : undefined,
    fields: fieldsOf(shape).map((_, field) =>
      sheets.some((sheet) => sheet.fields[field])
        ? gather<Float64Array>(new Float64Array(rows).fill(Number.NaN), (sheet) => sheet.fields[field])
        : undefined,
    ),
    origin,
    firstOverride,
  };
}
