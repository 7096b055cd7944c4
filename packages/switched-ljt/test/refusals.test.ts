import { smokers } from "@liftpgm/reference/discrete-models";
import { describe, expect, test } from "vitest";
import { EvidenceError, ImpossibleEvidenceError, ModelError, parfactorModel, QueryError, TooCostlyError } from "../src";
import { BOOLEAN, entries, modelOf } from "./helpers";

const withFactors = (...factors) =>
  modelOf({
    domains: { P: 5, Q: ["one", "two"] },
    variables: { A: BOOLEAN, B: BOOLEAN, "U(P)": BOOLEAN, "W(Q)": BOOLEAN, "R(P,P)": BOOLEAN },
    selectors: { S: { values: BOOLEAN, prior: [0.5, 0.5] }, T: { values: BOOLEAN }, "I(P)": { values: BOOLEAN } },
    factors,
  });
const SET = { T: true, "I(*)": true };

function expectRefusal(work, Kind, message) {
  expect(work).toThrow(Kind);
  expect(work).toThrow(message);
}

describe("a faulty model", () => {
  test.each([
    [{ over: "A, U(X)", table: [1, 2, 3] }, "factors[0].table: A, U(X) needs 4 entries (2 × 2), but the table has 3"],
    [{ over: "A", table: [1, -1] }, "factors[0].table[1]: must be 0 or more"],
    [{ over: "" }, "factors[0].over: must name at least one variable"],
    [{ over: "u(X)" }, 'unknown variable "u"; did you mean "U"?'],
    [{ over: "U" }, "the variable is U(P)"],
    [{ over: "U(*)" }, "needs a logical variable"],
    [{ over: "S" }, 'S is a selector, which belongs in "when"'],
    [{ over: "U(X), W(X)" }, "X stands for members of both P and Q"],
    [{ over: "W(one)" }, 'add "where: X = one"'],
    [{ over: "U(X)", where: "X != Y" }, "Y is no logical variable"],
    [{ over: "R(X,Y)", where: "X != Y and X != ann" }, "by commas"],
    [{ over: "U(X)", where: "X < 3" }, "is no constraint"],
    [{ over: "U(X)", where: "X in []" }, "names no members"],
    [{ over: "U(X)", where: "X in rest" }, "P has no groups"],
    [{ over: "W(M)", where: "M = tow" }, 'factors[0].where: unknown member of Q "tow"'],
    [{ over: "U(X)", where: "X in [a, b, c, d, e, f]" }, "P has 5 members"],
    [{ over: "A", when: "B = true" }, "B is a variable"],
    [{ over: "A", when: "S" }, "is no condition"],
    [{ over: "A", when: "S = ture" }, 'did you mean "true"?'],
    [{ over: "A", when: "I(ann) = true" }, '"ann" is no logical variable'],
    [{ over: "A", rounded: true }, 'factors[0].rounded: only a table with a "child"'],
    [{ over: "A", child: "B" }, 'factors[0].child: B must stand once in "over"'],
    [{ over: "U(X), A", child: "U(X)", table: [0.9, 0.71, 0.1, 0.3] }, "U given A = true sum to 1.01, not 1"],
  ])("%j", (factor, message) => {
    const size = factor.over.includes(", ") ? 4 : 2;
    expectRefusal(
      () => parfactorModel(withFactors({ table: new Array(size).fill(0.5), ...factor })),
      ModelError,
      message,
    );
  });

  test.each([
    [{ S: { values: BOOLEAN, prior: [0.5, 0.6] } }, "selectors.S.prior: the prior of S sums to 1.1, not 1"],
    [{ S: { values: BOOLEAN, prior: [1] } }, "has 1 entries for 2 values"],
    [{ "I(P)": { values: BOOLEAN, prior: [0.5, 0.5] } }, "only a selector without arguments"],
    [{ A: { values: BOOLEAN } }, "A is declared twice"],
  ])("%j", (selectors, message) => {
    expectRefusal(() => parfactorModel({ ...withFactors(), selectors }), ModelError, message);
  });
});

