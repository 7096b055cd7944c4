import type { Label, Random } from "@liftpgm/core";
import type { FactorDeclaration, ParfactorModel } from "@liftpgm/switched-ljt";
import { tuplesOf } from "./discrete-ground";

type DomainForm = NonNullable<ParfactorModel["domains"]>[string];
export type Configuration = Readonly<Record<string, Label>>;

const HEADER = { kind: "parfactor-model", version: 1 } as const;
const BOOLEAN = [false, true];

/**
 * The model of the paper's evaluation, whose tables and third selector the paper doesn't give. Each person's weight
 * hardly depends on Epid, since otherwise a large population would push every answer to 0 or 1.
 */
export function epidemic(persons: DomainForm): ParfactorModel {
  return {
    ...HEADER,
    domains: { Person: persons, Drug: 2, Disaster: 2, Weapon: 2 },
    variables: {
      Epid: BOOLEAN,
      "Sick(Person)": BOOLEAN,
      "Travel(Person)": BOOLEAN,
      "Treat(Person,Drug)": BOOLEAN,
      "Nat(Disaster)": BOOLEAN,
      "Man(Weapon)": BOOLEAN,
    },
    selectors: { DoE: { values: BOOLEAN }, Ban: { values: BOOLEAN }, Treating: { values: BOOLEAN } },
    factors: [
      { over: "Epid, Sick(X), Treat(X,P)", when: "Treating = true", table: [19, 1, 8, 12, 17, 3, 5, 15] },
      { over: "Epid, Sick(X), Travel(X)", when: "Ban = false", table: [6, 3, 0.6, 0.4, 4, 2, 1, 3] },
      { over: "Epid, Sick(X)", when: "Ban = true", table: [19, 1, 16, 4] },
      { over: "Epid, Nat(D), Man(W)", when: "DoE = false", table: [4, 3, 3, 2, 2, 3, 3, 4] },
      { over: "Epid", when: "DoE = true", table: [0, 1] },
    ],
  };
}

export function configurationsOf({ selectors = {} }: ParfactorModel): Configuration[] {
  const choices = Object.entries(selectors).map(([name, { values }]) => values.map((value) => [name, value] as const));
  return tuplesOf(choices).map((entries) => Object.fromEntries(entries));
}

/** For gates of the form `Selector = value`. */
const gateOf = ({ when = "" }: FactorDeclaration): string[] => when.split(" = ");

/** The paper's second baseline: the model of one configuration, without gates. */
export function modelOfConfiguration(
  { selectors: _, ...model }: ParfactorModel,
  configuration: Configuration,
): ParfactorModel {
  const open = model.factors.filter(
    (factor) => !factor.when || String(configuration[gateOf(factor)[0]]) === gateOf(factor)[1],
  );
  return { ...model, factors: open.map(({ when: _, ...factor }) => factor) };
}

/** The paper's first baseline: selectors are variables, and further arguments of the tables that they gate. */
export function modelWithSelectorArguments({ selectors = {}, ...model }: ParfactorModel): ParfactorModel {
  const factors = model.factors.map((factor) => {
    if (!factor.when) return factor;
    const [selector, key] = gateOf(factor);
    const table = selectors[selector].values.flatMap((value) =>
      factor.table.map((weight) => (String(value) === key ? weight : 1)),
    );
    return { over: `${selector}, ${factor.over}`, table };
  });
  const asVariables = Object.entries(selectors).map(([name, { values }]) => [name, values]);
  return { ...model, variables: { ...model.variables, ...Object.fromEntries(asVariables) }, factors };
}

/** Friends and smokers. Everyone has about `friends` friends, so that the answers stay away from 0 and 1. */
export function smokers(people: number, friends = 2): ParfactorModel {
  const p = friends / (people + friends);
  return {
    ...HEADER,
    domains: { Person: people },
    variables: { "Smokes(Person)": BOOLEAN, "Cancer(Person)": BOOLEAN, "Friends(Person,Person)": BOOLEAN },
    factors: [
      { over: "Smokes(X)", table: [1.4, 1] },
      { over: "Smokes(X), Cancer(X)", table: [0.95, 0.05, 0.7, 0.3] },
      { over: "Smokes(X), Smokes(Y), Friends(X,Y)", where: "X != Y", table: [1, p, 1, p, 1, p / 2, 1, p] },
    ],
  };
}

/** A Bayesian network whose variables come after their parents. A table runs through the parents, then the variable. */
export interface Network {
  readonly sizes: readonly number[];
  readonly parents: readonly (readonly number[])[];
  readonly tables: readonly (readonly number[])[];
}

/** Variables of 2 to 4 values with 1.4 parents on average, as in published networks, among the `reach` before them. */
export function randomNetwork(random: Random, variables: number, reach = variables): Network {
  const sizes = Array.from({ length: variables }, () => 2 + random.choose([5, 3, 2]));
  const parents = sizes.map((_, v) => {
    const earlier = (): number => v - 1 - Math.floor(random.uniform() * Math.min(v, reach));
    return v === 0 ? [] : [...new Set(Array.from({ length: random.choose([1, 5, 3, 1]) }, earlier))];
  });
  const tables = sizes.map((size, v) =>
    Array.from({ length: parents[v].reduce((rows, parent) => rows * sizes[parent], 1) }).flatMap(() => {
      const weights = Array.from({ length: size }, () => 0.05 + random.uniform());
      return weights.map((weight) => weight / weights.reduce((a, b) => a + b));
    }),
  );
  return { sizes, parents, tables };
}

/** Variable v is named `v{v}`, and its values are `s0`, `s1`, …. */
export function modelOfNetwork({ sizes, parents, tables }: Network): ParfactorModel {
  return {
    ...HEADER,
    variables: Object.fromEntries(sizes.map((size, v) => [`v${v}`, Array.from({ length: size }, (_, i) => `s${i}`)])),
    factors: tables.map((table, v) => ({
      over: [...parents[v], v].map((u) => `v${u}`).join(", "),
      child: `v${v}`,
      table: [...table],
    })),
  };
}
