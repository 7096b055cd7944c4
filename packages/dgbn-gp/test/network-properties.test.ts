import type { Random } from "@liftpgm/core";
import { conditionExactly } from "@liftpgm/reference/series-exact";
import { type NetworkStyle, oneOf, randomNetwork } from "@liftpgm/reference/series-generators";
import { unroll } from "@liftpgm/reference/series-unrolled";
import { expect, test } from "vitest";
import { expectAgreement, expectClose, forSeeds, network } from "./support";

/** A random network, with shuffled and partly missing rows drawn from the network itself. */
function scenario(random: Random, steps: number, style: NetworkStyle) {
  const variables = randomNetwork(random, style);
  const names = Object.keys(variables);
  const wind = Array.from({ length: steps + 3 }, random.normal);
  const inputs = style.input ? [style.input] : [];
  const time = wind.map((_, step) => step).filter(() => style.input || random.uniform() < 0.9);
  time.sort(() => random.uniform() - 0.5);
  const known = { time, ...(style.input && { wind: time.map((step) => wind[step]) }) };
  const compiled = network({ variables, inputs });
  const observed = random.uniform() < 0.6 ? ["y"] : ["y", oneOf(random, names.slice(1))];
  const { columns } = compiled.condition({ columns: known }).sample(
    observed.flatMap((name) => time.map((step) => `${name}(${step})`)),
    { count: 1, seed: steps },
  );
  const values = observed.map((_, k) =>
    time.map((step, row) =>
      step < steps && random.uniform() < 0.8 ? (columns[k * time.length + row][0] as number) : Number.NaN,
    ),
  );
  const ground = unroll(variables, { wind });
  const cells = observed
    .flatMap((name, k) => time.map((step, row) => ({ name, step, value: values[k][row] })))
    .filter(({ value }) => !Number.isNaN(value))
    .sort((a, b) => a.step - b.step || names.indexOf(a.name) - names.indexOf(b.name));
  const asked = Array.from({ length: 6 }, (_, k) => ({
    name: oneOf(random, names),
    step: Math.floor(random.uniform() * (k < 2 ? 3 : steps + 3)),
  }));
  const reference = (queried = asked, until = Infinity) =>
    conditionExactly(
      ground,
      cells.filter(({ step }) => step <= until).map(({ name, step, value }) => [ground.term(name, step), value]),
      queried.map(({ name, step }) => ground.term(name, step)),
    );
  const table = { columns: { ...known, ...Object.fromEntries(observed.map((name, k) => [name, values[k]])) } };
  return {
    variables,
    inputs,
    compiled,
    table,
    cells,
    wind,
    asked,
    reference,
    terms: asked.map(({ name, step }) => `${name}(${step})`),
  };
}

const arithmeticOf = (plan: { details: readonly { lines: readonly string[] }[] }) => plan.details[1].lines[1];

test.each([
  ["short series", 8, {}, 60, 1e-9],
  ["short series with an input", 8, { input: "wind" }, 20, 1e-9],
  ["short series with zero and vague variances", 8, { extreme: true }, 80, 1e-6],
  ["longer series", 56, {}, 16, 1e-8],
  ["longer series with zero and vague variances", 56, { extreme: true }, 16, 1e-6],
])("%s agree with the unrolled network", async (_, steps, style, runs, tolerance) => {
  const used = new Set<string>();
  await forSeeds(runs, (random) => {
    const { compiled, table, terms, reference } = scenario(random, steps, style);
    const posterior = compiled.condition(table);
    expect(posterior.plan.method).toBe("kalman");
    used.add(arithmeticOf(posterior.plan));
    expectAgreement(posterior, terms, reference(), tolerance);
  });
  expect([...used].some((line) => line.includes("plain"))).toBe(steps > 50);
});

