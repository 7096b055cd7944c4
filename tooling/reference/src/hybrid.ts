import type { Random } from "@liftpgm/core";
import { inverse, Matrix } from "ml-matrix";
import { type Component, conditionDirectly } from "./mixture";

interface Discrete {
  values: string[];
  given?: string[];
  table: number[];
}

interface Continuous {
  given?: string[];
  cases: { intercept: number; variance: number; parents: Record<string, number> }[];
}

/** A hybrid network with plain numbers. */
export interface PlainHybrid {
  kind: "hybrid-network";
  version: 1;
  variables: Record<string, Discrete | Continuous>;
}

/** A value for some variables: text for the discrete ones. */
export type Values = Record<string, string | number>;

/** Discrete variables D0, D1, … and continuous ones X0, X1, …, each with parents among the earlier, listed last first. */
export function randomHybrid(discrete: number, continuous: number, random: Random): PlainHybrid {
  const some = (letter: string, count: number): string[] =>
    Array.from({ length: count }, (_, i) => `${letter}${i}`).filter(() => random.uniform() < 0.4);
  const variables: PlainHybrid["variables"] = {};
  const perCase = <T>(given: string[], make: () => T): T[] =>
    Array.from({ length: given.reduce((count, name) => count * valuesOf(variables, name).length, 1) }, make);
  for (let i = 0; i < discrete; i++) {
    const [given, values] = [some("D", i).reverse(), ["1", "0", "z"].slice(0, random.uniform() < 0.7 ? 2 : 3)];
    const table = perCase(given, () => {
      const weights = values.map((_, value) => (value > 0 && random.uniform() < 0.1 ? 0 : 0.1 + random.uniform()));
      return weights.map((weight) => weight / weights.reduce((a, b) => a + b));
    });
    variables[`D${i}`] = { values, given, table: table.flat() };
  }
  for (let i = 0; i < continuous; i++) {
    const [given, parents] = [some("D", discrete), some("X", i)];
    const cases = perCase(given, () => ({
      intercept: 2 * random.normal(),
      variance: 0.2 + random.uniform(),
      parents: Object.fromEntries(parents.filter(() => random.uniform() < 0.9).map((name) => [name, random.normal()])),
    }));
    variables[`X${i}`] = { given, cases };
  }
  return { kind: "hybrid-network", version: 1, variables: Object.fromEntries(Object.entries(variables).reverse()) };
}

const valuesOf = (variables: PlainHybrid["variables"], name: string): string[] => (variables[name] as Discrete).values;

function indexOf(variables: PlainHybrid["variables"], names: readonly string[], values: Values): number {
  return names.reduce((index, name) => {
    const own = valuesOf(variables, name);
    return index * own.length + own.indexOf(values[name] as string);
  }, 0);
}

/** One draw of all variables. */
export function drawHybrid({ variables }: PlainHybrid, random: Random): Values {
  const values: Values = {};
  const draw = (name: string): string | number => {
    if (name in values) return values[name];
    const own = variables[name];
    const { given = [] } = own;
    given.forEach(draw);
    const index = indexOf(variables, given, values);
    if ("values" in own) {
      const { length } = own.values;
      values[name] = own.values[random.choose(own.table.slice(index * length, (index + 1) * length))];
    } else {
      const { intercept, variance, parents } = own.cases[index];
      const mean = Object.entries(parents).reduce(
        (sum, [parent, weight]) => sum + weight * Number(draw(parent)),
        intercept,
      );
      values[name] = mean + Math.sqrt(variance) * random.normal();
    }
    return values[name];
  };
  Object.keys(variables).forEach(draw);
  return values;
}

/** The posterior: a Gaussian over the `continuous` variables for each configuration of all discrete ones. */
export interface Enumerated {
  readonly continuous: readonly string[];
  readonly worlds: readonly (Component & { readonly values: Values })[];
  readonly logLikelihood: number;
}

/** Enumerates every configuration, and solves x = intercepts + B·x + noise for each. */
export function enumerateHybrid({ variables }: PlainHybrid, evidence: Values, interventions: Values = {}): Enumerated {
  const known = { ...evidence, ...interventions };
  const discrete = Object.keys(variables).filter((name) => "values" in variables[name]);
  const continuous = Object.keys(variables).filter((name) => !discrete.includes(name));
  const configurations = discrete.reduce<Values[]>(
    (partial, name) =>
      partial.flatMap((values) =>
        (name in known ? [known[name]] : valuesOf(variables, name)).map((value) => ({ ...values, [name]: value })),
      ),
    [{}],
  );
  const priors = configurations.map((values): Component => {
    const weight = discrete.reduce((product, name) => {
      const { given = [], table } = variables[name] as Discrete;
      return name in interventions ? product : product * table[indexOf(variables, [...given, name], values)];
    }, 1);
    const cases = continuous.map((name): Continuous["cases"][number] => {
      const { given = [], cases: own } = variables[name] as Continuous;
      if (name in interventions) return { intercept: Number(known[name]), variance: 0, parents: {} };
      return own[indexOf(variables, given, values)];
    });
    const slopes = new Matrix(cases.map(({ parents }) => continuous.map((name) => parents[name] ?? 0)));
    const effects = inverse(Matrix.eye(continuous.length).sub(slopes));
    return {
      weight,
      mean: effects.mmul(Matrix.columnVector(cases.map(({ intercept }) => intercept))).to1DArray(),
      covariance: effects
        .mmul(Matrix.diag(cases.map(({ variance }) => variance)))
        .mmul(effects.transpose())
        .to2DArray(),
    };
  });
  const observed = continuous.map((name) => (name in interventions ? Number.NaN : Number(evidence[name])));
  const { components, logLikelihood } = conditionDirectly(priors, observed);
  return { continuous, worlds: components.map((own, c) => ({ ...own, values: configurations[c] })), logLikelihood };
}
