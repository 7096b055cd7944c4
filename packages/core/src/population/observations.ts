import { EvidenceError, formatPlace, type Place } from "../errors";
import type { Signature } from "./declarations";
import { join, pick, TupleIndex } from "./tuples";

/** Some terms of one variable with their values, from one table or map. NaN is unobserved. */
export interface Batch {
  /** A column of member indices per argument. */
  readonly members: readonly Int32Array[];
  /** Numbers, or indices into a discrete variable's values. */
  readonly values: Float64Array;
  placeOf(row: number): Place;
}

/** An argument of a {@link Default} that was written `*`. */
export const ANY = -1;

/** A value for all terms that match and aren't set otherwise. */
export interface Default {
  readonly members: readonly number[];
  readonly value: number;
  readonly place: Place;
}

/** Spells a term from its members, {@link ANY} included. */
export type Speller = (members: readonly number[]) => string;

const starsOf = ({ members }: Default): number => members.filter((member) => member === ANY).length;
export const matches = (pattern: readonly number[], members: ArrayLike<number>): boolean =>
  pattern.every((member, i) => member === ANY || member === members[i]);

/** What is known of one variable: distinct terms with values, none NaN, in order of first appearance. Immutable. */
export class Observations implements Batch {
  readonly members: readonly Int32Array[];
  readonly values: Float64Array;
  readonly placeOf: (row: number) => Place;
  /** Those with the fewest `*` come first, and the first that matches a term holds. */
  readonly defaults: readonly Default[];
  private index?: TupleIndex;

  constructor(batch: Batch, defaults: readonly Default[]) {
    this.members = batch.members;
    this.values = batch.values;
    this.placeOf = batch.placeOf;
    this.defaults = defaults.toSorted((a, b) => starsOf(a) - starsOf(b));
  }

  get count(): number {
    return this.values.length;
  }

  /** The row of the term with these members, or -1. */
  find(members: ArrayLike<number>): number {
    this.index ??= new TupleIndex(this.members, this.count);
    return this.index.find(members);
  }

  /** The term's own value, else its default, else NaN. */
  valueAt(members: ArrayLike<number>): number {
    const row = this.find(members);
    if (row >= 0) return this.values[row];
    return this.defaults.find((entry) => matches(entry.members, members))?.value ?? Number.NaN;
  }
}

/** The rows of `batch` that pass, without a copy if all do. `keep` is called once a row, in order. */
export function filterBatch(batch: Batch, keep: (row: number) => boolean): Batch {
  const kept = new Int32Array(batch.values.length);
  let count = 0;
  for (let row = 0; row < kept.length; row++) if (keep(row)) kept[count++] = row;
  if (count === kept.length) return batch;
  const rows = kept.subarray(0, count);
  const { placeOf } = batch;
  return {
    members: batch.members.map((column) => pick(column, rows)),
    values: pick(batch.values, rows),
    placeOf: (row) => placeOf(rows[row]),
  };
}

export function observedRows(batch: Batch): Batch {
  const { values } = batch;
  return values.includes(Number.NaN) ? filterBatch(batch, (row) => !Number.isNaN(values[row])) : batch;
}

export function joinBatches(batches: readonly Batch[], arity: number): Batch {
  const parts = batches.filter(({ values }) => values.length > 0);
  if (parts.length === 1) return parts[0];
  const places = parts.map(({ values, placeOf }) => ({ length: values.length, placeOf }));
  return {
    members: Array.from({ length: arity }, (_, a) =>
      join(
        parts.map(({ members }) => members[a]),
        Int32Array,
      ),
    ),
    values: join(
      parts.map(({ values }) => values),
      Float64Array,
    ),
    placeOf(row) {
      let [part, rest] = [0, row];
      while (rest >= places[part].length) rest -= places[part++].length;
      return places[part].placeOf(rest);
    },
  };
}

/** The error for one term with two values, which names both places. */
export function conflictError(
  term: string,
  first: { readonly value: number | string; readonly place: Place },
  second: { readonly value: number | string; readonly place: Place },
): EvidenceError {
  const sameSource = first.place.source === second.place.source;
  const earlier = formatPlace(sameSource ? { ...first.place, source: undefined } : first.place) || "an earlier entry";
  return new EvidenceError(`${term} is ${second.value} here, but ${first.value} in ${earlier}`, second.place);
}

/** Joins batches and defaults. A term that is repeated with its value counts once; with another, it is an error. */
export function collect(
  signature: Signature,
  spell: Speller,
  batches: readonly Batch[],
  defaults: readonly Default[],
): Observations {
  const shown = (value: number, place: Place) => ({ value: signature.values?.[value] ?? value, place });
  defaults.forEach((second, i) => {
    for (const first of defaults.slice(0, i)) {
      const both = first.members.map((member, a) => (member === ANY ? second.members[a] : member));
      if (first.value !== second.value && starsOf(first) === starsOf(second) && matches(second.members, both)) {
        throw conflictError(spell(both), shown(first.value, first.place), shown(second.value, second.place));
      }
    }
  });
  const all = joinBatches(batches.map(observedRows), signature.domains.length);
  const { members, values, placeOf } = all;
  const index = new TupleIndex(members, values.length);
  if (index.distinct === values.length) return new Observations(all, defaults);
  const { ids } = index;
  const firstRows = new Int32Array(index.distinct);
  let seen = 0;
  const distinct = filterBatch(all, (row) => {
    if (ids[row] === seen) firstRows[seen++] = row;
    const first = firstRows[ids[row]];
    if (values[first] === values[row]) return first === row;
    const term = spell(members.map((column) => column[row]));
    throw conflictError(term, shown(values[first], placeOf(first)), shown(values[row], placeOf(row)));
  });
  return new Observations(distinct, defaults);
}

/** `known` without the terms and defaults that `mentioned` has, whatever their values there, and with `given`. */
export function override(
  known: Observations,
  given: Observations,
  mentioned: { readonly batch: Batch; readonly defaults: readonly Default[] },
): Observations {
  const values = known.values.slice();
  mentioned.batch.values.forEach((_, row) => {
    const earlier = known.find(mentioned.batch.members.map((column) => column[row]));
    if (earlier >= 0) values[earlier] = Number.NaN;
  });
  const kept = observedRows({ members: known.members, values, placeOf: known.placeOf });
  const replaced = new Set(mentioned.defaults.map(({ members }) => members.join()));
  return new Observations(joinBatches([kept, given], known.members.length), [
    ...given.defaults,
    ...known.defaults.filter(({ members }) => !replaced.has(members.join())),
  ]);
}