test("filtered answers and the online filter use the evidence up to their own time", async () => {
  await forSeeds(12, (random) => {
    const { compiled, table, cells, wind, asked, terms, reference } = scenario(random, oneOf(random, [8, 50]), {
      input: "wind",
    });
    const expected = reference([asked[5]], asked[5].step);
    const { means, variances } = compiled.condition(table).filtered(terms);
    const filter = compiled.filter();
    for (const { name, step, value } of cells)
      if (step <= asked[5].step) filter.observe(step, { [name]: value, wind: wind[step] });
    const estimate = filter.estimate(asked[5].name, asked[5].step, { wind: wind[asked[5].step] });
    for (const mean of [means[5], estimate.mean]) expectClose(mean, expected.means[0]);
    for (const variance of [variances[5], estimate.variance]) expectClose(variance, expected.covariance[0][0]);
    expectClose(filter.logLikelihood, expected.logLikelihood);
  });
});

test("a derived sum has the moments of its terms' joint", async () => {
  await forSeeds(12, (random) => {
    const { variables, table, terms, reference } = scenario(random, oneOf(random, [8, 56]), {});
    const weights = terms.map((term, i) => (terms.indexOf(term) === i ? random.normal() : 0));
    const total = Object.fromEntries(terms.map((term, i) => [term, weights[i]]).reverse());
    const posterior = network({ variables, derived: { total } }).condition(table);
    const { means, covariance } = reference();
    const along = (row: number[]) => row.reduce((sum, x, i) => sum + weights[i] * x, 0);
    const moments = posterior.moments([terms[0], "total"]);
    expect(moments.subject(1).variable).toBe("total");
    expectClose(moments.means[1], along(means), 1e-8);
    expectClose(moments.variances[1], along(covariance.map(along)), 1e-8);
    expectClose(posterior.joint(["total", terms[0]]).covariance?.[0][1] as number, along(covariance[0]), 1e-8);
  });
});

test("series under `by` are independent copies, whatever the order of their rows", async () => {
  await forSeeds(10, (random) => {
    const { variables, compiled, table, terms } = scenario(random, 30, {});
    const rows = table.columns.time.flatMap((_, row) => ["p", "q", "r"].map((site) => ({ site, row })));
    const kept = rows.filter(({ site, row }) => site !== "q" || row % 2 === 0);
    const pick = (chosen: typeof rows) =>
      Object.fromEntries(
        Object.entries(table.columns).map(([name, column]) => [name, chosen.map(({ row }) => column[row])]),
      );
    const posterior = network({ variables, by: ["site"] }).condition({
      columns: { ...pick(kept), site: kept.map(({ site }) => site) },
    });
    const [whole, half] = ["p", "q"].map((name) =>
      compiled.condition({ columns: pick(kept.filter(({ site }) => site === name)) }),
    );
    expectClose(posterior.logLikelihood, 2 * whole.logLikelihood + half.logLikelihood);
    const { answers, covariance } = posterior.joint(terms.map((term) => term.replace("(", "(*,")));
    terms.forEach((term, i) => {
      [whole, half, whole].forEach((single, k) => {
        expect(answers[3 * i + k].variable).toBe(term.replace("(", `(${"pqr"[k]},`));
        expectClose(answers[3 * i + k].mean, single.marginal(term).mean, 1e-8);
        expectClose(answers[3 * i + k].variance, single.marginal(term).variance, 1e-8);
      });
      expect(covariance?.[3 * i][3 * i + 1]).toBe(0);
    });
  });
});

test("sample paths have the joint's moments", async () => {
  const count = 4000;
  await forSeeds(8, (random) => {
    const { compiled, table, terms, reference } = scenario(random, 8, {});
    const { means, covariance } = reference();
    const { columns } = compiled.condition(table).sample(terms, { count, seed: 3 });
    const centred = (columns as Float64Array[]).map((column, i) => column.map((x) => x - means[i]));
    centred.forEach((a, i) => {
      const deviation = Math.sqrt(Math.abs(covariance[i][i])) + 1e-9;
      expectClose(a.reduce((sum, x) => sum + x) / count, 0, 5 / Math.sqrt(count), deviation);
      centred.forEach((b, j) => {
        const scale = deviation * (Math.sqrt(Math.abs(covariance[j][j])) + 1e-9);
        expectClose(a.reduce((sum, x, k) => sum + x * b[k], 0) / count, covariance[i][j], 7 / Math.sqrt(count), scale);
      });
    });
  });
});
