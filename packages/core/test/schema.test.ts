import * as v from "valibot";
import { expect, test } from "vitest";
import {
  checkModel,
  dictionary,
  domainForms,
  fittable,
  freeParameters,
  modelHeader,
  nonNegative,
  real,
  topologicalOrder,
  withValues,
} from "../src";

const schema = v.strictObject({
  ...modelHeader("toy"),
  domains: v.optional(dictionary(v.union(Object.values(domainForms)))),
  variables: dictionary(
    v.strictObject({ variance: fittable(nonNegative), parents: v.optional(dictionary(fittable(real))) }),
  ),
});
const toy = (rest) => ({ kind: "toy", version: 1, variables: {}, ...rest });

test.each([
  [{ variables: { x: { varaince: 1 } } }, 'variables.x.varaince: unknown key "varaince"; did you mean "variance"?'],
  [{ variables: { x: {} } }, 'variables.x: the key "variance" is missing'],
  [{ variables: { x: { variance: -1 } } }, "variables.x.variance: must be 0 or more (found -1)"],
  [{ variables: { x: { variance: { fit: -1 } } } }, "variables.x.variance.fit: must be 0 or more"],
  [{ variables: { x: { variance: { fitt: 1 } } } }, 'did you mean "fit"?'],
  [{ variables: { x: { variance: "big" } } }, 'must be a number or a map (found "big")'],
  [{ variables: JSON.parse('{ "__proto__": { "variance": -1 } }') }, "variables.__proto__.variance: must be 0"],
  [{ domains: { P: 0 } }, "domains.P: must be 1 or more"],
  [{ domains: { P: { members: "observed", witin: "D" } } }, 'did you mean "within"?'],
  [{ version: 2 }, "version: must be 1"],
])("the fault in %j is named", (rest, message) => {
  expect(() => checkModel(schema, toy(rest))).toThrow(message);
});

test("free numbers are found and filled in, and a parent may be called fit", () => {
  const model = toy({ variables: { x: { variance: { fit: 2 }, parents: { fit: 3 } } } });
  const parameters = freeParameters(checkModel(schema, model));
  expect(parameters.map(({ name, start }) => [name, start])).toEqual([["variables.x.variance", 2]]);
  expect(withValues(model, parameters, [7]).variables.x).toEqual({ variance: 7, parents: { fit: 3 } });
  expect(model.variables.x.variance).toEqual({ fit: 2 });
});

test("parents come first, and a cycle is spelt out", () => {
  const order = (parents) =>
    topologicalOrder(
      ["a", "b", "c"],
      (i) => parents[i],
      (i) => [i],
    );
  expect(order([[2], [], [1]])).toEqual([1, 2, 0]);
  expect(() => order([[2], [0], [1]])).toThrow("a -> b -> c -> a");
});
