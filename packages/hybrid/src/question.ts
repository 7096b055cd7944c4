import { parentsFirst } from "./network";
import type { Group, Structure } from "./structure";

/** What follows from a query and from which variables are known. Rows with the same missing cells share it. */
export interface Question {
  readonly query: readonly number[];
  readonly joint: boolean;
  /** The distinct unobserved terms: the continuous ones in groups, and each discrete one as a set of its own. */
  readonly groups: readonly Group[];
  readonly terms: readonly (readonly number[])[];
  /** For each unobserved term of the query: which of the groups or terms has it, and where. */
  readonly sources: readonly ({ readonly set: number; readonly place: number } | undefined)[];
}

export function questionOf(structure: Structure, query: readonly number[], joint: boolean): Question {
  const { nodes } = structure.network;
  const hidden = [...new Set(query)].filter(structure.isHidden);
  const continuous = hidden.filter((variable) => !nodes[variable].values);
  const groups = continuous.length > 0 ? structure.groupsOf(continuous, joint) : [];
  const terms = hidden.filter((variable) => nodes[variable].values).map((variable) => [variable]);
  const sources = new Map<number, Question["sources"][number]>();
  for (const sets of [groups.map(({ targets }) => targets), terms]) {
    sets.forEach((variables, set) => {
      for (const [place, variable] of variables.entries()) sources.set(variable, { set, place });
    });
  }
  return { query, joint, groups, terms, sources: query.map((variable) => sources.get(variable)) };
}

export function switchesOf({ network }: Structure, groups: readonly Group[]): number[] {
  return parentsFirst(
    network,
    groups.flatMap(({ block }) => block.switches),
  );
}

/** The unobserved discrete variables that the answers depend on. */
export function discreteOf(structure: Structure, { groups, terms }: Pick<Question, "groups" | "terms">): number[] {
  return [...new Set([...terms.flat(), ...switchesOf(structure, groups)])];
}
