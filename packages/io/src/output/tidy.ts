import { type Answer, isDiscrete, parseArguments } from "@liftpgm/core";
import type { AnswersResult, ExplanationResult, QueryResult } from "../jobs/query";
import { rowsTable } from "./rows";
import { type OutputOptions, summariser } from "./summary";
import { type Cell, mergeHeaders, type Table } from "./table";

/** Spreads a term's arguments over a column per domain. */
function argumentColumns({ argumentNames }: AnswersResult): { header: string[]; add(term: string, row: Cell[]): void } {
  const { header, places } = mergeHeaders(argumentNames.values());
  const placesOf = new Map([...argumentNames.keys()].map((variable, i) => [variable, places[i]]));
  const add = (term: string, row: Cell[]): void => {
    const start = row.length;
    for (let i = 0; i < header.length; i++) row.push(undefined);
    const open = term.indexOf("(");
    const own = open < 0 ? undefined : placesOf.get(term.slice(0, open));
    if (!own) return;
    const inside = term.slice(open + 1, -1);
    const args = /["(]/.test(inside) ? (parseArguments(inside) ?? []) : own.length > 1 ? inside.split(",") : [inside];
    for (let i = 0; i < own.length; i++) row[start + own[i]] = args[i] ?? "*";
  };
  return { header, add };
}

function answersTable(result: AnswersResult, options: OutputOptions): Table {
  const { answers, covariance, joint } = result;
  const summarise = summariser(options);
  const args = argumentColumns(result);
  // Only a list that is made as it is read can be long, and that is all Gaussian.
  const listed: readonly Answer[] = Array.isArray(answers) ? answers : [];
  const discrete = listed.filter(isDiscrete);
  const hasContinuous = discrete.length < answers.length;
  const hasMembers = result.hasUnnamedMembers;
  const header = [
    "variable",
    ...args.header,
    ...(hasMembers ? ["members"] : []),
    ...(discrete.length > 0 ? ["value", "probability"] : []),
    ...(hasContinuous ? ["mean", "sd", "lower", "upper"] : []),
    ...(covariance ? listed.filter((answer) => !isDiscrete(answer)).map(({ variable }) => `cov(${variable})`) : []),
  ];
  const filled = (row: Cell[]): Cell[] => header.map((_, i) => row[i]);
  function* rows(): Generator<Cell[]> {
    let continuous = 0;
    for (const answer of answers) {
      const row: Cell[] = [answer.variable];
      args.add(answer.variable, row);
      if (hasMembers) row.push(answer.members);
      if (isDiscrete(answer)) {
        for (const value of answer.values) yield filled([...row, value, answer.probabilities[value]]);
        continue;
      }
      if (discrete.length > 0) row.push(undefined, undefined);
      const summary = summarise(answer);
      row.push(summary[0], summary[1], summary[2], summary[3]);
      yield covariance ? row.concat(covariance[continuous++]) : row;
    }
    if (discrete.length < 2) return;
    const terms = discrete.map(({ variable }) => variable).join(" & ");
    const gap = Array<Cell>(args.header.length + Number(hasMembers));
    for (const { values, probability } of joint ?? []) yield filled([terms, ...gap, values.join(" & "), probability]);
  }
  return { header, rows: { [Symbol.iterator]: rows } };
}

function explanationTable({ explanation }: ExplanationResult): Table {
  const header = ["variable", "value", "count", ...(explanation.some(({ cell }) => cell) ? ["cell"] : [])];
  const rows = explanation.map(({ variable, value, count, cell }) =>
    [variable, value, count, cell].slice(0, header.length),
  );
  return { header, rows };
}

/** A row per continuous answer and per value of a discrete one; for row-wise kinds, the input rows with answers added. */
export function resultTable(result: QueryResult, options: OutputOptions = {}): Table {
  if (result.type === "rows") return rowsTable(result, options);
  if (result.type === "explanation") return explanationTable(result);
  if (result.answers.length > 0 || result.argumentNames.size > 0) return answersTable(result, options);
  return { header: ["logLikelihood"], rows: [[result.logLikelihood]] };
}
