import { type Answer, isDiscrete } from "@liftpgm/core";
import type { Answers, QueryResult, RowsResult } from "../jobs/query";

const json = JSON.stringify;

/** `,"key":value`, or nothing for a value that is undefined. */
const optional = (key: string, value: unknown): string => (value === undefined ? "" : `,"${key}":${json(value)}`);

const number = (value: number): string => (Number.isFinite(value) ? `${value}` : "null");

function answerJson(answer: Answer): string {
  // Written by hand, because an object would put values that look like integers first.
  const distribution = isDiscrete(answer)
    ? `"probabilities":{${answer.values.map((value) => `${json(value)}:${number(answer.probabilities[value])}`)}}`
    : `"mean":${number(answer.mean)},"variance":${number(answer.variance)}`;
  const notes = optional("members", answer.members) + optional("withoutEvidence", answer.withoutEvidence);
  return `{"variable":${json(answer.variable)},${distribution}${notes}}`;
}

function summaryJson({ covariance, joint, logLikelihood, components, discardedMass, varianceCut }: Answers): string {
  const dependence = optional("covariance", covariance) + optional("joint", joint);
  const pruning = optional("components", components) + optional("discardedMass", discardedMass);
  return `${dependence},"logLikelihood":${number(logLikelihood)}${pruning}${optional("varianceCut", varianceCut)}`;
}

function* answersJson(result: Answers): Generator<string> {
  yield '{"answers":[';
  let separator = "\n";
  for (const answer of result.answers) {
    yield separator + answerJson(answer);
    separator = ",\n";
  }
  yield `\n]${summaryJson(result)}}\n`;
}

function* rowsJson({ tables }: RowsResult): Generator<string> {
  yield '{"rows":[';
  let separator = "\n";
  for (const { table, rows } of tables) {
    const file = optional("file", tables.length > 1 ? table.source : undefined);
    let index = 0;
    for (const row of rows) {
      const answers = row.answers.map(answerJson).join(",");
      yield `${separator}{"line":${table.lines[index++]}${file},"answers":[${answers}]${summaryJson(row)}}`;
      separator = ",\n";
    }
  }
  yield "\n]}\n";
}

/** One JSON value, with an answer or a row to a line. */
export function resultJson(result: QueryResult): Iterable<string> {
  if (result.type === "answers") return answersJson(result);
  if (result.type === "rows") return rowsJson(result);
  return [dataJson({ explanation: result.explanation, logProbability: result.logProbability })];
}

export function dataJson(data: unknown): string {
  return `${json(data, null, 2)}\n`;
}
