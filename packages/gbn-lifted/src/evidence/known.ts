import {
  ANY,
  type Batch,
  type Default,
  EvidenceError,
  filterBatch,
  joinBatches,
  ModelError,
  type Observations,
  type Population,
} from "@liftpgm/core";
import { distinctTuples } from "../columns";
import type { Constants, Network, Variable } from "../model/network";
import { type Axes, columnsFor, extend, nestingTest } from "./axes";

/**
 * The known terms of one variable, with each `*` written out; the index after a domain's named members stands for all
 * its unnamed ones. A fixed variable's values are the slots of its constants.
 */
export interface KnownTerms extends Batch {
  /** The first this many were imposed by intervention. */
  readonly imposed: number;
}

/** By variable index. */
export function knownTerms(network: Network, population: Population, axes: Axes): KnownTerms[] {
  return network.variables.map((variable) => {
    const [imposed, observed] = [population.interventions, population.observations].map((all) =>
      writtenOut(population, axes, variable, all.get(variable.name)),
    );
    const given = firstOfEach(axes, variable, [imposed, observed]);
    if (!variable.constants) return withImposed(given, variable.kind === "input" ? 0 : imposed.values.length);
    if (given.values.length === 0) return withImposed(constantTerms(population, variable, variable.constants), 0);
    throw new EvidenceError(`${variable.name} is fixed in the model, so it can't be given a value`, given.placeOf(0));
  });
}

const withImposed = ({ members, values, placeOf }: Batch, imposed: number): KnownTerms => ({
  members,
  values,
  placeOf,
  imposed,
});

/** Without the observations that fail `keep`. */
export function filterObserved(known: KnownTerms, keep: (row: number) => boolean): KnownTerms {
  return withImposed(
    filterBatch(known, (row) => row < known.imposed || keep(row)),
    known.imposed,
  );
}

function writtenOut(population: Population, axes: Axes, variable: Variable, given: Observations | undefined): Batch {
  if (!given) return joinBatches([], variable.domains.length);
  const batch = firstOfEach(axes, variable, [given, ...given.defaults.map((entry) => covered(axes, variable, entry))]);
  const isNested = nestingTest(axes, variable.domains, batch.members);
  const stray = isNested ? batch.values.findIndex((_, row) => !isNested(row)) : -1;
  if (stray < 0) return batch;
  const members = batch.members.map((column) => column[stray]);
  throw new EvidenceError(notNested(population.spell(variable, members)), batch.placeOf(stray));
}

export const notNested = (term: string): string => `there is no ${term}, as its members don't lie within each other`;

function covered(axes: Axes, { name, domains }: Variable, { members, value, place }: Default): Batch {
  const named = domains.flatMap((domain, a) =>
    members[a] === ANY ? [] : [[domain, Int32Array.of(members[a])] as const],
  );
  const terms = extend(axes, named, 1, domains, `terms of ${name} for a value given with *`);
  const values = new Float64Array(terms.origins.length).fill(value);
  return { members: columnsFor(terms, domains), values, placeOf: () => place };
}

/** The batches end to end, without the terms that an earlier one has. */
function firstOfEach(axes: Axes, { domains }: Variable, batches: readonly Batch[]): Batch {
  const all = joinBatches(batches, domains.length);
  if (batches.includes(all)) return all;
  const sizes = domains.map((name) => axes.get(name)?.count as number);
  const { ids, firstRows } = distinctTuples({ count: all.values.length, columns: all.members }, sizes);
  return filterBatch(all, (row) => firstRows[ids[row]] === row);
}

function constantTerms(population: Population, variable: Variable, { listed, rest }: Constants): Batch {
  const domains = variable.domains.map((name) => population.domain(name));
  const present = listed.filter(({ members, path }) => {
    const absent = members.findIndex((member, a) => domains[a].find(member) < 0);
    // Beside *, a misspelt member would get the constant of the rest without anyone noticing.
    if (absent < 0 || rest === undefined || domains[absent].named === 0) return absent < 0;
    throw new ModelError(domains[absent].unknown(members[absent]), { path });
  });
  return {
    members: domains.map((domain, a) => Int32Array.from(present, ({ members }) => domain.find(members[a]))),
    values: Float64Array.from(present, ({ slot }) => slot),
    placeOf: (row) => ({ path: present[row].path }),
  };
}
