import { isDiscrete, type RowAnswer } from "@liftpgm/core";
import type { RowsResult } from "../jobs/query";
import type { ReadTable } from "../tables/table";
import { type OutputOptions, summariser } from "./summary";
import { type Cell, mergeHeaders, peek, type Table } from "./table";

const pairsOf = (count: number): [number, number][] =>
  Array.from({ length: count }, (_, i) => Array.from({ length: i }, (_, j): [number, number] => [j, i])).flat();

/** The columns that answers like `first` take. */
function answerColumns(
  first: RowAnswer,
  options: OutputOptions,
): { header: string[]; add(row: RowAnswer, cells: Cell[]): void } {
  const summarise = summariser(options);
  const discrete = first.answers.filter(isDiscrete).map(({ variable }) => variable);
  const continuous = first.answers.filter((answer) => !isDiscrete(answer)).map(({ variable }) => variable);
  const pairs = first.covariance ? pairsOf(continuous.length) : [];
  const isPruned = first.components !== undefined;
  const header = [
    ...first.answers.flatMap((answer) =>
      isDiscrete(answer)
        ? answer.values.map((value) => `P(${answer.variable}=${value})`)
        : ["mean", "sd", "lower", "upper"].map((part) => `${answer.variable}_${part}`),
    ),
    ...pairs.map(([i, j]) => `cov(${continuous[i]},${continuous[j]})`),
    ...(first.joint ?? []).map(({ values }) => `P(${values.map((value, i) => `${discrete[i]}=${value}`).join(" & ")})`),
    "logLikelihood",
    ...(isPruned ? ["components", "discardedMass"] : []),
  ];
  const add = (row: RowAnswer, cells: Cell[]): void => {
    for (const answer of row.answers) {
      if (isDiscrete(answer)) for (const value of answer.values) cells.push(answer.probabilities[value]);
      else cells.push(...summarise(answer));
    }
    for (const [i, j] of pairs) cells.push(row.covariance?.[i][j]);
    for (const { probability } of row.joint ?? []) cells.push(probability);
    cells.push(row.logLikelihood);
    if (isPruned) cells.push(row.components, row.discardedMass);
  };
  return { header, add };
}

/** A function from a row's index to its cells as they were typed, except that numbers have a decimal point. */
function inputCells(table: ReadTable): (row: number) => Cell[] {
  // One string a row takes a fraction of the memory of one a cell. Text files hold no NUL.
  const joined: string[] = [];
  table.scan((row) => joined.push(row.cells().join("\0")));
  const numeric = table.columns.flatMap(([, values], i) =>
    values instanceof Float64Array ? [{ index: table.positions[i], values }] : [],
  );
  return (row) => {
    const cells = joined[row].split("\0");
    for (const { index, values } of numeric) {
      if (!Number.isNaN(values[row]) && Number(cells[index]) !== values[row]) cells[index] = String(values[row]);
    }
    return cells;
  };
}

/** Each input row with its answers, or with `linesOnly` its line in place of its cells. */
export function rowsTable({ tables }: RowsResult, options: OutputOptions, linesOnly = false): Table {
  const [[first], firstRows] = peek(tables[0].rows, 1);
  const answers = answerColumns(first, options);
  const origin = tables.length > 1 ? ["file", "line"] : ["line"];
  const { header, places } = mergeHeaders(tables.map(({ table }) => (linesOnly ? origin : table.header)));
  function* rows(): Generator<Cell[]> {
    for (const [t, { table, rows }] of tables.entries()) {
      const cellsOf = linesOnly
        ? (row: number) => [table.source, table.lines[row]].slice(-origin.length)
        : inputCells(table);
      let index = 0;
      for (const row of t === 0 ? firstRows : rows) {
        const own = cellsOf(index++);
        const cells: Cell[] = header.map(() => undefined);
        for (let i = 0; i < places[t].length; i++) cells[places[t][i]] = own[i];
        answers.add(row, cells);
        yield cells;
      }
    }
  }
  return { header: [...header, ...answers.header], rows: rows() };
}
