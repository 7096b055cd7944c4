import { type Answer, formatCount, isContinuous, isDiscrete, listNames } from "@liftpgm/core";
import type { AnswersResult, QueryResult } from "../jobs/query";
import { formatNumber, printable, type ShownCell, tableText } from "./aligned";
import { probabilityCell, summaryCells } from "./rounding";
import { shownRows } from "./rows";
import { DEFAULT_LEVEL, type OutputOptions, summariser } from "./summary";
import type { Table } from "./table";
import { resultTable } from "./tidy";

const labelOf = ({ variable, members }: Answer): string =>
  members === undefined ? variable : `${variable}, any of ${formatCount(members)}`;

function* answerTables(
  { answers, covariance, joint }: AnswersResult,
  options: OutputOptions,
): Generator<Table<ShownCell>> {
  const summarise = summariser(options);
  const listed: readonly Answer[] = Array.isArray(answers) ? answers : [];
  const discrete = listed.filter(isDiscrete);
  function* continuousRows(): Generator<ShownCell[]> {
    for (const answer of answers) if (!isDiscrete(answer)) yield [labelOf(answer), ...summaryCells(summarise(answer))];
  }
  function* discreteRows(): Generator<ShownCell[]> {
    for (const answer of discrete) {
      yield* answer.values.map((value, i) => [
        i === 0 ? labelOf(answer) : "",
        value,
        probabilityCell(answer.probabilities[value]),
      ]);
    }
  }
  if (discrete.length < answers.length) {
    const percent = `${Number((100 * (options.level ?? DEFAULT_LEVEL)).toPrecision(12))}%`;
    const interval = listed.length === 0 || listed.some(isContinuous) ? [`${percent} from`, "to"] : [];
    yield { header: ["variable", "mean", "sd", ...interval], rows: continuousRows() };
  }
  if (discrete.length > 0) yield { header: ["variable", "value", "probability"], rows: discreteRows() };
  if (covariance?.length) {
    const names = listed.filter((answer) => !isDiscrete(answer)).map(({ variable }) => variable);
    yield { header: ["covariance", ...names], rows: covariance.map((row, i) => [names[i], ...row]) };
  }
  if (joint && discrete.length > 1) {
    const header = [...discrete.map(({ variable }) => variable), "probability"];
    yield { header, rows: joint.map(({ values, probability }) => [...values, probabilityCell(probability)]) };
  }
}

/** A log-likelihood is compared by its differences, so it keeps its decimals however large it is. */
export const formatLog = (value: number): string => (Math.abs(value) < 100 ? formatNumber(value) : value.toFixed(3));

function* answersText(result: AnswersResult, options: OutputOptions): Generator<string> {
  for (const table of answerTables(result, options)) {
    yield* tableText(table);
    yield "\n";
  }
  const { logLikelihood, components, discardedMass = 0, varianceCut } = result;
  yield `log-likelihood: ${formatLog(logLikelihood)}\n`;
  if (components !== undefined)
    yield `components kept: ${components}, mass discarded: ${formatNumber(discardedMass)}\n`;
  if (varianceCut !== undefined) yield `share of the periodic variance cut: ${formatNumber(varianceCut)}\n`;
  const unseen = new Set<string>();
  if (result.hasUnnamedMembers)
    for (const answer of result.answers) for (const name of answer.withoutEvidence ?? []) unseen.add(name);
  if (unseen.size > 0) yield `no evidence names: ${printable(listNames([...unseen]))}\n`;
}

/** Tables for people. */
export function* resultText(result: QueryResult, options: OutputOptions = {}): Generator<string> {
  if (result.type === "answers") yield* answersText(result, options);
  else if (result.type === "rows") yield* tableText(shownRows(result, options));
  else {
    yield* tableText(resultTable(result));
    yield `\nlog probability: ${formatLog(result.logProbability)}\n`;
  }
}
