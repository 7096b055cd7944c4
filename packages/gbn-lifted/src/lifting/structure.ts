import { EvidenceError, type Population, TooCostlyError } from "@liftpgm/core";
import { indicesWhere, pickTuples } from "../columns";
import { memberAxes } from "../evidence/axes";
import { filterObserved, type KnownTerms, knownTerms } from "../evidence/known";
import { refuseUnstatedNesting } from "../evidence/unstated-nesting";
import type { Network, Variable } from "../model/network";
import { System } from "../system/system";
import type { BlockGraph, Seeds } from "./graph";
import { type Lifting, liftings } from "./lifting";
import { type Stratum, strataOf } from "./strata";
import { unfold } from "./unfold";

export interface Strategy {
  readonly maxCost: number;
  /** What orthogonalising may cost, over all strata, before the sparse precision matrix takes over. */
  readonly denseBudget: number;
  /** Whether members share cells. By default the estimated cost decides. */
  readonly shareCells?: boolean;
}

/** Everything that follows from which terms are known, whatever their values and the model's numbers. */
export interface Structure {
  readonly lifting: Lifting;
  /** Of the observed terms and their ancestors. */
  readonly graph: BlockGraph;
  readonly strata: readonly { readonly stratum: Stratum; readonly system: System }[];
  /** Estimated operations for the likelihood. */
  readonly cost: number;
}

/** A stratum this cheap is orthogonalised however many others there are. */
const ALWAYS_DENSE = 2e4;

/** The first way of cutting the domains that stays within the cost limit, else the cheapest. */
export function structureOf(network: Network, population: Population, strategy: Strategy): Structure {
  refuseUnstatedNesting(network, population);
  const members = memberAxes(population);
  const build = (known: KnownTerms[]): Structure => {
    const tried: Structure[] = [];
    let refusal: unknown;
    for (const lifting of liftings(network, population, members, known)) {
      if (lifting.isShared !== (strategy.shareCells ?? lifting.isShared)) continue;
      if ((refusal || tried.length > 0) && lifting.isShared && sharesLittle(lifting)) break;
      try {
        const graph = unfold(lifting, observedBlocks(lifting));
        const complete = withoutIncomplete(lifting, graph);
        const structure = complete ? build(complete) : withSystems(lifting, graph, strategy);
        if (structure.cost <= strategy.maxCost || complete) return structure;
        tried.push(structure);
      } catch (error) {
        if (!(error instanceof TooCostlyError)) throw error;
        refusal ??= error;
      }
    }
    if (tried.length === 0) throw refusal;
    return tried.sort((a, b) => a.cost - b.cost)[0];
  };
  return build(knownTerms(network, population, members));
}

/** Whether the cells are so nearly single members that they can't save a job that was too large without them. */
function sharesLittle({ cells }: Lifting): boolean {
  const merged = cells.values().reduce((sum, { count, cellOf }) => sum + cellOf.length - count, 0);
  return merged < 0.001 * cells.values().reduce((sum, { count }) => sum + count, 0);
}

function observedBlocks({ network, blocks }: Lifting): Seeds {
  return network.variables.map(({ index, kind }) => {
    const { cells, firstRows, terms } = blocks[index];
    if (kind !== "random") return undefined;
    return terms.imposed === 0
      ? cells
      : pickTuples(
          cells,
          indicesWhere(cells.count, (block) => firstRows[block] >= terms.imposed),
        );
  });
}

function withSystems(lifting: Lifting, graph: BlockGraph, { denseBudget }: Strategy): Structure {
  const all = strataOf(graph, lifting.cells);
  const budget = Math.max(denseBudget / all.length, Math.min(denseBudget, ALWAYS_DENSE));
  const strata = all.map((stratum) => ({ stratum, system: new System(stratum.graph, lifting.network, budget) }));
  const terms = lifting.blocks.reduce((sum, { blockOf }) => sum + blockOf.length, 0);
  const cost = strata.reduce((sum, { system }) => sum + system.factorCost + system.solveCost, 20 * terms);
  return { lifting, graph, strata, cost };
}

/** The known terms less the observations that lack an input, if there are any and the model says to drop them. */
function withoutIncomplete(lifting: Lifting, graph: BlockGraph): KnownTerms[] | undefined {
  const { network, blocks } = lifting;
  const { gaps, seeds } = graph;
  if (!gaps.some((gap) => gap >= 0)) return undefined;
  return network.variables.map((variable) => {
    const { terms, blockOf, firstRows } = blocks[variable.index];
    const isIncomplete = new Uint8Array(firstRows.length);
    for (const node of seeds[variable.index].filter((seed) => gaps[seed] >= 0)) {
      const [block, missing] = [graph.blocks[node], network.variables[gaps[node]]];
      isIncomplete[block] = 1;
      if (missing.kind === "input" && network.dropsIncomplete) continue;
      const row = firstRows[block];
      const reason = lacks(
        lifting.population,
        variable,
        terms.members.map((column) => column[row]),
        missing,
      );
      const advice =
        missing.kind === "input" ? "; to leave such observations out, add data: { incomplete: drop } to the model" : "";
      throw new EvidenceError(reason + advice, terms.placeOf(row));
    }
    return filterObserved(terms, (row) => !isIncomplete[blockOf[row]]);
  });
}

/** Says that a term depends on an input, or a fixed variable, that has no value there. */
export function lacks(
  population: Population,
  variable: Variable,
  members: readonly number[],
  missing: Variable,
): string {
  const own = missing.domains.map((name) => members[variable.domains.indexOf(name)]);
  const what = own.every((member) => member !== undefined) ? population.spell(missing, own) : missing.key;
  const fault =
    missing.kind === "input"
      ? `the input ${what}, which is missing`
      : `a constant for ${what}, which the model doesn't give`;
  return `${population.spell(variable, members)} needs ${fault}`;
}
