import { logSumExp, seededRandom } from "@liftpgm/core";
import { groundModel, settingOf } from "@liftpgm/reference/discrete-ground";
import { smokers } from "@liftpgm/reference/discrete-models";
import { expect, test } from "vitest";
import { parfactorModel, planElimination } from "../src";
import { BOOLEAN, chance, entries, modelOf, section } from "./helpers";

/** Marginals and log-likelihood of the ground model, for sizes past enumeration. */
function solveGround(model, evidence) {
  const { terms, factors } = groundModel(model, evidence);
  const names = [...terms.keys()];
  const scopes = [
    ...factors.map((factor) => factor.terms.map((term) => names.indexOf(term))),
    ...names.map((_, t) => [t]),
  ];
  const plan = planElimination(
    [...terms.values()].map(({ length }) => length),
    scopes,
  );
  const under = (settings) => {
    const masks = [...terms].map(([term, values]) =>
      values.map((value) => +((settingOf(settings, term) ?? value) === value)),
    );
    return plan.marginals([...factors.map(({ table }) => table), ...masks].map((table) => table.map(Math.log)));
  };
  const { logTotal, marginals } = under(evidence);
  return { names, marginals, logLikelihood: logTotal - under({}).logTotal };
}

test("pooled cells and merged types give the ground model's answers", () => {
  const random = seededRandom(2);
  const below = (n) => Math.floor(random.uniform() * n);
  const table = (size) => Array.from({ length: size }, () => 0.5 + random.uniform());
  let pooled = 0;
  for (let trial = 0; trial < 40; trial++) {
    const [a, b, c, d] = table(4);
    const ties = [
      { over: "U(X), R(X,Y), U(Y)", where: "X != Y", table: table(8) },
      { over: "U(X), R(X,Y), R(Y,X), U(Y)", table: table(16) },
      { over: "A, U(X), U(Y)", where: "X != m1", table: table(8) },
      // The last two values of V are alike here.
      { over: "V(X), U(Y)", where: "X != Y", table: [a, b, c, d, c, d] },
      { over: "U(X), W(M)", table: table(4) },
    ];
    const model = modelOf({
      domains: { P: 4 + below(2), Q: 3 },
      variables: {
        A: BOOLEAN,
        "U(P)": BOOLEAN,
        "C(P)": BOOLEAN,
        "V(P)": [0, 1, 2],
        "W(Q)": BOOLEAN,
        "R(P,P)": BOOLEAN,
      },
      factors: [
        { over: "A, U(X), C(X)", table: table(8) },
        { over: "V(X), C(X)", table: table(6) },
        ties[trial % 5],
        ties[below(5)],
      ],
    });
    const evidence = entries(below(5), () => [
      [`C(m${1 + below(4)})`, `C(m${1 + below(4)})`, "U(m2)", "W(m1)", "R(m1,m1)"][below(5)],
      below(2) > 0,
    ]);
    const posterior = parfactorModel(model).condition(evidence);
    const { names, marginals, logLikelihood } = solveGround(model, evidence);
    const found = names.flatMap((term) => Object.values(posterior.marginal(term).probabilities));
    expect(found).toEqual(marginals.flatMap((own) => [...own].map((p) => expect.closeTo(p, 10))));
    expect(posterior.logLikelihood).toBeCloseTo(logLikelihood, 10);
    if (section(posterior.plan, "Elimination").join().includes("cells at once")) pooled++;
  }
  expect(pooled).toBeGreaterThan(5);
});

test("1,000 smokers with four patterns of evidence share one histogram", () => {
  const [people, each] = [1000, 75];
  const model = smokers(people);
  const evidence = entries(4 * each, (i) => [`${i % 2 ? "Smokes" : "Cancer"}(p${i})`, i % 4 < 2]);
  const posterior = parfactorModel(model).condition(evidence);

  // Sums over the smokers among those with cancer, those without, and the unobserved.
  const p = model.factors[2].table[1];
  const logFactorials = [0];
  for (let k = 1; k <= people; k++) logFactorials.push(logFactorials[k - 1] + Math.log(k));
  const binomial = (n, k, no, yes) =>
    logFactorials[n] - logFactorials[k] - logFactorials[n - k] + (n - k) * Math.log(no) + k * Math.log(yes);
  const [all, smoking] = [[], []];
  for (let k = 0; k <= 2 * each; k++) {
    const splits = Array.from({ length: each + 1 }, (_, i) =>
      k - i < 0 || k - i > each
        ? -Infinity
        : binomial(each, i, 1.4 * 0.05, 0.3) + binomial(each, k - i, 1.4 * 0.95, 0.7),
    );
    const weight = logSumExp(splits);
    for (let rest = 0; rest <= 700; rest++) {
      const total = each + k + rest;
      all.push(weight + binomial(700, rest, 1.4, 1) + total * (people - total) * Math.log((1 + p / 2) / (1 + p)));
      smoking.push(all.at(-1) + Math.log(rest / 700));
    }
  }
  const expected = Math.exp(logSumExp(smoking) - logSumExp(all));
  expect(chance(posterior, "Smokes(ann)")).toBeCloseTo(expected, 10);
  expect(section(posterior.plan, "Elimination")).toContain(
    "counts 850 members of Person by 2 types: 851 histograms, for 3 cells at once",
  );
  expect(posterior.plan.grounded).toEqual([]);
});

