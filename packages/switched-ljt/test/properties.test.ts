import { seededRandom } from "@liftpgm/core";
import { settingOf, tuplesOf } from "@liftpgm/reference/discrete-ground";
import { randomScenario } from "@liftpgm/reference/discrete-scenarios";
import { enumeratePosterior } from "@liftpgm/reference/discrete-worlds";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { ImpossibleEvidenceError, ModelError, parfactorModel } from "../src";

// These models' tables would all fit into one slab of the usual length.
const slab = vi.hoisted(() => ({ length: 1 }));
vi.mock("../src/tables/table", async (original) => ({
  ...(await original()),
  get SLAB_LENGTH() {
    return slab.length;
  },
}));

const RUNS = Number(process.env.RUNS ?? 40);
const SMALL = { mostMembers: 4, mostWorlds: 3000, mostLogvars: 2, relationEvidence: true };

/** The engine's term for any one member of a group, and the reference's term for the members that it then means. */
function asked(term) {
  return term.replace(/#\d+/g, "");
}
function isAskable(term, terms) {
  const members = term.match(/\w+#\d+/g) ?? [];
  const second = term.replace(/#1\)$/, "#2)");
  if (members.length === 2 && term.startsWith("R") && asked(members[0]) === asked(members[1])) {
    return members[0].endsWith("#1") && (members[1].endsWith("#2") || !terms.includes(second));
  }
  return members.every((member) => member.endsWith("#1"));
}

function expectClose(actual, expected) {
  expect(actual.length).toBe(expected.length);
  expect(Math.max(...actual.map((value, i) => Math.abs(value - expected[i])), 0)).toBeLessThan(1e-9);
}

function expectation({ worlds }, measure) {
  return worlds.reduce((sum, { values, probability }) => sum + probability * measure(values), 0);
}

function compareAnswers(posterior, reference, random) {
  const askable = reference.terms.filter((term) => isAskable(term, reference.terms));
  const chanceOf = (terms, values) => {
    const positions = terms.map((term) => reference.terms.indexOf(term));
    return expectation(reference, (world) => positions.every((position, t) => world[position] === values[t]));
  };
  expectClose([posterior.logLikelihood], [reference.logLikelihood]);
  for (const term of askable) {
    const { values, probabilities } = posterior.marginal(asked(term));
    expectClose(
      values.map((value) => probabilities[value]),
      values.map((value) => chanceOf([term], [value])),
    );
  }
  const terms = Array.from({ length: 3 }, () => askable[Math.floor(random.uniform() * askable.length)]);
  const { joint, answers } = posterior.joint(terms.map(asked));
  expect(joint.map(({ values }) => values)).toEqual(tuplesOf(answers.map(({ values }) => values)));
  expectClose(
    joint.map(({ probability }) => probability),
    joint.map(({ values }) => chanceOf(terms, values)),
  );
  for (const name of ["U", "V", "W"]) {
    const positions = reference.terms.flatMap((term, t) => (term.startsWith(`${name}(`) ? [t] : []));
    if (positions.length === 0) continue;
    const countIn = (world) => positions.filter((t) => world[t] === "b").length;
    const mean = expectation(reference, countIn);
    const answer = posterior.marginal(`count(${name}=b)`);
    expectClose(
      [answer.mean, answer.variance],
      [mean, expectation(reference, (world) => (countIn(world) - mean) ** 2)],
    );
  }
  return { terms, joint };
}

/** The explanation's counts, variable by variable, must be those of one of the best worlds. */
function compareExplanation(posterior, { terms, worlds }, fixed) {
  const { explanation, logProbability } = posterior.mostProbable();
  const best = worlds.reduce((most, { probability }) => Math.max(most, probability), 0);
  expectClose([logProbability], [Math.log(best)]);
  const label = (term, value) => `${term.split("(")[0]}=${value}`;
  const free = terms.flatMap((term, t) => (fixed.some((settings) => settingOf(settings, term)) ? [] : [t]));
  const tallies = worlds
    .filter(({ probability }) => probability > best * (1 - 1e-9))
    .map(({ values }) =>
      free
        .map((t) => label(terms[t], values[t]))
        .sort()
        .join(),
    );
  const told = explanation.flatMap(({ variable, value, count }) => new Array(count).fill(label(variable, value)));
  expect(tallies).toContain(told.sort().join());
}

function compareDraws(posterior, { terms, joint }) {
  const count = 2000;
  const { columns } = posterior.sample(terms.map(asked), { count, seed: 3 });
  const rows = columns[0].map((_, i) => columns.map((column) => column[i]).join());
  for (const { values, probability } of joint) {
    const share = rows.filter((row) => row === values.join()).length / count;
    expect(Math.abs(share - probability)).toBeLessThanOrEqual(
      probability === 0 ? 0 : 5 * Math.sqrt(probability / count) + 2 / count,
    );
  }
}

function compare(posterior, { model, interventions }, evidence, random) {
  const reference = enumeratePosterior(model, evidence, interventions);
  if (!reference) {
    expect(() => posterior.logLikelihood).toThrow(
      expect.toSatisfy((error) => error instanceof ImpossibleEvidenceError || error instanceof ModelError),
    );
    return false;
  }
  compareDraws(posterior, compareAnswers(posterior, reference, random));
  compareExplanation(posterior, reference, [evidence, interventions]);
  return true;
}

async function forScenarios(shape, check) {
  const property = fc.property(fc.noBias(fc.integer()), (seed) => {
    slab.length = [1, 3, 8, 1024][Math.abs(seed) % 4];
    const random = seededRandom(seed);
    const scenario = randomScenario(random, shape);
    check(scenario, parfactorModel(scenario.model), random);
  });
  await fc.assert(property, { numRuns: RUNS, endOnFailure: true });
}

test("with two logical variables and unary evidence, every answer is right and nothing is grounded", async () => {
  await forScenarios({ ...SMALL, relationEvidence: false }, (scenario, compiled, random) => {
    const posterior = compiled.condition(scenario.evidence, { do: scenario.interventions });
    if (!compare(posterior, scenario, scenario.evidence, random)) return;
    const everything = Object.keys(scenario.model.variables).map((key) => key.replace(/\b[PQ]\b/g, "*"));
    const plan = compiled.explain(scenario.evidence, everything, { do: scenario.interventions });
    expect(plan).toMatchObject({ method: "lifted junction tree", grounded: [] });
  });
});

test("with three logical variables and evidence on relations, with or without the tree", async () => {
  await forScenarios({ ...SMALL, mostLogvars: 3 }, (scenario, compiled, random) => {
    const method = random.uniform() < 0.5 ? "tree" : "elimination";
    const posterior = compiled.condition(scenario.evidence, { do: scenario.interventions, method });
    compare(posterior, scenario, scenario.evidence, random);
    expect(posterior.plan.method).toBe(method === "tree" ? "lifted junction tree" : "lifted elimination");
  });
});

test("no message outlives its selectors or its evidence", async () => {
  await forScenarios({ ...SMALL, mostWorlds: 600 }, (scenario, compiled, random) => {
    const history = [
      { evidence: scenario.evidence, posterior: compiled.condition(scenario.evidence, { do: scenario.interventions }) },
    ];
    for (let step = 0; step < 5; step++) {
      // Mostly a chain of updates, but now and then a branch from an earlier posterior.
      const from = history.at(random.uniform() < 0.7 ? -1 : 0);
      const change = scenario.change();
      const next = { evidence: { ...from.evidence, ...change }, posterior: from.posterior.update(change) };
      compare(next.posterior, scenario, next.evidence, random);
      history.push(next);
    }
  });
});
