import { parseTerm, QueryError, type Selection, type Subject, selectTerms } from "@liftpgm/core";
import { indicesWhere, pickTuples } from "../columns";
import { nestingTest } from "../evidence/axes";
import { notNested } from "../evidence/known";
import type { Lifting } from "../lifting/lifting";

/** One queried text: the ground terms that it needs, and for a derived term their weights. */
export interface Part {
  readonly selections: readonly Selection[];
  readonly weights?: readonly number[];
  /** How many answers it has. */
  readonly count: number;
  subject(index: number): Subject;
}

/** An answer as a weighted sum of the query's ground terms. */
export type Combination = readonly (readonly [term: number, weight: number])[];

/** The answers that some texts ask for. */
export class Query {
  readonly parts: readonly Part[];
  readonly count: number;
  /** The first answer of each part. */
  readonly starts: Int32Array;

  constructor(lifting: Lifting, texts: readonly string[]) {
    const { derived } = lifting.network;
    const definitions = texts.map((text) => {
      const { name, args } = derived.size > 0 ? parseTerm(text) : { name: "", args: [] };
      if (derived.has(name) && args.length > 0) throw new QueryError(`${name} is derived, and takes no arguments`);
      return { name, terms: derived.get(name) };
    });
    const ground = definitions.map(({ terms }, t) => terms?.map(([text]) => text) ?? [texts[t]]);
    const flat = ground.flat();
    const selections = selectTerms(lifting.population, flat).map((selection, s) =>
      existing(lifting, selection, flat[s]),
    );
    let [used, count] = [0, 0];
    this.starts = new Int32Array(texts.length);
    this.parts = definitions.map(({ name, terms }, t): Part => {
      const own = selections.slice(used, used + ground[t].length);
      const part = terms
        ? { selections: own, weights: terms.map(([, weight]) => weight), count: 1, subject: () => ({ variable: name }) }
        : { selections: own, count: own[0].count, subject: own[0].subject };
      this.starts[t] = count;
      used += own.length;
      count += part.count;
      return part;
    });
    this.count = count;
  }

  get selections(): Selection[] {
    return this.parts.flatMap(({ selections }) => selections);
  }

  subject(index: number): Subject {
    let [low, high] = [0, this.parts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (this.starts[middle] <= index) low = middle;
      else high = middle - 1;
    }
    return this.parts[low].subject(index - this.starts[low]);
  }

  /** By answer, over the terms of `selections`. */
  combinations(): Combination[] {
    let term = 0;
    return this.parts.flatMap(({ weights, count }): Combination[] =>
      weights ? [weights.map((weight) => [term++, weight])] : Array.from({ length: count }, () => [[term++, 1]]),
    );
  }
}

/** Without the combinations of members that nesting rules out. */
function existing(lifting: Lifting, selection: Selection, text: string): Selection {
  const { signature, members, count } = selection;
  const isNested = nestingTest(lifting.members, signature.domains, members);
  if (!isNested) return selection;
  const rows = indicesWhere(count, isNested);
  if (rows.length === 0 && !parseTerm(text).args.includes(null)) throw new QueryError(notNested(text));
  const { columns } = pickTuples({ columns: members }, rows);
  return { signature, count: rows.length, members: columns, subject: (index) => selection.subject(rows[index]) };
}
