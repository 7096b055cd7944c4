import { type Domain, formatCount, formatTerm } from "@liftpgm/core";
import type { Partition } from "../evidence/partitions";
import { combine, type Piece, partitionsOf, type Setting } from "../evidence/piece";
import { atomOf, type Block, type Cell } from "../lifted/parfactor";
import { forEachPlacement } from "../lifted/split";
import type { Variable } from "../model/structure";
import { productOf } from "../tables/indexing";
import { expectedCounts } from "../tables/passes";
import { type Question, withProbes } from "./questions";

/** How many terms of one cell take a value in the most probable world. */
export interface ExplanationEntry {
  /** A term. `*` stands for the members that `cell` describes. */
  readonly variable: string;
  readonly value: string;
  readonly count: number;
  readonly cell?: string;
}

const NAMES_SHOWN = 5;

/** The first names in a cell, and how many members they stand for. */
interface Roster {
  readonly names: string[];
  members: number;
}

function rostersOf(domain: Domain, { cells, cellOf }: Partition): [Cell, Roster][] {
  const rosters = new Map(cells.map((cell): [Cell, Roster] => [cell, { names: [], members: 0 }]));
  for (let member = 0; member < domain.named; member++) {
    const roster = rosters.get(cellOf(member)) as Roster;
    if (roster.names.length === NAMES_SHOWN) continue;
    roster.names.push(domain.nameOf(member) as string);
    roster.members += domain.weightOf(member);
  }
  return [...rosters];
}

function subjectOf(
  { variable, cells, slots }: Block,
  rosters: ReadonlyMap<Cell, Roster>,
): Pick<ExplanationEntry, "variable" | "cell"> {
  const descriptions: string[] = [];
  const args = cells.map((cell, a) => {
    const { names, members } = rosters.get(cell) as Roster;
    const isRepeated = slots[a] >= 0 && slots.indexOf(slots[a]) < a;
    const hasOneName = names.length === 1 && members === cell.size;
    const others = `${formatCount(cell.size - members)} ${names.length > 0 ? "more" : "unnamed"}`;
    if (isRepeated && cell.size > 1) descriptions.push("the same member");
    else if (!hasOneName)
      descriptions.push([names.join(", "), members < cell.size && others].filter(Boolean).join(" and "));
    return hasOneName ? names[0] : null;
  });
  const term = formatTerm({ name: (variable as Variable).name, args });
  return descriptions.length > 0 ? { variable: term, cell: descriptions.join("; ") } : { variable: term };
}

/** The best values of all free terms. Messages hold sums, so the pieces must be the factors themselves. */
export function askExplanation(
  setting: Setting,
  pieces: readonly Piece[],
  variables: readonly Variable[],
): Question<ExplanationEntry[]> {
  const { facts, budget } = setting;
  const open = variables.filter((variable) => facts.fixedTermsOf(variable) < facts.termsOf(variable));
  const { layout, parfactors } = combine(
    setting,
    pieces,
    open.flatMap((variable) => partitionsOf(setting, variable)),
  );
  const blocks: Block[] = [];
  for (const variable of open) {
    const options = variable.domains.map((name) => (layout.get(name) as Partition).cells);
    budget.checkCopies(blocks.length + productOf(options.map(({ length }) => length)), -1);
    forEachPlacement(options, true, ({ cells, args }) => {
      const isFree = Number.isNaN(
        facts.valueOf(
          variable,
          cells.map(({ member }) => member),
        ),
      );
      if (isFree) blocks.push(atomOf(variable, [...cells], args).block);
    });
  }
  const { root, probes } = withProbes(setting, parfactors, blocks, true);
  const read = (): ExplanationEntry[] => {
    const counts = expectedCounts(root);
    const rosters = new Map(
      [...layout].flatMap(([name, partition]) => rostersOf(facts.population.domain(name), partition)),
    );
    return blocks.flatMap((block, b) => {
      const { variable, ...cell } = subjectOf(block, rosters);
      return (block.variable as Variable).values
        .map((value, v) => ({ variable, value, count: Math.round(counts.get(probes[b])?.[v] ?? 0), ...cell }))
        .filter(({ count }) => count > 0);
    });
  };
  return { root, read };
}
