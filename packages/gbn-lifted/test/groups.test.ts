import { Population, type Random, seededRandom } from "@liftpgm/core";
import { SLOPE_TEMPLATE, slopeData } from "@liftpgm/reference/gaussian-data";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type GaussianNetworkModel, gaussianNetwork } from "../src";
import { summariseEvidence } from "../src/fit/evidence";
import { GroupedSample } from "../src/fit/groups/sample";
import { Profile } from "../src/fit/profile";
import { compile } from "../src/model/compile";
import { expectClose, model } from "./support";

function profileOf(template: GaussianNetworkModel, columns: object, reml: boolean, shareCells?: boolean) {
  const network = compile(template);
  const population = Population.read(network.vocabulary, { columns } as never);
  const { hidden, samples } = summariseEvidence(network, population, { maxCost: Infinity, denseBudget: 0, shareCells });
  return new Profile(network, hidden, samples, reml);
}

/** Random effects in ragged groups, with every form that a grouped table can have. */
function randomGroups({ uniform, normal }: Random) {
  const maybe = <T>(value: T) => (uniform() < 0.5 ? value : undefined);
  const number = (value: number) => maybe({ fit: value }) ?? value;
  const constant = () => ({ [maybe("mean") ?? "intercept"]: number(maybe(normal()) ?? 0) });
  const variance = () => ({ variance: number(uniform() < 0.15 ? 0 : 0.2 + uniform()) });
  const Group = Array.from({ length: 60 }, () => Math.floor(9 * uniform() ** 2));
  const ages = Array.from({ length: 9 }, normal);
  const columns = {
    Group,
    Arm: Group.map((group) => group % 3),
    age: Group.map((group) => ages[group]),
    x: Group.map(() => (uniform() < 0.05 ? Number.NaN : normal())),
    z: Group.map(() => Math.round(normal())),
    y: Group.map(() => (uniform() < 0.05 ? Number.NaN : 3 * normal())),
  };
  const variables = {
    "shift(Arm)": { fixed: { "0": 0, "1": number(1), ...(maybe({ "*": 2 }) ?? { "2": number(2) }) } },
    "gain(Arm)": { fixed: { "0": number(1), "*": 0.5 } },
    "a(Group)": { ...constant(), ...variance() },
    "b(Group)": { ...constant(), ...variance(), parents: { ...maybe({ a: number(normal()) }) } },
    "c(Group)": { ...constant(), ...variance(), parents: { ...maybe({ a: number(1) }), ...maybe({ b: number(-1) }) } },
    "y(Group,Row)": {
      ...constant(),
      variance: number(1),
      parents: {
        b: maybe({ times: "x" }) ?? 1,
        z: number(0),
        ...maybe({ a: number(1) }),
        ...maybe({ c: maybe({ times: "z" }) ?? maybe({ times: "x" }) ?? { average: number(2) } }),
        ...maybe({ x: number(0) }),
        ...maybe({ age: maybe({ times: "z" }) ?? number(1) }),
        ...maybe({ shift: number(1) }),
        ...maybe({ gain: { times: "z" } }),
      },
    },
  };
  const template = model({
    domains: { Arm: "observed", Group: { members: "observed", within: "Arm" }, Row: "rows" },
    inputs: ["x(Group,Row)", "z(Group,Row)", "age(Group)"],
    variables,
    data: { incomplete: "drop" },
  });
  return { template, columns };
}

test("reduced groups have the likelihood, gradient and information of the sparse route", async () => {
  await fc.assert(
    fc.property(fc.noShrink(fc.noBias(fc.nat())), fc.boolean(), (seed, reml) => {
      const random = seededRandom(seed);
      const { template, columns } = randomGroups(random);
      const [grouped, sparse] = [undefined, false].map((shareCells) => profileOf(template, columns, reml, shareCells));
      expect(grouped.samples[0]).toBeInstanceOf(GroupedSample);
      const position = grouped.searched.map(() => 0.3 + random.uniform());
      const [got, wanted] = [grouped, sparse].map((profile) => {
        const point = profile.at(position);
        if (!point) throw new Error("no density");
        const { gradient, information } = point.score();
        return [point.value, profile.samples[0].observations, gradient, information.data];
      });
      expectClose(got, wanted, 1e-8);
    }),
    { numRuns: 150 },
  );
});

test("many groups with one design stay lifted", () => {
  const routes = (["shared", "own"] as const).map(
    (design) => profileOf(SLOPE_TEMPLATE, slopeData(1, 300, 5, design), false).samples[0] instanceof GroupedSample,
  );
  expect(routes).toEqual([false, true]);
});

test("a row of a group that lacks its input is named", async () => {
  const columns = slopeData(1, 5, 6, "own");
  const x = Float64Array.from(columns.x).with(7, Number.NaN);
  await expect(gaussianNetwork(SLOPE_TEMPLATE).fit({ columns: { ...columns, x } })).rejects.toThrow(
    /y\(1,2\) needs the input x\(1,2\)/,
  );
});
