import { formatCount, type ModelGraph, type PlainRows, type Plan, valuesOfRow } from "@liftpgm/core";
import { internals } from "@liftpgm/gmm-approx";
import type { Block } from "./block";
import { isAffordable, namesOf } from "./cost";
import { methodOf } from "./inference";
import { ancestorsOf, type Network } from "./network";
import { discreteOf, questionOf } from "./question";
import type { Structure } from "./structure";

const METHODS = {
  exact: {
    method: "hybrid-elimination",
    reason: "Each block of continuous variables is a factor on its discrete parents, which are summed out exactly.",
  },
  select: {
    method: "hybrid-pruned",
    reason: "All configurations are weighed exactly, and only the heaviest are conditioned.",
  },
  search: {
    method: "hybrid-best-first",
    reason:
      "There are too many configurations to weigh, so the heaviest are searched for until the rest is within epsilon.",
  },
  refused: {
    method: "refused",
    reason: "A block has too many configurations, or the discrete variables too large a table, for the cost limit.",
  },
} as const;

/** For the search, the cost is that of the enumeration which it avoids. */
export function planOf(structure: Structure, query: readonly number[], epsilon: number | undefined): Plan {
  const { network, roles, smallBlocks, largeBlocks, relevant } = structure;
  const question = questionOf(structure, query, false);
  const { groups } = question;
  const elimination = structure.eliminationOf(discreteOf(structure, question), []);
  const { plan } = elimination;
  const evidenceBlocks = [...smallBlocks, ...largeBlocks];
  const blocks = [...evidenceBlocks, ...groups.map(({ block }) => block)];
  const method = methodOf(structure, groups, epsilon);
  const isRefused =
    !isAffordable(elimination, structure.mostEnumerated) ||
    (method === "exact" && blocks.some((block) => structure.isLarge(block)));
  const describe = ({ members, switches, configurations }: Block): string =>
    `${namesOf(structure, members)}: ` +
    (switches.length > 0
      ? `${formatCount(configurations)} configurations of ${namesOf(structure, switches)}`
      : "one Gaussian");
  const details = [
    { title: "Blocks of the evidence", lines: evidenceBlocks.map(describe) },
    { title: "Blocks of the query", lines: groups.map(({ block }) => describe(block)) },
    {
      title: "Discrete variables",
      lines: [
        `summed out: ${namesOf(structure, plan.order) || "none"}`,
        `largest table: ${formatCount(plan.largestTable)}`,
      ],
    },
  ];
  return {
    ...METHODS[isRefused ? "refused" : method],
    groundSize: network.nodes.length,
    liftedSize: ancestorsOf(network, [...relevant, ...query], (variable) => roles[variable] === "set").length,
    cost: blocks.reduce((sum, { configurations, costEach }) => sum + configurations * costEach, plan.cost),
    details: details.filter(({ lines }) => lines.length > 0),
  };
}

/** A table's plan: that of its costliest row, with the cost of all. */
export function planOfRows(table: PlainRows, planOfRow: (values: Float64Array) => Plan): Plan {
  const plans = internals
    .groupByPattern(table)
    .map(({ rows }) => ({ plan: planOfRow(valuesOfRow(table, rows[0])), count: rows.length }));
  const { plan } = plans.reduce((worst, next) => (next.plan.cost > worst.plan.cost ? next : worst));
  const lines = [
    `rows: ${formatCount(plans.reduce((sum, { count }) => sum + count, 0))}`,
    `patterns of missing cells: ${formatCount(plans.length)}, of which the costliest follows`,
  ];
  const cost = plans.reduce((sum, own) => sum + own.count * own.plan.cost, 0);
  return { ...plan, cost, details: [{ title: "Table", lines }, ...plan.details] };
}

export function graphOf({ nodes }: Network): ModelGraph {
  return {
    nodes: nodes.map(({ name, values }) => ({ name, role: values ? "discrete" : "continuous" })),
    edges: nodes.flatMap(({ given, parents }, to) =>
      [...given, ...parents].map((from) => ({ from, to, directed: true })),
    ),
  };
}
