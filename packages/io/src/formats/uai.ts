import { formatCount } from "@liftpgm/core";
import type { FactorDeclaration } from "@liftpgm/switched-ljt";
import { parse } from "./grammars/uai.generated";
import type { ImportedModel, Limited, Source } from "./source";
import { conditionalFactor, isConditional, ROUNDING, sizeOf } from "./tables";

interface UaiFactor {
  readonly scope: readonly number[];
  readonly table: number[];
}

interface UaiFile {
  /** How many values each variable has. */
  readonly lengths: readonly number[];
  readonly factors: readonly UaiFactor[];
}

/** Each `yield` waits for the file's next number, and gets undefined at its end. */
type Reading<T> = Generator<void, T, number | undefined>;

class UaiReader {
  /** The offset of the last number. */
  at = 0;

  constructor(private readonly source: Source) {}

  *file(): Reading<UaiFile> {
    const { source } = this;
    const lengths: number[] = [];
    for (let left = yield* this.count("variables", "the number of variables", 1); left > 0; left--) {
      lengths.push(yield* this.count("values", "a variable's number of values", 1));
    }
    const scopes: number[][] = [];
    const entriesOf = (scope: readonly number[]): number => sizeOf(scope.map((variable) => lengths[variable]));
    for (let left = yield* this.count("factors", "the number of factors", 0); left > 0; left--) {
      const scope = yield* this.scope(lengths.length);
      source.reserve("table entries", entriesOf(scope), this.at);
      scopes.push(scope);
    }
    const factors: UaiFactor[] = [];
    for (const scope of scopes) {
      const table = yield* this.table(entriesOf(scope));
      // A constant cancels in every answer.
      if (scope.length > 0) factors.push({ scope, table });
      else if (table[0] === 0) throw source.error("this constant factor gives every world weight 0", this.at);
    }
    if ((yield) !== undefined) throw source.error("the file goes on after its last table", this.at);
    return { lengths, factors };
  }

  private *scope(variables: number): Reading<number[]> {
    const length = this.whole(yield, "a factor's number of variables", 0, variables);
    const { at } = this;
    this.source.reserve("variables in scopes", length, at);
    const scope: number[] = [];
    while (scope.length < length) scope.push(this.whole(yield, "a variable's index", 0, variables - 1));
    if (new Set(scope).size < length) throw this.source.error("a variable stands twice in this scope", at);
    return scope;
  }

  private *table(size: number): Reading<number[]> {
    this.whole(yield, "the size of the next table", size, size);
    const { at } = this;
    const table: number[] = [];
    while (table.length < size) {
      const number = yield;
      if (number === undefined) break;
      table.push(number);
    }
    this.source.checkTable(table, size, at);
    return table;
  }

  private *count(limited: Limited, what: string, least: number): Reading<number> {
    const count = this.whole(yield, what, least);
    this.source.reserve(limited, count, this.at);
    return count;
  }

  /** Refuses the number unless it is whole and from `least` to `most`. */
  private whole(number: number | undefined, what: string, least: number, most = Infinity): number {
    if (number !== undefined && Number.isInteger(number) && number >= least && number <= most) return number;
    const [from, to] = [least, most].map(formatCount);
    const range = least === most ? from : most === Infinity ? `${from} or more` : `${from} to ${to}`;
    throw this.source.error(`expected ${what} (${range}), but found ${number ?? "the end of the file"}`, this.at);
  }
}

/** A Markov or Bayesian network in the UAI format. Variables and values are named by their indices. */
export function readUai(source: Source): ImportedModel {
  const reader = new UaiReader(source);
  const reading = reader.file();
  reading.next();
  const isBayesian = source.parse<boolean>(parse, (number, at) => {
    reader.at = at;
    reading.next(number);
  });
  reader.at = source.end;
  const { lengths, factors: given } = reading.next().value as UaiFile;

  const children = new Set<number>();
  const factors = given.map(({ scope, table }): FactorDeclaration => {
    const [over, last] = [scope.join(", "), scope[scope.length - 1]];
    if (!isBayesian || children.has(last) || !isConditional(table, lengths[last], ROUNDING)) return { over, table };
    children.add(last);
    return conditionalFactor(over, String(last), table, lengths[last]);
  });
  const variables = Object.fromEntries(lengths.map((length, i) => [i, Array.from({ length }, (_, value) => value)]));
  return { model: { kind: "parfactor-model", version: 1, variables, factors } };
}