test("draws of many members who are all tied together have the right mean and variance", () => {
  const posterior = parfactorModel(smokers(40, 6)).condition(entries(40, (i) => [`Cancer(p${i})`, i % 5 === 0]));
  const { columns } = posterior.sample(["Smokes(*)"], { count: 4000 });
  const totals = columns[0].map((_, i) => columns.filter((column) => column[i] === "true").length);
  const { mean, variance } = posterior.marginal("count(Smokes=true)");
  const average = (numbers) => numbers.reduce((a, b) => a + b) / numbers.length;
  expect(Math.abs(average(totals) - mean)).toBeLessThan(4 * Math.sqrt(variance / 4000));
  expect(average(totals.map((total) => (total - mean) ** 2)) / variance).toBeCloseTo(1, 0.7);
});

test("the smaller of two tied domains is counted, which frees the larger", () => {
  const model = modelOf({
    domains: { Person: 1e9, Workshop: 15 },
    variables: { "Hot(Workshop)": BOOLEAN, "Attends(Person)": BOOLEAN },
    factors: [{ over: "Hot(W), Attends(P)", table: [1, 1, 0.9, 1.1] }],
  });
  const plan = parfactorModel(model).explain({}, ["Attends(ann)"]);
  expect(section(plan, "Elimination")[0]).toBe("counts 15 members of Workshop by 2 types: 16 histograms");
});

test("a few members with many tied variables are grounded, as that is cheaper than counting", () => {
  const model = modelOf({
    domains: { P: 3 },
    variables: entries(12, (i) => [`U${i}(P)`, BOOLEAN]),
    factors: Array.from({ length: 11 }, (_, i) => ({ over: `U${i}(X), U${i + 1}(Y)`, table: [1.2, 1, 0.9, 1.3] })),
  });
  const posterior = parfactorModel(model).condition({ "U0(m1)": true });
  expect(posterior.logLikelihood).toBeCloseTo(solveGround(model, { "U0(m1)": true }).logLikelihood, 10);
  expect(posterior.plan.grounded).toEqual(["P"]);
});

test("a sparse relation with a default costs its exceptions, not all pairs", () => {
  const ring = (people) => ({
    model: modelOf({
      domains: { P: people },
      variables: { "U(P)": BOOLEAN, "R(P,P)": BOOLEAN },
      factors: [
        { over: "U(X)", table: [1.5, 1] },
        { over: "R(X,Y), U(X), U(Y)", where: "X != Y", table: [3, 3, 3, 3, 0.2, 0.2, 0.05, 0.2] },
      ],
    }),
    evidence: {
      "R(*,*)": false,
      "U(m1)": true,
      ...entries(people, (i) => [`R(m${i + 1},m${((i + 1) % people) + 1})`, true]),
    },
  });
  const small = ring(7);
  const { names, marginals, logLikelihood } = solveGround(small.model, small.evidence);
  const posterior = parfactorModel(small.model).condition(small.evidence);
  expect(chance(posterior, "U(m3)")).toBeCloseTo(marginals[names.indexOf("U(m3)")][1], 12);
  expect(posterior.logLikelihood).toBeCloseTo(logLikelihood, 10);
  const large = ring(1000);
  expect(parfactorModel(large.model).explain(large.evidence, ["U(*)"]).cost).toBeLessThan(200 * 1000);
});

test("the unobserved terms of a relation that is only a child tie nobody together", () => {
  const model = modelOf({
    domains: { P: 1000 },
    variables: { "U(P)": BOOLEAN, "R(P,P)": BOOLEAN },
    factors: [
      { over: "U(X), U(Y), R(X,Y)", child: "R(X,Y)", where: "X != Y", table: [0.1, 0.9, 0.9, 0.1, 0.9, 0.1, 0.1, 0.9] },
    ],
  });
  const posterior = parfactorModel(model).condition({
    "U(p0)": true,
    ...entries(40, (i) => [`R(p${i},p${i + 1})`, true]),
  });
  expect(chance(posterior, "U(p5)")).toBeCloseTo((1 + 0.8 ** 5) / 2, 12);
  expect(chance(posterior, "R(p3,p1)")).toBeCloseTo((1 + 0.8 ** 3) / 2, 12);
  expect(posterior.logLikelihood).toBeCloseTo(41 * Math.log(0.5), 9);
});
