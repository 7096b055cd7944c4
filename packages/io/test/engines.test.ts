import { QueryError } from "@liftpgm/core";
import { describe, expect, test } from "vitest";
import { openJob } from "../src";
import { inputOf, SAMPLES } from "./models";

describe.each(Object.entries(SAMPLES))("a %s, like every kind,", (kind, sample) => {
  const term = sample.term.replace("Effect(*)", "Effect(007)").replace("level(*)", "level(2024-03-02)");
  async function open() {
    const { compiled, evidence } = await openJob(inputOf(sample));
    return { compiled, evidence, posterior: compiled.condition("rows" in compiled ? {} : evidence) };
  }

  test("refuses a misspelt option", async () => {
    const { compiled, evidence } = await open();
    expect(() => compiled.condition({}, { sett: {} })).toThrow('unknown option "sett"; did you mean "set"?');
    expect(() => compiled.explain({}, [], { maxcost: 1 })).toThrow(QueryError);
    if (kind !== "parfactor-model")
      await expect(compiled.fit(evidence, { maxIteration: 1 })).rejects.toThrow('did you mean "maxIterations"?');
  });

  test("gives one answer by marginal, marginals and joint", async () => {
    const { posterior } = await open();
    const numbersOf = ({ mean, variance, probabilities }) => Object.values(probabilities ?? [mean, variance]);
    const expected = numbersOf(posterior.marginal(term)).map((value) => expect.closeTo(value, 10));
    expect(numbersOf(posterior.marginals([term])[0])).toEqual(expected);
    expect(numbersOf(posterior.joint([term]).answers[0])).toEqual(expected);
  });

  test("draws as many values as asked, the same for the same seed", async () => {
    const { posterior } = await open();
    const draw = (count, seed) => [...posterior.sample([term], { count, seed }).columns[0]];
    expect(draw(0, 1)).toEqual([]);
    expect(draw(40, 1)).toHaveLength(40);
    expect(draw(40, 1)).toEqual(draw(40, 1));
  });
});
