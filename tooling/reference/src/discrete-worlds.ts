import type { ParfactorModel } from "@liftpgm/switched-ljt";
import { type GroundModel, groundModel, type Settings, settingOf, tuplesOf } from "./discrete-ground";

export interface World {
  /** The value of each of the posterior's `terms`. */
  readonly values: readonly string[];
  readonly probability: number;
}

export interface EnumeratedPosterior {
  /** The selectors without arguments, and then every ground term. */
  readonly terms: readonly string[];
  readonly worlds: readonly World[];
  readonly logLikelihood: number;
}

/** The weight of each world that agrees with `fixed`. */
function weigh({ terms, factors }: GroundModel, fixed: Settings): World[] {
  const names = [...terms.keys()];
  const ranges = [...terms.values()];
  const scopes = factors.map((factor) => factor.terms.map((term) => names.indexOf(term)));
  const choices = names.map((term, t) => {
    const value = settingOf(fixed, term);
    return value === undefined ? [...ranges[t].keys()] : [ranges[t].indexOf(value)];
  });
  return tuplesOf(choices).map((world) => {
    let probability = 1;
    scopes.forEach((scope, f) => {
      probability *= factors[f].table[scope.reduce((entry, t) => entry * ranges[t].length + world[t], 0)];
    });
    return { values: world.map((value, t) => ranges[t][value]), probability };
  });
}

/** The posterior, world by world. Undefined if the evidence, or a configuration in play, has no weight. */
export function enumeratePosterior(
  model: ParfactorModel,
  evidence: Settings,
  interventions: Settings = {},
): EnumeratedPosterior | undefined {
  const selectors = Object.entries(model.selectors ?? {}).filter(([name]) => !name.includes("("));
  const choices = selectors.map(([name, { values, prior = [] }]) => {
    const set = settingOf(evidence, name);
    return set === undefined
      ? values.map((value, v) => ({ value: String(value), p: prior[v] }))
      : [{ value: set, p: 1 }];
  });
  let worlds: World[] = [];
  let terms: string[] = [];
  for (const configuration of tuplesOf(choices)) {
    const settings = {
      ...evidence,
      ...Object.fromEntries(selectors.map(([name], s) => [name, configuration[s].value])),
    };
    const ground = groundModel(model, settings, interventions);
    terms = [...ground.terms.keys()];
    const all = weigh(ground, interventions);
    const total = all.reduce((sum, { probability }) => sum + probability, 0);
    if (total === 0) return undefined;
    const prior = configuration.reduce((product, { p }) => product * p, 1);
    const seen = terms.map((term) => settingOf(interventions, term) ?? settingOf(evidence, term));
    worlds = worlds.concat(
      all
        .filter(({ values }) => values.every((value, t) => (seen[t] ?? value) === value))
        .map(({ values, probability }) => ({
          values: [...configuration.map(({ value }) => value), ...values],
          probability: (prior * probability) / total,
        })),
    );
  }
  const likelihood = worlds.reduce((sum, { probability }) => sum + probability, 0);
  if (likelihood === 0) return undefined;
  return {
    terms: [...selectors.map(([name]) => name), ...terms],
    worlds: worlds.map(({ values, probability }) => ({ values, probability: probability / likelihood })),
    logLikelihood: Math.log(likelihood),
  };
}
