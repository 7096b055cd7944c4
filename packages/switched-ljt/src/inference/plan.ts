import { formatCount, listNames, type Plan, type Population, TooCostlyError } from "@liftpgm/core";
import { costOf, largestOf } from "../budget";
import { Facts } from "../evidence/facts";
import { partitionsOf } from "../evidence/piece";
import { describeFactor, type Factor, type Structure } from "../model/structure";
import { stepsOf, type Table } from "../tables/table";
import { describeTree } from "../tree/inspect";
import type { Configuration } from "./configuration";
import { type Engine, everyTermOf, type Method, type ParfactorOptions } from "./engine";
import { isCount, type Query, termAt } from "./terms";

export interface ParfactorPlan extends Plan {
  readonly method: Method | "refused";
  /** The domains of which some members had to be treated one by one, since no lifted operator applied. */
  readonly grounded: readonly string[];
}

type Section = Plan["details"][number];

const REASONS: Readonly<Record<Method, string>> = {
  "lifted junction tree": "One tree serves all configurations, and members that nothing tells apart are handled once.",
  "lifted elimination": "It was asked for: each query eliminates the whole model, without a tree.",
  "ground junction tree": "The model has no domains, so one sweep each way gives all marginals.",
};

/** The eliminations that the answers and the log-likelihood take. */
function eliminationsIn(configuration: Configuration, query: Query): Table[] {
  const found = new Set([configuration.weighing()]);
  for (const part of query) {
    if (isCount(part)) {
      found.add(configuration.count(part.variable, part.value).root);
      continue;
    }
    for (let i = 0; i < part.count; i++) {
      const term = termAt(part, i);
      if (Number.isNaN(configuration.facts.valueOf(term.variable, term.members)))
        found.add(configuration.marginal(term).root);
    }
  }
  return configuration.observed.length > 0 ? [...found, configuration.prior.weighing()] : [...found];
}

function cellLines({ setting }: Configuration, { signatures, factors }: Structure): string[] {
  const { partitioner } = setting;
  const layout = partitioner.layout([
    ...[...signatures.values()].flatMap((variable) => partitionsOf(setting, variable)),
    ...factors.flatMap((factor) => partitioner.byConstraints(factor)),
  ]);
  return [...layout].map(([name, { cells }]) => {
    const sizes = cells.map(({ size }) => size).sort((a, b) => b - a);
    const count = cells.length === 1 ? "1 cell" : `${formatCount(cells.length)} cells`;
    return `${name}: ${count}, of size ${listNames(sizes.map(String)) || 0}`;
  });
}

function treeLines(engine: Engine, configurations: readonly Configuration[]): string[] {
  const { clusters } = engine.tree();
  const stateOf = (factor: Factor): string => {
    const open = configurations.filter(({ facts }) => facts.isOpen(factor)).length;
    if (open < configurations.length) return open === 0 ? "closed" : "open or closed";
    return factor.gate.some(({ args }) => args.length > 0) ? "member by member" : "open";
  };
  return describeTree(engine.structure, engine.tree()).map(({ variables, factors, gate, parent, separator }, c) =>
    [
      `C${c + 1} {${variables.join(", ")}}`,
      factors.length > 0 && `factors[${factors.join(", ")}]`,
      gate && `when ${gate} (${stateOf(clusters[c].gatedLike as Factor)})`,
      parent !== undefined && `joined to C${parent + 1} by {${separator.join(", ")}}`,
    ]
      .filter(Boolean)
      .join("; "),
  );
}

/** The parts of a plan that only planning the eliminations can give. */
function workOf(
  { factors }: Structure,
  configurations: readonly Configuration[],
  query: Query,
): Pick<ParfactorPlan, "cost" | "grounded" | "liftedSize"> & { readonly lines: string[] } {
  const eliminations = configurations.flatMap((configuration) => eliminationsIn(configuration, query));
  const steps = stepsOf(eliminations, ({ recipe }) => recipe !== undefined);
  const largest = largestOf(steps);
  const cause = largest && factors[largest.origin];
  const remarks = steps.flatMap((step) => step.remarks ?? []);
  const parfactors = configurations[0]
    .messages()
    .own.flat()
    .flatMap((piece) => piece.parfactors);
  return {
    cost: costOf(steps),
    grounded: [...new Set(remarks.flatMap(({ grounded }) => grounded ?? []))],
    liftedSize: new Set(parfactors.flatMap(({ atoms }) => atoms.map(({ block }) => block.key))).size,
    lines: [
      ...new Set(remarks.map(({ text }) => text)),
      `${formatCount(steps.length)} tables, the largest with ${formatCount(largest?.extent ?? 0)} entries${cause ? `, from ${describeFactor(cause)}` : ""}`,
    ],
  };
}

/** Plans the answers and the log-likelihood. A selector that still needs a value is taken to have its first. */
export function planOf(engine: Engine, given: Population, options: ParfactorOptions, query: Query): ParfactorPlan {
  const { structure } = engine;
  const assumed = engine.unsetSelectors(given).map((selector) => [everyTermOf(selector), selector.values[0]] as const);
  const population = given.with(new Map(assumed));
  const facts = new Facts(population);
  const groundSize = structure.variables.reduce((terms, variable) => terms + facts.termsOf(variable), 0);
  const method = engine.methodFor(options);
  const sections: Section[] = [];
  const details = (): Section[] => sections.filter(({ lines }) => lines.length > 0);
  try {
    const configurations = engine.candidates(population, options).map(({ configuration }) => configuration);
    const unset = [...configurations[0].facts.assumed.keys()].map(({ name }) => name);
    const selectorLines = assumed.map(([term, value]) => `${term} needs a value; this plan takes ${value}`);
    if (unset.length > 0)
      selectorLines.push(
        `${listNames(unset)} left unset: ${formatCount(configurations.length)} configurations are weighed`,
      );
    sections.push(
      { title: "Selectors", lines: selectorLines },
      { title: "Cells", lines: cellLines(configurations[0], structure) },
      { title: "Junction tree", lines: method === "lifted elimination" ? [] : treeLines(engine, configurations) },
    );
    const { lines, ...work } = workOf(structure, configurations, query);
    sections.push({ title: "Elimination", lines });
    return { method, reason: REASONS[method], groundSize, ...work, details: details() };
  } catch (error) {
    if (!(error instanceof TooCostlyError)) throw error;
    const { reason, estimate: cost } = error;
    return {
      method: "refused",
      reason: `${reason}.`,
      groundSize,
      liftedSize: groundSize,
      cost,
      grounded: [],
      details: details(),
    };
  }
}
