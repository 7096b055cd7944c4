import { type Answer, isDiscrete } from "@liftpgm/core";
import type { Answers, QueryResult, RowsResult } from "../jobs/query";
import { type OutputOptions, summariser } from "./summary";
import type { Table } from "./table";

const json = JSON.stringify;

/** `,"key":value`, or nothing for a value that is undefined. */
const optional = (key: string, value: unknown): string => (value === undefined ? "" : `,"${key}":${json(value)}`);

const number = (value: number): string => (Number.isFinite(value) ? `${value}` : "null");

type AnswerJson = (answer: Answer) => string;

function answerWriter(options: OutputOptions): AnswerJson {
  const summarise = options.level === undefined ? undefined : summariser(options);
  return (answer) => {
    // Written by hand, because an object would put values that look like integers first.
    let text = isDiscrete(answer)
      ? `"probabilities":{${answer.values.map((value) => `${json(value)}:${number(answer.probabilities[value])}`)}}`
      : `"mean":${number(answer.mean)},"variance":${number(answer.variance)}`;
    if (summarise && !isDiscrete(answer)) {
      const [, , lower, upper] = summarise(answer);
      text += optional("lower", lower) + optional("upper", upper);
    }
    text += optional("members", answer.members) + optional("withoutEvidence", answer.withoutEvidence);
    return `{"variable":${json(answer.variable)},${text}}`;
  };
}

function summaryJson({ covariance, joint, logLikelihood, components, discardedMass, varianceCut }: Answers): string {
  const dependence = optional("covariance", covariance) + optional("joint", joint);
  const pruning = optional("components", components) + optional("discardedMass", discardedMass);
  return `${dependence},"logLikelihood":${number(logLikelihood)}${pruning}${optional("varianceCut", varianceCut)}`;
}

function* answersJson(result: Answers, answerJson: AnswerJson): Generator<string> {
  yield '{"answers":[';
  let separator = "\n";
  for (const answer of result.answers) {
    yield separator + answerJson(answer);
    separator = ",\n";
  }
  yield `\n]${summaryJson(result)}}\n`;
}

function* rowsJson({ tables }: RowsResult, answerJson: AnswerJson): Generator<string> {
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

/** One JSON value, with an answer or a row to a line. It has intervals only if `level` is given. */
export function resultJson(result: QueryResult, options: OutputOptions = {}): Iterable<string> {
  if (result.type === "answers") return answersJson(result, answerWriter(options));
  if (result.type === "rows") return rowsJson(result, answerWriter(options));
  return [dataJson({ explanation: result.explanation, logProbability: result.logProbability })];
}

/** A list of records, one to a line. */
export function* tableJson({ header, rows }: Table, key: string): Generator<string> {
  const keys = header.map((name) => `${json(name)}:`);
  let separator = `{${json(key)}:[\n`;
  for (const row of rows) {
    yield `${separator}{${row.map((cell, i) => keys[i] + json(cell ?? null))}}`;
    separator = ",\n";
  }
  yield "\n]}\n";
}

export function dataJson(data: unknown): string {
  return `${json(data, null, 2)}\n`;
}
