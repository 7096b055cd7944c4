import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  defineDomains,
  EvidenceError,
  groupRows,
  Population,
  partition,
  QueryError,
  selectTerms,
  TupleIndex,
} from "../src";

function vocabulary(domains, signatures) {
  return {
    domains: defineDomains(domains),
    signatures: new Map(Object.entries(signatures).map(([name, own]) => [name, { name, domains: own }])),
  };
}
const subjects = (population, terms) =>
  selectTerms(population, terms).flatMap(({ count, subject }) => Array.from({ length: count }, (_, i) => subject(i)));
const people = vocabulary({ P: 5 }, { H: ["P"], Meets: ["P", "P"] });

test("rows are numbered and found as a map of their text would", async () => {
  const tuples = fc.array(fc.tuple(fc.nat(4), fc.nat(4)), { maxLength: 40 });
  await fc.assert(
    fc.property(tuples, fc.boolean(), (drawn, sort) => {
      const rows = sort ? drawn.toSorted() : drawn;
      const columns = [0, 1].map((c) => Int32Array.from(rows, (row) => row[c]));
      const texts = rows.map(String);
      const ids = texts.map((text) => [...new Set(texts)].indexOf(text));
      const index = new TupleIndex(columns, rows.length);
      expect([...index.ids]).toEqual(ids);
      expect([...groupRows(columns, [5, 5], rows.length).ids]).toEqual(ids);
      for (const row of [...rows, [2, 2]]) expect(index.find(row)).toBe(texts.indexOf(String(row)));
    }),
  );
});

describe("evidence", () => {
  test("an equal repeat counts once, and a different one names both lines", () => {
    const table = (last) => ({
      source: "a.csv",
      lines: [2, 3, 7],
      columns: { P: ["x", "y", "x"], H: [1, null, last] },
    });
    expect(Population.read(people, table(1)).observations.get("H").count).toBe(1);
    expect(() => Population.read(people, table(2))).toThrow("a.csv, line 7: H(x) is 2 here, but 1 in line 2");
  });

  test("a term's own value goes before a default, and fewer stars before more", () => {
    const meets = Population.read(people, { "Meets(*,*)": 1, "Meets(a,*)": 2, "Meets(a,b)": 3 }).observations.get(
      "Meets",
    );
    expect(
      [
        [0, 1],
        [0, 4],
        [1, 0],
      ].map((members) => meets.valueAt(members)),
    ).toEqual([3, 2, 1]);
    expect(() => Population.read(people, { "Meets(*,b)": 1, "Meets(a,*)": 2 })).toThrow("Meets(a,b)");
  });

  test("changes override and retract, and leave the rest and the original alone", () => {
    const before = Population.read(people, { "H(a)": 1, "H(b)": 2, "Meets(a,b)": 3 });
    const after = before.with({ "H(a)": null, "H(b)": 5, "H(c)": 6 });
    expect([0, 1, 2].map((member) => after.observations.get("H").valueAt([member]))).toEqual([NaN, 5, 6]);
    expect(after.observations.get("Meets")).toBe(before.observations.get("Meets"));
    expect([before.domain("P").named, before.observations.get("H").valueAt([0])]).toEqual([2, 1]);
  });

  test("a value without its member is refused", () => {
    expect(() => Population.read(people, { columns: { P: ["a", ""], H: [1, 2] } })).toThrow(/row 2.*no P/);
    expect(() => Population.read(people, { columns: { H: [1] } })).toThrow(EvidenceError);
  });

  test("rows are numbered within their group, on through later tables", () => {
    const model = vocabulary({ G: "observed", Row: "rows" }, { y: ["G", "Row"] });
    const population = Population.read(model, [
      { columns: { G: ["a", "b", "a"], y: [1, 2, null] } },
      { columns: { G: ["b", "a"], y: [3, 4] } },
    ]);
    expect(population.observations.get("y").valueAt([0, 2])).toBe(4);
    const names = subjects(population, ["y(*,*)"]).map(({ variable }) => variable);
    expect(names).toEqual(["y(a,1)", "y(b,1)", "y(a,2)", "y(b,2)", "y(a,3)"]);
  });

  test("a nested member has one owner", () => {
    const model = vocabulary({ Diet: "observed", Chick: { members: "observed", within: "Diet" } }, {});
    const read = (Chick) => Population.read(model, { columns: { Diet: ["oats", "maize", "oats"], Chick } });
    expect([...read(["a", "b", "c"]).ownersOf("Chick")]).toEqual([0, 1, 0]);
    expect(() => read(["a", "a", "c"]).ownersOf("Chick")).toThrow(/"a".*maize.*oats/);
  });
});

describe("queries", () => {
  test("a star gives the named members, then one answer for the others", () => {
    expect(subjects(Population.read(people, { "H(007)": 1 }), ["H(*)", "H(7)"])).toEqual([
      { variable: "H(007)" },
      { variable: "H(7)", withoutEvidence: ["7"] },
      { variable: "H(*)", members: 3 },
      { variable: "H(7)", withoutEvidence: ["7"] },
    ]);
    expect(subjects(Population.read(people), ["Meets(*,*)"])).toEqual([{ variable: "Meets(*,*)", members: 20 }]);
  });

  test("a name beyond the domain is refused", () => {
    expect(() =>
      selectTerms(
        Population.read(people),
        [..."abcdef"].map((name) => `H(${name})`),
      ),
    ).toThrow(QueryError);
    const observed = Population.read(vocabulary({ P: "observed" }, { H: ["P"] }), { "H(mary)": 1 });
    expect(() => selectTerms(observed, ["H(marie)"])).toThrow(/did you mean "mary".*row without values/);
  });
});

test("members without a key of their own share the cell of the unnamed", () => {
  const domain = Population.read(people, { "H(a)": 1, "H(b)": 1, "H(c)": 1 }).domain("P");
  const cells = partition(domain, [{ values: Int32Array.of(1, 0, 1), count: 2 }]);
  expect([[...cells.cellOf], [...cells.sizes]]).toEqual([
    [0, 1, 0, 1],
    [2, 3],
  ]);
});
