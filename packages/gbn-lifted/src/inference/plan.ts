import { formatCount, listNames, type Plan, type Population, type TooCostlyError } from "@liftpgm/core";
import type { DomainCells } from "../lifting/cells";
import { sizesOf } from "../lifting/strata";
import type { Structure } from "../lifting/structure";
import { checkCost, checkEntries } from "../limits";
import { type Network, withOuterDomains } from "../model/network";

const LISTED_STRATA = 12;
const FILL = "entries in the factor of a precision matrix, as the evidence links hidden terms in so many ways";

const counted = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export function planOf({ lifting, strata, cost }: Structure): Plan {
  const isSparse = strata.some(({ system }) => system.pattern);
  const [method, reason] = !lifting.isShared
    ? ["sparse", "Few members have the same pattern of evidence, so only the evidence and its ancestors are grounded."]
    : isSparse
      ? [
          "lifted-sparse",
          "Members with the same pattern of evidence are solved once, and the many patterns go through a sparse precision matrix.",
        ]
      : ["lifted", "Members with the same pattern of evidence are solved once, in a few small strata."];
  const more = strata.length - LISTED_STRATA;
  return {
    method,
    reason,
    groundSize: groundSize(lifting.network, lifting.population),
    liftedSize: strata.reduce((sum, { stratum }) => sum + stratum.nodes.length, 0),
    cost,
    details: [
      { title: "Cells", lines: [...lifting.cells].map(([name, cells]) => describeCells(name, cells)) },
      {
        title: "Strata",
        lines: [
          ...strata.slice(0, LISTED_STRATA).map(describeStratum),
          ...(more > 0 ? [`and ${formatCount(more)} more`] : []),
        ],
      },
    ].filter(({ lines }) => lines.length > 0),
  };
}

/** The plan of a job whose structure is too large even to write down. */
export function refusedPlan(network: Network, population: Population, { reason, estimate }: TooCostlyError): Plan {
  const size = groundSize(network, population);
  return {
    method: "refused",
    reason: `No route fits: ${reason}.`,
    groundSize: size,
    liftedSize: size,
    cost: estimate,
    details: [],
  };
}

export function checkAffordable({ strata, cost }: Structure, maxCost: number): void {
  for (const { system } of strata) checkEntries(system.pattern?.analysis.entries ?? 0, FILL);
  if (cost <= maxCost) return;
  const [{ system }] = strata.toSorted((a, b) => b.system.factorCost - a.system.factorCost);
  const cause =
    (system.pattern?.analysis.operations ?? 0) > system.factorCost / 2
      ? `the evidence links ${counted(system.loadings.width, "hidden term")} in so many ways that their precision matrix fills up`
      : `${counted(system.denseRows.length, "observation")} that have no noise or sum many hidden terms must be solved together`;
  checkCost(cost, maxCost, cause);
}

/** A domain that holds another of the variable's adds no terms, and rows count only as far as the tables have them. */
function groundSize({ variables, vocabulary }: Network, population: Population): number {
  const termsOf = (domains: readonly string[]): number => {
    const outer = domains.flatMap((name) => withOuterDomains(vocabulary.domains, [name]).slice(0, -1));
    const grid = domains.reduce((size, name) => size * (outer.includes(name) ? 1 : population.domain(name).size), 1);
    const tables = population.tables.filter(({ members }) => domains.every((name) => members.has(name)));
    const hasRows = tables.length > 0 && domains.some((name) => population.domain(name).form === "rows");
    return hasRows
      ? Math.min(
          grid,
          tables.reduce((sum, { rows }) => sum + rows, 0),
        )
      : grid;
  };
  return variables.reduce((sum, { kind, domains }) => sum + (kind === "random" ? termsOf(domains) : 0), 0);
}

function describeCells(name: string, { count, sizes }: DomainCells): string {
  const members = sizes.reduce((a, b) => a + b, 0);
  const each =
    count > 1 && count < members ? ` of ${listNames(Array.from(sizes.toSorted().reverse(), formatCount))}` : "";
  return `${name}: ${counted(members, "member")} in ${counted(count, "cell")}${each}`;
}

function describeStratum({ stratum, system }: Structure["strata"][number]): string {
  const cells = sizesOf(stratum).map((size, a) => `${formatCount(size)} of ${stratum.domains[a]}`);
  const name = cells.length === 0 ? "averages" : `contrasts among ${cells.join(" and ")}`;
  const nodes = `${formatCount(system.height)} observed and ${counted(system.loadings.width, "hidden node")}`;
  const factor = system.pattern
    ? `, sparse factor of ${counted(system.pattern.analysis.entries, "entry", "entries")}`
    : "";
  return `${name}: ${nodes}${factor}${stratum.multiplicity > 1 ? `, solved once for ${formatCount(stratum.multiplicity)}` : ""}`;
}
