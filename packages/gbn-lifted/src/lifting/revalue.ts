import { type Population, pick } from "@liftpgm/core";
import { TupleSet } from "../columns";
import { knownTerms } from "../evidence/known";
import type { Blocks } from "./blocks";
import { labelsOf } from "./cells";
import type { Lifting } from "./lifting";

/** The same cells and blocks with the values of `population`, if it differs in nothing that they depend on. */
export function revalued(lifting: Lifting, population: Population): Lifting | undefined {
  const { network } = lifting;
  if ([...population.domains].some(([name, { named }]) => named !== lifting.population.domain(name).named))
    return undefined;
  const known = knownTerms(network, population, lifting.members);
  const blocks: Blocks[] = [];
  for (const variable of network.variables) {
    const [before, now] = [lifting.blocks[variable.index], known[variable.index]];
    if (now.values === before.terms.values) {
      blocks.push(before);
      continue;
    }
    const count = now.values.length;
    if (count !== before.terms.values.length) return undefined;
    const rows = new TupleSet({ count, columns: now.members }).findAll({ count, columns: before.terms.members });
    if (rows.includes(-1)) return undefined;
    const terms = { ...before.terms, values: pick(now.values, rows), placeOf: (row: number) => now.placeOf(rows[row]) };
    const [labels, earlier] = [terms, before.terms].map((own) => labelsOf(network, variable, own));
    if (labels?.some((label, row) => label !== earlier?.[row])) return undefined;
    blocks.push({ ...before, terms });
  }
  return { ...lifting, population, blocks };
}
