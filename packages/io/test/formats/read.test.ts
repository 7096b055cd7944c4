import { ModelError, TooCostlyError } from "@liftpgm/core";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readFormat } from "../../src/formats";
import { SAMPLES } from "./samples";

const modelOf = (format, text) => readFormat(format, text, `m.${format}`).model;
const edited = (format, from, to) => {
  expect(SAMPLES[format]).toContain(from);
  return modelOf(format, SAMPLES[format].replace(from, to));
};

function testRefusals(format, cases) {
  test.each(cases)("%j as %j is refused", (from, to, message) => {
    expect(() => edited(format, from, to)).toThrow(ModelError);
    expect(() => edited(format, from, to)).toThrow(`m.${format}, ${message}`);
  });
}

describe("BIF", () => {
  test("rows go by their labels, with default for the rest, and rounded rows stay as printed", () => {
    expect(modelOf("bif", SAMPLES.bif)).toEqual({
      kind: "parfactor-model",
      version: 1,
      variables: { rain: ["yes", "no"], age: ["<5", "5-7.5", ">=7.5"], wet: ["TRUE", "Dry/Damp"] },
      factors: [
        { over: "rain", child: "rain", table: [0.2, 0.8] },
        { over: "rain, age", child: "age", rounded: true, table: [0.3333333, 0.3333333, 0.3333333, 0.5, 0.25, 0.25] },
        { over: "rain, age, wet", child: "wet", table: [0.5, 0.5, 0.5, 0.5, 0.7, 0.3, 0.1, 0.9, 0.5, 0.5, 0.5, 0.5] },
      ],
    });
  });

  test("a whole table has the child slowest, also with the quotes and spaces of JavaBayes", () => {
    const { factors } = modelOf(
      "bif",
      `variable "a b" { type discrete[2] { "1" "0" }; } variable "c" { type discrete[3] { x y z }; }
       probability ( "c" "a b" ) { table 0.1 0.2 0.3 0.1 0.6 0.7 ; } probability ( "a b" ) { table 1 0 ; }`,
    );
    expect(factors[0]).toEqual({ over: "a b, c", child: "c", table: [0.1, 0.3, 0.6, 0.2, 0.1, 0.7] });
  });

  test("values that look like numbers are labels, and any name is allowed", () => {
    const { variables, factors } = modelOf(
      "bif",
      `variable __proto__ { type discrete [2] { 1, 0 }; } variable b { type discrete [2] { 007, 7 }; }
       probability (__proto__) { table 1, 0; } probability (b | __proto__) { (0) 0.1, 0.9; (1) 0.2, 0.8; }`,
    );
    expect(Object.entries(variables)).toEqual([
      ["__proto__", ["1", "0"]],
      ["b", ["007", "7"]],
    ]);
    expect(factors[1].table).toEqual([0.2, 0.8, 0.1, 0.9]);
  });

  testRefusals("bif", [
    ["0.1, 0.9;", "0.1, 0.9", 'line 14, column 3: expected a number or ";", but found "("'],
    ["(no, <5)", "(no, <6)", 'line 13, column 3: unknown value of age "<6"; did you mean "<5"?'],
    ["(no, <5)", "(no)", "line 13, column 3: this row names 1 values for 2 parents"],
    ["(no, <5)", "(yes, >=7.5)", "line 14, column 3: the row (yes, >=7.5) of wet is given twice"],
    ["default 0.5, 0.5;", "", "line 11, column 15: the row (yes, <5) of wet is missing"],
    ["0.1, 0.9", "0.1, 0.8, 0.1", "line 13, column 3: expected 2 numbers, but found 3"],
    ["0.1, 0.9", "0.1, 0.09", "line 13, column 3: the row (no, <5) of wet adds up to 0.19, not 1"],
    ["0.1, 0.9", "-0.1, 1.1", "line 13, column 3: a table's numbers must be finite and 0 or more"],
    ["[ 3 ]", "[ 4 ]", "line 4, column 10: age declares 4 values, but lists 3"],
    ["age | rain", "age | rian", 'line 7, column 21: unknown variable "rian"; did you mean "rain"?'],
    ["( rain ) { table 2e-1 0.8; }", "( rain | wet ) { default 1 0; }", "line 6, column 15: the parents form a cycle"],
    ["probability ( rain ) { table 2e-1 0.8; }", "", "line 3, column 10: rain has no probability block"],
    ["order */", "order", "line 8, column 25: this comment is never closed"],
  ]);
});