describe("evidence and queries", () => {
  const compiled = parfactorModel(
    withFactors({ over: "A, U(X)", table: [1, 0, 1, 1] }, { over: "B", child: "B", table: [0.5, 0.5] }),
  );

  test("an unset selector is named", () => {
    expectRefusal(() => compiled.condition({ "I(*)": true }).marginal("A"), EvidenceError, "the selector T is not set");
    expectRefusal(() => compiled.condition({ T: true, "I(ann)": true }).marginal("A"), EvidenceError, "I(*)=false");
  });

  test("impossible evidence is an error for every question, however far from it", () => {
    for (const selector of [{}, { S: true }]) {
      const posterior = compiled.condition({ ...SET, ...selector, A: false, "U(ann)": true });
      for (const ask of [
        () => posterior.logLikelihood,
        () => posterior.mostProbable(),
        () => posterior.joint(["B"]),
        () => posterior.sample(["B"], { count: 1 }),
        ...["A", "B", "W(one)", "R(a,b)", "count(W=true)"].map((term) => () => posterior.marginal(term)),
      ]) {
        expectRefusal(ask, ImpossibleEvidenceError, /A, U has probability 0 under S = .*factors\[0\] \(A, U\(X\)\)/);
      }
    }
  });

  test("evidence may rule out a configuration, but the model may not", () => {
    const ruledOut = parfactorModel(withFactors({ over: "A", when: "S = true", table: [0, 1] }));
    expect(ruledOut.condition({ ...SET, A: false }).marginal("S").probabilities).toEqual({ false: 1, true: 0 });
    const empty = parfactorModel(withFactors({ over: "A", when: "S = true", table: [0, 0] }));
    expectRefusal(() => empty.condition(SET).marginal("B"), ModelError, "every world has weight 0 under S = true");
  });

  test("misspelt evidence is refused", () => {
    expectRefusal(() => compiled.condition({ "W(onr)": true }), EvidenceError, 'did you mean "one"?');
    expectRefusal(() => compiled.condition({ A: "flase" }), EvidenceError, 'did you mean "false"?');
  });

  test.each([
    [(posterior) => posterior.marginal("U(*)"), "stands for several terms"],
    [(posterior) => posterior.marginal("count(U)"), "as in count(U=true)"],
    [(posterior) => posterior.marginal("count(U=yes)"), "unknown value of U"],
    [(posterior) => posterior.marginal("count(R=true)"), "a variable with one argument"],
    [(posterior) => posterior.joint(["A", "count(U=true)"]), "can't be part of a joint query"],
    [() => compiled.condition(SET, { do: { A: true } }), "no factor has it as its child"],
    [() => compiled.condition(SET, { do: { S: true } }), "it is a selector"],
    [() => compiled.condition(SET, { epsilon: 0.1 }), "takes no epsilon"],
    [() => compiled.condition(SET, { maxCost: 0 }).logLikelihood, "maxCost must be above 0"],
  ])("query %#", (ask, message) => {
    expectRefusal(() => ask(compiled.condition(SET)), QueryError, message);
  });
});

describe("a job that is too costly", () => {
  const transitive = (size) =>
    parfactorModel(
      modelOf({
        domains: { Person: size },
        variables: { "F(Person,Person)": BOOLEAN },
        factors: [{ over: "F(X,Y), F(Y,Z), F(X,Z)", table: [1, 1, 1, 1, 1, 1, 0.6, 1.1] }],
      }),
    );

  test.each([10, 60, 1e9])("transitivity among %d names the factor and the domain", (size) => {
    expectRefusal(
      () => transitive(size).condition().marginal("F(a,b)"),
      TooCostlyError,
      /factors\[0\] \(F\(X,Y\).* over Person/,
    );
    expect(transitive(size).explain().method).toBe("refused");
  });

  test("too many histograms, and too many members in an open relation", () => {
    expectRefusal(
      () => parfactorModel(smokers(1e9)).condition().marginal("Smokes(a)"),
      TooCostlyError,
      "counting 1,000,000,000 members",
    );
    const ring = entries(200, (i) => [`Friends(p${i},p${(i + 1) % 200})`, true]);
    expectRefusal(
      () => parfactorModel(smokers(1000)).condition(ring).logLikelihood,
      TooCostlyError,
      "that evidence sets apart",
    );
  });

  test.each([{ maxCost: 100 }, { maxTableSize: 100 }, { maxParfactors: 2 }])("the limit %j holds", (limits) => {
    const posterior = parfactorModel(smokers(1000)).condition({ "Cancer(ann)": true }, limits);
    expect(() => posterior.marginal("Smokes(ann)")).toThrow(TooCostlyError);
  });

  test("a joint distribution with too many rows", () => {
    const posterior = parfactorModel(smokers(100)).condition(entries(30, (i) => [`Cancer(p${i})`, true]));
    expectRefusal(() => posterior.joint(["Smokes(*)"]), TooCostlyError, "2,147,483,648 rows");
  });
});
