import { type EliminationPlan, planElimination } from "@liftpgm/switched-ljt";
import { Enumeration } from "./enumeration";
import { countConfigurations } from "./network";
import type { TableFactor } from "./table-factor";

/** Up to this many configurations are written out. */
const MOST_WRITTEN_OUT = 512;

/** A sum over the discrete variables. Its tables are those of the evidence, then those of `extra`. */
export class Elimination {
  private keptPlan: EliminationPlan | undefined;
  private keptEnumeration: Enumeration | null | undefined;

  /**
   * @param extra For ancestors of the wanted variables that are no ancestors of evidence.
   * @param keep The variables that the plan doesn't sum out.
   */
  constructor(
    private readonly sizes: readonly number[],
    readonly scopes: readonly (readonly number[])[],
    readonly extra: readonly TableFactor[],
    private readonly keep: readonly number[] = [],
  ) {}

  get plan(): EliminationPlan {
    this.keptPlan ??= planElimination(this.sizes, this.scopes, this.keep);
    return this.keptPlan;
  }

  /** Null if there are too many configurations. */
  get enumeration(): Enumeration | null {
    if (this.keptEnumeration === undefined) {
      const variables = new Set<number>();
      for (const scope of this.scopes) for (const variable of scope) variables.add(variable);
      const isSmall = countConfigurations(this.sizes, [...variables]) <= MOST_WRITTEN_OUT;
      this.keptEnumeration = isSmall ? new Enumeration(this.sizes, [...variables], this.scopes) : null;
    }
    return this.keptEnumeration;
  }
}

/** An elimination that ends in the tables `links`, which tie each set of variables to the one that stands in for it. */
export interface Survey {
  readonly elimination: Elimination;
  readonly links: readonly Float64Array[];
  readonly standIns: readonly number[];
}

/**
 * Extends an elimination so that its marginals give the joint of each set of variables. A set of several gets a variable
 * of its own, numbered from the network's size on, whose value is the set's configuration.
 */
export function survey(ownSizes: readonly number[], own: Elimination, sets: readonly (readonly number[])[]): Survey {
  const [sizes, scopes] = [[...ownSizes], [...own.scopes]];
  const links: Float64Array[] = [];
  const standIns = sets.map((set) => {
    if (set.length === 1) return set[0];
    const count = countConfigurations(sizes, set);
    scopes.push([...set, sizes.length]);
    links.push(new Float64Array(count * count).map((_, at) => (at % (count + 1) === 0 ? 0 : -Infinity)));
    return sizes.push(count) - 1;
  });
  return { elimination: new Elimination(sizes, scopes, own.extra), links, standIns };
}
