import { type ConditionOptions, EvidenceError, formatTerm, type Population, QueryError } from "@liftpgm/core";
import { Budget, type Limits } from "../budget";
import { Facts } from "../evidence/facts";
import { Partitioner } from "../evidence/partitions";
import { Memo, once } from "../memo";
import type { Structure, Variable } from "../model/structure";
import { productOf } from "../tables/indexing";
import { buildTree } from "../tree/build";
import { type JunctionTree, singleCluster } from "../tree/junction-tree";
import { Configuration } from "./configuration";
import { NetworkConfiguration } from "./network";

export interface ParfactorOptions extends ConditionOptions, Limits {
  /** `elimination` does without the tree and its messages, which suits a single query. Default `tree`. */
  readonly method?: "tree" | "elimination";
}

export type Method = "lifted junction tree" | "lifted elimination" | "ground junction tree";

/** A configuration that the selectors' settings leave open, with the prior probability of the unset ones. */
export interface Candidate {
  readonly configuration: Configuration;
  readonly prior: number;
}

const MOST_CONFIGURATIONS = 4096;

/** What all posteriors of one model share: the tree, and whatever was worked out from facts that still hold. */
export class Engine {
  readonly tree: () => JunctionTree = once(() => buildTree(this.structure));
  private readonly flatTree: () => JunctionTree = once(() => singleCluster(this.structure.factors));
  private readonly memo = new Memo();

  constructor(readonly structure: Structure) {}

  methodFor({ method = "tree" }: ParfactorOptions): Method {
    if (method === "elimination") return "lifted elimination";
    if (method !== "tree") throw new QueryError(`method must be "tree" or "elimination", not "${method}"`);
    return this.structure.domains.size === 0 ? "ground junction tree" : "lifted junction tree";
  }

  /** The selectors that lack a value for some member and have no prior to make up for it. */
  unsetSelectors(population: Population): Variable[] {
    const facts = new Facts(population);
    return this.structure.selectors.filter(
      (selector) => !selector.prior && facts.fixedTermsOf(selector) < facts.termsOf(selector),
    );
  }

  candidates(population: Population, options: ParfactorOptions): Candidate[] {
    const { structure, memo } = this;
    const [unset] = this.unsetSelectors(population);
    if (unset) throw unsetError(unset, population);
    const budget = new Budget(structure.factors, population.domains, options);
    const known = new Facts(population);
    const open = structure.selectors.filter((selector) => selector.prior && Number.isNaN(known.valueOf(selector)));
    const count = productOf(open.map(({ size }) => size));
    budget.check("weighing the unset selectors", count, "configurations", MOST_CONFIGURATIONS, -1);
    let choices = [{ assumed: new Map<Variable, number>(), prior: 1 }];
    for (const selector of open) {
      choices = choices.flatMap(({ assumed, prior }) =>
        (selector.prior ?? []).map((p, value) => ({
          assumed: new Map(assumed).set(selector, value),
          prior: prior * p,
        })),
      );
    }
    const tag = [...population.domains.values()].map(({ size }) => size).join();
    const partitioner = new Partitioner(memo, population, tag);
    const method = this.methodFor(options);
    const Kind = method === "ground junction tree" ? NetworkConfiguration : Configuration;
    const tree = method === "lifted elimination" ? this.flatTree : this.tree;
    return choices
      .filter(({ prior }) => prior > 0)
      .map(({ assumed, prior }) => {
        const setting = { facts: new Facts(population, assumed), partitioner, budget, memo, tag };
        return { configuration: new Kind(structure, setting, tree), prior };
      });
  }
}

/** The term that stands for all of a selector's. */
export const everyTermOf = ({ name, domains }: Variable): string => formatTerm({ name, args: domains.map(() => null) });

function unsetError(selector: Variable, { observations }: Population): Error {
  const example = `${everyTermOf(selector)}=${selector.values[0]}`;
  if (selector.domains.length === 0) {
    return new EvidenceError(`the selector ${selector.name} is not set; set it, as in ${example}, or give it a prior`);
  }
  const who = observations.has(selector.name) ? "every member; set the rest" : "any member; set all";
  return new EvidenceError(`the selector ${selector.name} is not set for ${who} at once, as in ${example}`);
}
