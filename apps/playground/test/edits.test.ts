import { expect, test } from "vitest";
import { countIn, valueIn, withCount, withValue } from "../src/page/edits";

test.each([
  ["domains: { Drug: 2, Person: # }"],
  ["# domains: { Person: 5 }\ndomains:\n  OldPerson: 7\n  Person: # # was Person: 3"],
  ['{ "domains": {"Person":#} }'],
  ["domains: { P: { groups: { Person: #, rest: 3 } } }"],
])("a count is found and replaced in %j", (template) => {
  const model = (count) => template.replace(/(Person"?: ?)#/, `$1${count}`);
  expect(countIn(model("1e3"), "Person")).toBe(1000);
  expect(withCount(model("1e3"), "Person", 1e9)).toBe(model("1000000000"));
});

test("a listed domain has no count", () => {
  expect(countIn("domains: { P.x: [a, b], Pyx: 3 }", "P.x")).toBeUndefined();
});

test("setting a selector leaves the other lines as they are", () => {
  const lines = "Sick(ann)=true\nIsolated( * ) = false\nIsolated(bob)=true";
  expect(valueIn(lines, "Isolated(*)")).toBe("false");
  expect(valueIn(lines, "Ban")).toBe("");
  expect(withValue(lines, "Isolated(*)", "true")).toBe("Sick(ann)=true\nIsolated(bob)=true\nIsolated(*)=true");
  expect(withValue(lines, "Isolated(*)", "")).toBe("Sick(ann)=true\nIsolated(bob)=true");
});