describe("UAI", () => {
  test("scopes keep their order", () => {
    const { variables, factors } = modelOf("uai", SAMPLES.uai);
    expect(variables).toEqual({ 0: [0, 1], 1: [0, 1, 2], 2: [0, 1] });
    expect(factors).toEqual([
      { over: "1, 0", table: [1, 2, 3, 4, 5, 6] },
      { over: "0, 2", table: [0.5, 0, 1, 2] },
    ]);
  });

  test("in BAYES the last variable is the child, and a constant factor is left out", () => {
    expect(modelOf("uai", "BAYES 2 2 2 2  0  2 1 0  1 5  4 0.1 0.9 1 0").factors).toEqual([
      { over: "1, 0", child: "0", table: [0.1, 0.9, 1, 0] },
    ]);
  });

  testRefusals("uai", [
    ["MARKOV", "MARKOW", 'line 1, column 1: expected "MARKOV" or "BAYES", but found "MARKOW"'],
    ["2 0 2\n", "2 0 3\n", "line 6, column 5: expected a variable's index (0 to 2), but found 3"],
    ["2 0 2\n", "2 0 0\n", "line 6, column 1: a variable stands twice"],
    ["\n6\n", "\n5\n", "line 8, column 1: expected the size of the next table (6), but found 5"],
    ["0 1 2\n", "0 1\n", "line 10, column 1: expected 4 numbers, but found 3"],
    ["0 1 2\n", "0 1 2 3\n", "line 11, column 11: the file goes on after its last table"],
  ]);
});

