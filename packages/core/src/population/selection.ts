import type { Subject } from "../answers";
import { QueryError, TooCostlyError } from "../errors";
import { formatCount } from "../numbers";
import type { Signature } from "./declarations";
import type { Domain } from "./domain";
import { ANY } from "./observations";
import { type Population, speller } from "./population";
import { domainIn, membersOf, type PlacedTerm, readTerm, registerMembers } from "./read-map";
import { join, pick, TupleIndex } from "./tuples";

/** The ground terms that one queried term stands for. */
export interface Selection {
  readonly signature: Signature;
  readonly count: number;
  /**
   * A column per argument. An index from the population's `named` on is a member that the evidence doesn't name;
   * within one query, different indices are different members.
   */
  readonly members: readonly Int32Array[];
  subject(index: number): Subject;
}

export const MAX_ANSWERS = 50_000_000;

/** Reads a query's terms and expands each `*`. New names of a counted domain take members for this query alone. */
export function selectTerms(population: Population, texts: readonly string[]): Selection[] {
  const terms = texts.map((text) => readTerm(population.vocabulary, text, QueryError));
  for (const { signature, args } of terms) {
    args.forEach((member, a) => {
      const domain = population.domain(signature.domains[a]);
      if (member === null || domain.form === "counted" || domain.find(member) >= 0) return;
      throw new QueryError(domain.unknown(member));
    });
  }
  const domains = new Map(population.domains);
  registerMembers(domains, terms, QueryError);
  return terms.map((term, t) => select(population, domains, term, texts[t]));
}

/** Refuses a `*` where one answer is wanted. */
export function requireSingleTerm(text: string, args: readonly (string | null)[]): void {
  if (args.includes(null)) throw new QueryError(`${text} stands for several terms; ask for it with marginals()`);
}

function select(
  population: Population,
  domains: ReadonlyMap<string, Domain>,
  term: PlacedTerm,
  text: string,
): Selection {
  const { signature } = term;
  const own = signature.domains.map((name) => domainIn(domains, name));
  const pattern = membersOf(domains, term);
  const members = existingRows(population, signature, pattern) ?? expand(own, pattern, text);
  const spell = speller(domains, signature);
  const known = signature.domains.map((name) => population.domain(name).named);
  return {
    signature,
    count: members[0]?.length ?? 1,
    members,
    subject(index) {
      const tuple = members.map((column) => column[index]);
      const variable = spell(tuple);
      if (tuple.every((member, a) => member < known[a])) return { variable };
      let standsFor = 0;
      const withoutEvidence = new Set<string>();
      tuple.forEach((member, a) => {
        const name = own[a].nameOf(member);
        const repeated = tuple.some((other, b) => b < a && other === member && own[b] === own[a]);
        if (name === null && !repeated) standsFor = (standsFor || 1) * (own[a].size - member);
        if (name !== null && member >= known[a]) withoutEvidence.add(name);
      });
      return {
        variable,
        ...(standsFor > 0 && { members: standsFor }),
        ...(withoutEvidence.size > 0 && { withoutEvidence: [...withoutEvidence] }),
      };
    },
  };
}

/** Every combination of named members for the stars, each followed by an unnamed one if there is any. */
function expand(domains: readonly Domain[], pattern: readonly number[], text: string): Int32Array[] {
  const choices = pattern.map((member, a) => (member === ANY ? domains[a].named + Math.sign(domains[a].unnamed) : 1));
  const count = choices.reduce((a, b) => a * b, 1);
  if (count > MAX_ANSWERS) {
    const reason = `${text} stands for ${formatCount(count)} terms, and the limit is ${formatCount(MAX_ANSWERS)}; name some of its members`;
    throw new TooCostlyError(reason, count, MAX_ANSWERS);
  }
  let stride = count;
  const columns = pattern.map((member, a) => {
    const column = new Int32Array(count);
    stride /= choices[a];
    if (member !== ANY) return column.fill(member);
    for (let i = 0; i < count; i++) column[i] = Math.floor(i / stride) % choices[a];
    return column;
  });
  // Two stars over one domain stand for two different unnamed members, as far as there are enough.
  columns.forEach((column, a) => {
    const { named, size } = domains[a];
    for (const earlier of columns.filter((_, b) => b < a && domains[b] === domains[a])) {
      for (let i = 0; i < count; i++)
        if (column[i] >= named && earlier[i] === column[i] && column[i] + 1 < size) column[i]++;
    }
  });
  return columns;
}

/** For a term with `*` over a `rows` domain's variable, the matching rows that the tables have, in their order. */
function existingRows(
  population: Population,
  signature: Signature,
  pattern: readonly number[],
): Int32Array[] | undefined {
  const { domains } = signature;
  if (!pattern.includes(ANY) || !domains.some((name) => population.domain(name).form === "rows")) return undefined;
  const sources = [
    ...population.tables
      .filter((table) => domains.every((name) => table.members.has(name)))
      .map((table) => domains.map((name) => table.members.get(name)?.[0] as Int32Array)),
    ...[...population.observations]
      .filter(([name]) => population.vocabulary.signatures.get(name)?.domains.join() === domains.join())
      .map(([, observations]) => observations.members),
  ];
  if (sources.length === 0) return undefined;
  const columns = domains.map((_, a) =>
    join(
      sources.map((source) => source[a]),
      Int32Array,
    ),
  );
  const { ids } = new TupleIndex(columns, columns[0].length);
  const rows: number[] = [];
  for (let row = 0, seen = 0; row < ids.length; row++) {
    if (ids[row] < seen) continue;
    seen++;
    if (pattern.every((member, a) => (member === ANY ? columns[a][row] >= 0 : columns[a][row] === member)))
      rows.push(row);
  }
  const kept = new Int32Array(rows);
  return columns.map((column) => pick(column, kept));
}
