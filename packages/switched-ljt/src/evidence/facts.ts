import { ANY, type Observations, type Population } from "@liftpgm/core";
import type { Factor, Variable } from "../model/structure";
import { productOf } from "../tables/indexing";

const NONE: readonly Observations[] = [];

/** What is fixed in one configuration: selectors, interventions and, unless it is left out, the evidence. */
export class Facts {
  constructor(
    readonly population: Population,
    /** Values for the selectors that were left unset. */
    readonly assumed: ReadonlyMap<Variable, number> = new Map(),
    private readonly withEvidence = true,
  ) {}

  withoutEvidence(): Facts {
    return new Facts(this.population, this.assumed, false);
  }

  /** Whatever fixes terms of the variable. The first that has a term holds. */
  sourcesOf({ name, isSelector }: Variable): readonly Observations[] {
    const imposed = this.population.interventions.get(name);
    const observed = this.withEvidence || isSelector ? this.population.observations.get(name) : undefined;
    if (!imposed && !observed) return NONE;
    return [imposed, observed].filter((source) => source !== undefined);
  }

  /** The index of a term's value, or NaN if it is free. */
  valueOf(variable: Variable, members: readonly number[] = []): number {
    for (const source of this.sourcesOf(variable)) {
      const value = source.valueAt(members);
      if (!Number.isNaN(value)) return value;
    }
    return this.assumed.get(variable) ?? Number.NaN;
  }

  isImposed({ name }: Variable, members: readonly number[] = []): boolean {
    const imposed = this.population.interventions.get(name);
    return imposed !== undefined && !Number.isNaN(imposed.valueAt(members));
  }

  /** Whether the selectors without arguments let the factor count. */
  isOpen({ gate }: Factor): boolean {
    return gate.every(({ variable, args, opens }) => args.length > 0 || opens[this.valueOf(variable)]);
  }

  /** How many terms the variable has. */
  termsOf({ domains }: Variable): number {
    return productOf(domains.map((name) => this.population.domain(name).size));
  }

  /** How many of them are fixed. O(rows). */
  fixedTermsOf(variable: Variable): number {
    const sources = this.sourcesOf(variable);
    const domains = variable.domains.map((name) => this.population.domain(name));
    const isPlainList = sources.length === 1 && sources[0].defaults.length === 0;
    if (isPlainList && domains.every(({ form }) => form !== "groups")) return sources[0].count;
    const patterns = sources.flatMap(({ defaults }) => defaults.map(({ members }) => members));
    // Members that no pattern names at a position are alike there.
    const covered = (matching: readonly (readonly number[])[], position: number): number => {
      if (matching.length === 0 || position === domains.length) return Math.sign(matching.length);
      const byMember = new Map<number, (readonly number[])[]>([[ANY, []]]);
      for (const pattern of matching) byMember.getOrInsertComputed(pattern[position], () => []).push(pattern);
      const open = byMember.get(ANY) ?? [];
      let [count, others] = [0, domains[position].size];
      for (const [member, own] of byMember) {
        if (member === ANY) continue;
        count += domains[position].weightOf(member) * covered([...own, ...open], position + 1);
        others -= domains[position].weightOf(member);
      }
      return count + others * covered(open, position + 1);
    };
    let fixed = covered(patterns, 0);
    if (fixed === this.termsOf(variable)) return fixed;
    const tuple = domains.map(() => 0);
    const matchesTuple = (pattern: readonly number[]): boolean =>
      pattern.every((member, a) => member === ANY || member === tuple[a]);
    sources.forEach(({ members, count }, s) => {
      for (let row = 0; row < count; row++) {
        let weight = 1;
        for (let a = 0; a < tuple.length; a++) {
          tuple[a] = members[a][row];
          weight *= domains[a].weightOf(tuple[a]);
        }
        if (!patterns.some(matchesTuple) && !(s > 0 && sources[0].find(tuple) >= 0)) fixed += weight;
      }
    });
    return fixed;
  }
}
