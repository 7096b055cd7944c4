import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findValue, formatTerm, parseTerm, QueryError } from "../src";

test("any member name survives writing and reading", async () => {
  const name = fc.string({ minLength: 1, unit: fc.constantFrom(...'a0 ,()"*') });
  await fc.assert(
    fc.property(fc.array(fc.option(name)), (args) => {
      expect(parseTerm(formatTerm({ name: "H", args }))).toEqual({ name: "H", args });
    }),
  );
});

test("spaces around the parts go, and those inside a name stay", () => {
  expect(formatTerm(parseTerm(" I ( Grand Rapids , * ) "))).toBe("I(Grand Rapids,*)");
});

test.each(["", "H(", "H()", "H(a,)", "H(a)b", "(a)"])("%j is no term", (text) => {
  expect(() => parseTerm(text)).toThrow(QueryError);
});

test("letter case counts only where it tells values apart", () => {
  expect([findValue(["false", "true"], "TRUE"), findValue(["Aa", "aA"], "aa"), findValue(["Aa", "aA"], "aA")]).toEqual([
    1, -1, 1,
  ]);
});