describe("MLN", () => {
  const factorsOf = (line) => modelOf("mln", `a\nb\nc\nd\np(t)\n${line}`).factors;

  test("each formula is one factor, with members and comparisons as constraints", () => {
    const [w, v] = [Math.exp(1.5), Math.exp(-0.2)];
    const { domains, variables, factors } = modelOf("mln", SAMPLES.mln);
    expect(domains).toEqual({ person: ["Ann", "Bo B"], day: ["1", "2"] });
    expect(Object.keys(variables)).toEqual(["smokes(person)", "friends(person,person)", "rains(day)", "crisis"]);
    expect(factors).toEqual([
      { over: "friends(X,Y), smokes(X), smokes(Y)", table: [w, w, w, w, w, w, 1, w] },
      { over: "crisis, rains(X), smokes(Y)", where: 'Y = "Ann"', table: [v, v, v, 1, v, 1, v, v] },
      { over: "friends(X,Y)", where: "X != Y", table: [1, 1] },
      { over: "friends(X,Y)", where: "X = Y", table: [1, 0] },
    ]);
  });

  test("tables match a direct evaluation, written with as few parentheses as precedence allows", async () => {
    const operators = [
      ["<=>", (p, q) => p === q],
      ["=>", (p, q) => !p || q],
      ["v", (p, q) => p || q],
      ["^", (p, q) => p && q],
    ];
    const inside = (part, least) => (part.level >= least ? part.text : `(${part.text})`);
    const { formula } = fc.letrec((tie) => ({
      formula: fc.oneof(
        { maxDepth: 4, depthSize: "max" },
        fc.constantFrom(..."abcd").map((name) => ({ text: name, level: 4, holds: (world) => world[name] })),
        tie("formula").map((part) => ({ text: `!${inside(part, 4)}`, level: 4, holds: (world) => !part.holds(world) })),
        fc.tuple(fc.nat(3), tie("formula"), tie("formula")).map(([level, left, right]) => ({
          text: [left, right].map((part) => inside(part, level === 1 ? 2 : level)).join(` ${operators[level][0]} `),
          level,
          holds: (world) => operators[level][1](left.holds(world), right.holds(world)),
        })),
      ),
    }));
    await fc.assert(
      fc.property(formula, ({ text, holds }) => {
        const [{ over, table }] = factorsOf(`${text}.`);
        const names = over.split(", ").reverse();
        const worldAt = (index) => Object.fromEntries(names.map((name, bit) => [name, Boolean((index >> bit) & 1)]));
        expect(table).toEqual(Array.from({ length: 2 ** names.length }, (_, i) => Number(holds(worldAt(i)))));
      }),
      { numRuns: 500 },
    );
  });

  test("a weight past the range of exp is shared among copies", () => {
    const logs = factorsOf("-2000 a").map(({ table }) => Math.log(table[1] / table[0]));
    expect(logs.reduce((a, b) => a + b)).toBeCloseTo(-2000, 9);
  });

  test("an undeclared domain is observed, a huge one counted, and one named as a predicate renamed", () => {
    const { domains } = modelOf("mln", "n = {1,...,1000000000}\nclass(page, class, n)\n1 class(p, c, 999999999)");
    expect(domains).toEqual({ page: "observed", class_domain: "observed", n: 1e9 });
  });

  test("names that start like keywords are names", () => {
    expect(modelOf("mln", "existent\nvip(t)\n1 existent v vip(v)").factors[0].over).toBe("existent, vip(X)");
  });

  testRefusals("mln", [
    ["1.5 friends", "1.5 EXIST y friends", 'line 8, column 5: the quantifier "EXIST" is not supported'],
    ["1.5 friends", "1.5 forall v friends", 'line 8, column 5: the quantifier "forall" is not supported'],
    ["1.5 friends", "friends", "line 8, column 1: this line declares nothing new"],
    ["^ smokes(x)", "=> smokes(x)", "line 8, column 5: a => b => c can be read in two ways"],
    ["smokes(y)", "smoke(y)", 'line 8, column 33: unknown predicate "smoke"; did you mean "smokes"?'],
    ["smokes(y)", "smokes(y,x)", "line 8, column 33: the arguments here don't match the declaration smokes(person)"],
    ["smokes(y)", "rains(y)", "line 8, column 39: y ranges over person, but day is needed here"],
    ["smokes(Ann)", "smokes(Anne)", 'line 9, column 39: unknown member of person "Anne"; did you mean "Ann"?'],
    ["x != y", "x != z", "line 10, column 22: z is not a logical variable of any atom here"],
    ["smokes(y)", "smokes(y).", "line 8, column 42: expected"],
    ["rains(day)", "rains(day!)", 'line 5, column 10: expected "," or ")", but found "!"'],
    ["{1,...,2}", "{1,...,2, 2}", "line 2, column 17: 2 is listed twice"],
    ["crisis <=>", `${"(".repeat(101)}crisis <=>`, "line 9, column 107: parentheses nest more than 100 deep"],
  ]);
});

describe("BLOG", () => {
  test("tables start at true, and obs is evidence", () => {
    expect(readFormat("blog", SAMPLES.blog, "m.blog")).toEqual({
      model: {
        kind: "parfactor-model",
        version: 1,
        domains: { P: ["boss", "e1", "e2"] },
        variables: { "Busy(P)": [false, true], "Asks(P,P)": [false, true], Deadline: [false, true] },
        factors: [
          { over: "Busy(X), Asks(X,Y)", where: 'X != Y, Y != "boss"', table: [4, 3, 2, 1] },
          { over: "Deadline, Busy(X)", where: 'X = "boss"', table: [8, 7, 6, 5] },
        ],
      },
      evidence: { source: "m.blog", values: { "Busy(e1)": false } },
    });
  });

  test("members may be guaranteed in several statements", () => {
    expect(edited("blog", "boss, e[2]", "boss; guaranteed P e[2]")).toEqual(modelOf("blog", SAMPLES.blog));
  });

  testRefusals("blog", [
    ["Busy(P)", "Busy(Q)", 'line 3, column 21: unknown type "Q"'],
    ["Boolean Busy", "Real Busy", 'line 3, column 8: expected "Boolean", but found "Real"'],
    ["3, 4", "3", "line 6, column 42: expected 4 numbers, but found 3"],
    ["P Y :", "P Y, P Z :", "line 6, column 23: Z stands in none of this factor's atoms"],
    ["Busy(e1)", "Busy(e3)", 'line 9, column 10: unknown member of P "e3"'],
    ["query Deadline", "obs Busy(e1) = true", "line 10, column 5: Busy(e1) is observed as both true and false"],
    ["false;", "false", 'line 10, column 1: expected ";", but found "query"'],
  ]);
});

