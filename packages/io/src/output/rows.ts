import { isDiscrete, type RowAnswer } from "@liftpgm/core";
import type { RowsResult } from "../jobs/query";
import type { ReadTable } from "../tables/table";
import type { ShownCell } from "./aligned";
import { probabilityCell, summaryCells } from "./rounding";
import { type OutputOptions, type Summary, summariser } from "./summary";
import { type Cell, mergeHeaders, peek, type Table } from "./table";

const pairsOf = (count: number): [number, number][] =>
  Array.from({ length: count }, (_, i) => Array.from({ length: i }, (_, j): [number, number] => [j, i])).flat();

/** How a table shows where a row came from, and its answers. */
interface RowStyle<C> {
  inputHeader(table: ReadTable): readonly string[];
  inputCells(table: ReadTable): (row: number) => Cell[];
  summary(summary: Summary): readonly C[];
  probability(value: number): C;
}

/** The columns that answers like `first` take. */
function answerColumns<C>(
  first: RowAnswer,
  options: OutputOptions,
  style: RowStyle<C>,
): { header: string[]; add(row: RowAnswer, cells: (Cell | C)[]): void } {
  const summarise = summariser(options);
  const discrete = first.answers.filter(isDiscrete).map(({ variable }) => variable);
  const continuous = first.answers.filter((answer) => !isDiscrete(answer)).map(({ variable }) => variable);
  const pairs = first.covariance ? pairsOf(continuous.length) : [];
  // The joint distribution of one term would repeat its columns.
  const jointOf = ({ joint = [] }: RowAnswer): NonNullable<RowAnswer["joint"]> => (discrete.length > 1 ? joint : []);
  const isPruned = first.components !== undefined;
  const header = [
    ...first.answers.flatMap((answer) =>
      isDiscrete(answer)
        ? answer.values.map((value) => `P(${answer.variable}=${value})`)
        : ["mean", "sd", "lower", "upper"].map((part) => `${answer.variable}_${part}`),
    ),
    ...pairs.map(([i, j]) => `cov(${continuous[i]},${continuous[j]})`),
    ...jointOf(first).map(({ values }) => `P(${values.map((value, i) => `${discrete[i]}=${value}`).join(" & ")})`),
    "logLikelihood",
    ...(isPruned ? ["components", "discardedMass"] : []),
  ];
  const add = (row: RowAnswer, cells: (Cell | C)[]): void => {
    for (const answer of row.answers) {
      if (isDiscrete(answer))
        for (const value of answer.values) cells.push(style.probability(answer.probabilities[value]));
      else cells.push(...style.summary(summarise(answer)));
    }
    for (const [i, j] of pairs) cells.push(row.covariance?.[i][j]);
    for (const { probability } of jointOf(row)) cells.push(style.probability(probability));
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

function tableOf<C>({ tables }: RowsResult, options: OutputOptions, style: RowStyle<C>): Table<Cell | C> {
  const [[first], firstRows] = peek(tables[0].rows, 1);
  const answers = answerColumns(first, options, style);
  const { header, places } = mergeHeaders(tables.map(({ table }) => style.inputHeader(table)));
  function* rows(): Generator<(Cell | C)[]> {
    for (const [t, { table, rows }] of tables.entries()) {
      const cellsOf = style.inputCells(table);
      let index = 0;
      for (const row of t === 0 ? firstRows : rows) {
        const own = cellsOf(index++);
        const cells: (Cell | C)[] = header.map(() => undefined);
        for (let i = 0; i < places[t].length; i++) cells[places[t][i]] = own[i];
        answers.add(row, cells);
        yield cells;
      }
    }
  }
  return { header: [...header, ...answers.header], rows: rows() };
}

/** Each input row with its answers in full. */
export function rowsTable(result: RowsResult, options: OutputOptions): Table {
  return tableOf<Cell>(result, options, {
    inputHeader: ({ header }) => header,
    inputCells,
    summary: (summary) => summary,
    probability: (value) => value,
  });
}

/** Each row's line with its answers, rounded for people. */
export function shownRows(result: RowsResult, options: OutputOptions): Table<ShownCell> {
  const hasFiles = result.tables.length > 1;
  return tableOf(result, options, {
    inputHeader: () => (hasFiles ? ["file", "line"] : ["line"]),
    inputCells:
      ({ source, lines }) =>
      (row) =>
        hasFiles ? [source, String(lines[row])] : [String(lines[row])],
    summary: summaryCells,
    probability: probabilityCell,
  });
}
