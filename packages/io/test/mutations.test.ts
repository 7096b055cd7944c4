import { LiftpgmError } from "@liftpgm/core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { answerQuery, loadModel, openJob, resultJson, resultTable, resultText, tableCsv } from "../src";
import { inputOf, SAMPLES } from "./models";

const PIECES = [
  ..."\"',;:\t\n\r -.0159e{}[]()&*!|>#\\é",
  "",
  "",
  "null",
  "1e999",
  "__proto__",
  "&a ",
  "*a",
  "<<: ",
  "NA",
];

/** The text with a few stretches replaced. */
const mutantsOf = (text) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(3), fc.constantFrom(...PIECES)), { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce((now, [at, length, piece]) => now.slice(0, at) + piece + now.slice(at + length), text),
    );

async function endsInAnswerOrRefusal(input, term) {
  try {
    const result = answerQuery(await openJob(input), { terms: [term] });
    const text = [...resultJson(result)].join("");
    JSON.parse(text);
    expect(text).not.toMatch(/":null/);
    expect([...resultText(result), ...tableCsv(resultTable(result))].length).toBeGreaterThan(1);
  } catch (error) {
    if (!(error instanceof LiftpgmError)) throw error;
  }
}

const check = (text, inputWith, term) =>
  fc.assert(
    fc.property(mutantsOf(text), (mutant) => endsInAnswerOrRefusal(inputWith(mutant), term)),
    { numRuns: 300 },
  );

test.each(Object.entries(SAMPLES))("a damaged %s or table gives an answer or a typed error", async (_, sample) => {
  const json = JSON.stringify((await loadModel(inputOf(sample).model)).compiled.model);
  for (const text of [sample.model, json]) await check(text, (model) => inputOf({ ...sample, model }), sample.term);
  await check(sample.table, (table) => inputOf({ ...sample, table }), sample.term);
});

test.each([
  ["e.json", '[{"Batch": "a", "Yield": 1.50}, {"Batch": 7, "Yield": null}]'],
  ["e.yaml", "- { Batch: a, Yield: 1.50 }\n- Batch: 007\n  Yield: 2\n"],
  ["e", "Yield(a,1): 1.50\nEffect(b): -1\n"],
])("so does damaged evidence in %s", (name, text) => {
  const { model } = inputOf(SAMPLES["gaussian-network"]);
  return check(text, (mutant) => ({ model, evidence: [{ name, text: mutant }] }), "Effect(*)");
});