describe.each(Object.entries(SAMPLES))("any %s file", (format, text) => {
  test.each([
    ["CRLF and a byte-order mark", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["CR", text.replaceAll("\n", "\r")],
    ["blank lines and spaces", `\n${text.replaceAll("\n", " \t\n\n  ")}`],
    ["no last line end", text.trimEnd()],
  ])("reads the same with %s", (_, saved) => {
    expect(readFormat(format, saved)).toEqual(readFormat(format, text));
  });

  test("is refused when empty", () => {
    expect(() => readFormat(format, "")).toThrow(/^line 1, column 1: /);
  });
});

test.each([
  ["bif", "wet"],
  ["mln", "crisis"],
  ["blog", "Deadline"],
])("a name in %s may be in any script, and its accents are composed", (format, name) => {
  const { variables } = modelOf(format, SAMPLES[format].replaceAll(name, "Cafe\u0301_雨"));
  expect(Object.keys(variables)).toContain("Caf\u00e9_雨");
});

test("a file past the limit on its length is refused unread", () => {
  expect(() => readFormat("mln", "?".repeat(5_000_001), "m.mln")).toThrow(/^m.mln: .*limit of 5,000,000 characters/);
});

test("a BIF property of any length is skipped, up to a semicolon outside quotes", () => {
  const bif = (property: string) => `variable a { ${property} type discrete [1] { b }; } probability (a) { table 1; }`;
  const long = `PROPERTY note = ${'"x;y" '.repeat(1e6)} 12" ;\n`;
  expect(readFormat("bif", bif(long))).toEqual(readFormat("bif", bif("")));
  expect(() => readFormat("bif", "network x { property y }")).toThrow("column 13: this property has no semicolon");
});

test("a short file that stands for a huge table is refused", () => {
  const names = Array.from({ length: 40 }, (_, i) => `x${i}`);
  const variables = names.map((name) => `variable ${name} { type discrete [2] { a, b }; }`).join("\n");
  expect(() => readFormat("bif", `${variables} probability (${names}) { default 1, 0; }`)).toThrow(TooCostlyError);
  expect(() => readFormat("mln", `${names.join("\n")}\n1 ${names.join(" v ")}`)).toThrow(TooCostlyError);
  expect(() => readFormat("uai", "MARKOV 1 4000000000 0")).toThrow(TooCostlyError);
});

test.each([
  ["uai", "MARKOV 200001 not read", "column 8: up to here the file has 200,001 variables"],
  ["uai", "MARKOV 2 2 999999 not read", "1,000,001 values"],
  ["uai", "MARKOV 1 2 200001 not read", "200,001 factors"],
  ["uai", "MARKOV 2 4000 4000 1 2 0 1 not read", "16,000,000 table entries"],
  ["uai", `MARKOV 11 ${"1 ".repeat(11)} 200000 ${"11 0 1 2 3 4 5 6 7 8 9 10 ".repeat(19e4)}`, "2,000,009 variables in"],
  ["bif", `probability (a) { ${"table 1;".repeat(500_001)} not read`, "500,001 rows"],
  ["bif", `${"variable a { type discrete [1] { b }; }".repeat(200_001)} not read`, "200,001 variables"],
  ["blog", `${"factor MultiArrayPotential[[1, 2]](a);".repeat(200_001)} not read`, "200,001 factors"],
  ["mln", `1 undeclared\n${"100000 a\n".repeat(1400)}`, "line 1400, column 1: up to here the file has 200,058 factors"],
  ["blog", `guaranteed P ${"a,".repeat(1e6)}`, "1,000,001 names"],
])("a file past a limit is refused at that place (%#)", (format, text, message) => {
  expect(() => readFormat(format, text)).toThrow(message);
});
