import { expect, test } from "vitest";
import { EvidenceError, gaussianNetwork, ImpossibleEvidenceError, ModelError, QueryError } from "../src";
import { CompiledNetwork } from "../src/network";
import { expectClose, model, ROUTES } from "./support";

const one = { variance: 1 };

test.each([
  [{ A: { ...one, parents: { B: 1 } }, B: { ...one, parents: { A: 1 } } }, /cycle: A -> B -> A/],
  [{ Dose: one, B: { ...one, parents: { Dosage: 1 } } }, /variables\.B\.parents\.Dosage: unknown parent.*"Dose"/],
  [{ A: { variance: -1 } }, /variables\.A\.variance: must be 0 or more/],
  [{ A: { varience: 1 } }, /did you mean "variance"/],
  [{ A: { ...one, mean: 0, intercept: 0 } }, /both a mean and an intercept/],
  [{ "A(P,P)": one }, /domain P twice/],
  [{ "A(Q)": one }, /unknown domain "Q"/],
  [{ "A(Row)": one, B: { ...one, parents: { A: { average: 1 } } } }, /can't sum or average over Row/],
  [{ A: one, B: { ...one, parents: { A: { times: "A" } } } }, /unknown input "A"/],
  [{ A: one, B: { ...one, parents: { A: { times: "x" } } } }, /x\(P\) varies over P/],
  [{ "A(P)": { fixed: { cem: 1 } }, "B(P,Row)": { fixed: { ann: 1 } } }, /names a member for P,Row/],
  [{}, /at least one variable/],
])("a malformed model is refused with its place: %$", (variables, message) => {
  const compile = () =>
    gaussianNetwork(model({ domains: { P: 3, Row: "rows" }, inputs: ["x(P)"], variables: variables as never }));
  expect(compile).toThrow(ModelError);
  expect(compile).toThrow(message);
});

test.each([
  [{ d: { "B(ann)": 1 } }, /unknown variable "B"/],
  [{ d: { "A(*)": 1 } }, /name each member/],
  [{ d: { A: 1 } }, /takes 1 arguments/],
  [{ A: { "A(ann)": 1 } }, /already the name/],
])("a malformed derived term is refused: %$", (derived, message) => {
  expect(() =>
    gaussianNetwork(model({ domains: { P: 3 }, variables: { "A(P)": one }, derived: derived as never })),
  ).toThrow(message);
});

test("misspelt or conflicting evidence, queries and options are refused", () => {
  const network = gaussianNetwork(
    model({ domains: { P: ["john", "mary"] }, variables: { "Height(P)": one, c: { fixed: { "*": 1 } } } }),
  );
  expect(() => network.condition({ "Hieght(john)": 1 })).toThrow(/did you mean "Height"/);
  expect(() => network.condition({ "Height(marie)": 1 })).toThrow(EvidenceError);
  expect(() => network.condition({ columns: { P: ["john", "john"], Height: [1, 2] } })).toThrow(/row 2.*row 1/);
  expect(() => network.condition({ c: 2 })).toThrow(/c is fixed/);
  expect(() => network.condition().marginal("Height(marie)")).toThrow(QueryError);
  expect(() => network.condition({}, { epsilon: 0.1 })).toThrow(/epsilon/);
  expect(() => gaussianNetwork(model({ variables: { A: { variance: { fit: 1 } } } })).condition()).toThrow(
    /fit the model first/,
  );
});

const PARTS = model({
  domains: { Part: ["bolt", "nut", "washer"] },
  variables: {
    "Mass(Part)": one,
    "Copy(Part)": { intercept: 0, variance: 0, parents: { Mass: 1 } },
    "Twin(Part)": { intercept: 0, variance: 0, parents: { Mass: 1 } },
    Total: { intercept: 0, variance: 0, parents: { Mass: 1 } },
  },
});
const each = (name: string, values: number[]) => ({ columns: { Part: ["bolt", "nut", "washer"], [name]: values } });

test.each(ROUTES)(
  "evidence that others determine is skipped if it agrees, and refused if not, on route %$",
  (route) => {
    const network = new CompiledNetwork(PARTS, route);
    for (const name of ["Mass", "Copy"]) {
      const parts = each(name, [0.1, 0.2, 0.3]);
      expectClose(network.condition([parts, { Total: 0.6 }]).marginal("Twin(nut)").mean, 0.2);
      expect(() => network.condition([parts, { Total: 0.601 }])).toThrow(/Total = 0.601 contradicts/);
      // These two have the same sum, and differ in their contrasts alone.
      expect(() => network.condition([parts, each("Twin", [0.1, 0.3, 0.2])])).toThrow(ImpossibleEvidenceError);
    }
  },
);
