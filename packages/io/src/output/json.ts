import { type Answer, isDiscrete } from "@liftpgm/core";
import type { Answers, AnswersResult, QueryResult, RowsResult } from "../jobs/query";
import { phrase, TextBuilder } from "./builder";
import { answersAndRuns, isRun, type Run } from "./runs";
import { normalReach, type OutputOptions, summariser } from "./summary";
import type { Table } from "./table";

const NEEDS_ESCAPE = /[^ !#-[\]-\uD7FF]/;

/** Writes by hand: for speed, and because an object would put the values that look like integers first. */
class JsonWriter extends TextBuilder {
  private readonly summarise?: ReturnType<typeof summariser>;
  private readonly reach?: number;

  constructor(options: OutputOptions = {}) {
    super();
    if (options.level === undefined) return;
    this.summarise = summariser(options);
    this.reach = normalReach(options);
  }

  value(value: unknown): this {
    if (typeof value === "number" && Number.isFinite(value)) return this.number(value);
    if (typeof value === "string" && !NEEDS_ESCAPE.test(value)) return this.text('"').text(value).text('"');
    return this.text(JSON.stringify(value ?? null));
  }

  /** `,"key":value`, or nothing for a value that is undefined. */
  optional(key: string, value: unknown): this {
    return value === undefined ? this : this.text(`,"${key}":`).value(value);
  }

  answer(answer: Answer): void {
    this.text('{"variable":').value(answer.variable);
    if (isDiscrete(answer)) {
      answer.values.forEach((value, i) => {
        this.text(i === 0 ? ',"probabilities":{' : ",");
        this.value(value).text(":").value(answer.probabilities[value]);
      });
      this.text("}");
    } else {
      this.text(',"mean":').value(answer.mean).text(',"variance":').value(answer.variance);
      const summary = this.summarise?.(answer);
      if (summary) this.optional("lower", summary[2]).optional("upper", summary[3]);
    }
    this.optional("members", answer.members).optional("withoutEvidence", answer.withoutEvidence).text("}");
  }

  run({ opening, times, means, variances }: Run): void {
    const start = `{"variable":${JSON.stringify(opening).slice(0, -1)}`;
    const [next, mean, variance] = [`},\n${start}`, ')","mean":', ',"variance":'].map(phrase);
    const [lower, upper] = [',"lower":', ',"upper":'].map(phrase);
    this.text(start);
    for (let i = 0; i < times.length; i++) {
      if (i > 0) this.phrase(next);
      this.number(times[i]).phrase(mean).number(means[i]).phrase(variance).number(variances[i]);
      if (this.reach === undefined) continue;
      const reach = this.reach * Math.sqrt(variances[i]);
      this.phrase(lower).number(means[i] - reach);
      this.phrase(upper).number(means[i] + reach);
    }
    this.text("}");
  }

  /** What follows the list of answers, up to the closing brace. */
  closeAnswers({ covariance, joint, logLikelihood, components, discardedMass, varianceCut }: Answers): this {
    this.text("]").optional("covariance", covariance).optional("joint", joint);
    this.text(',"logLikelihood":').value(logLikelihood);
    this.optional("components", components).optional("discardedMass", discardedMass);
    return this.optional("varianceCut", varianceCut).text("}");
  }
}

function* answersJson(result: AnswersResult, out: JsonWriter): Generator<string> {
  out.text('{"answers":[');
  let separator = "\n";
  for (const part of answersAndRuns(result)) {
    if (isRun(part)) out.text(separator).run(part);
    else out.text(separator).answer(part);
    separator = ",\n";
    if (out.isFull) yield out.take();
  }
  yield out.text("\n").closeAnswers(result).text("\n").take();
}

function* rowsJson({ tables }: RowsResult, out: JsonWriter): Generator<string> {
  out.text('{"rows":[');
  let separator = "\n";
  for (const { table, rows } of tables) {
    let index = 0;
    for (const row of rows) {
      out.text(separator).text('{"line":').number(table.lines[index++]);
      out.optional("file", tables.length > 1 ? table.source : undefined).text(',"answers":[');
      for (let i = 0; i < row.answers.length; i++) out.text(i > 0 ? "," : "").answer(row.answers[i]);
      out.closeAnswers(row);
      separator = ",\n";
      if (out.isFull) yield out.take();
    }
  }
  yield out.text("\n]}\n").take();
}

/** One JSON value, with an answer or a row to a line. It has intervals only if `level` is given. */
export function resultJson(result: QueryResult, options: OutputOptions = {}): Iterable<string> {
  if (result.type === "answers") return answersJson(result, new JsonWriter(options));
  if (result.type === "rows") return rowsJson(result, new JsonWriter(options));
  return [dataJson({ explanation: result.explanation, logProbability: result.logProbability })];
}

/** A list of records under `key`, one to a line. */
export function* tableJson({ header, rows }: Table, key: string): Generator<string> {
  const out = new JsonWriter().text("{").value(key).text(":[");
  const keys = header.map((name, i) => `${i > 0 ? "," : ""}${JSON.stringify(name)}:`);
  let opening = "\n{";
  for (const row of rows) {
    out.text(opening);
    for (let i = 0; i < keys.length; i++) out.text(keys[i]).value(row[i]);
    out.text("}");
    opening = ",\n{";
    if (out.isFull) yield out.take();
  }
  yield out.text("\n]}\n").take();
}

export function dataJson(data: unknown): string {
  return `${JSON.stringify(data, null, 2)}\n`;
}
