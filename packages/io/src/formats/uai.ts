import { formatCount } from "@liftpgm/core";
import type { FactorDeclaration } from "@liftpgm/switched-ljt";
import { parse } from "./grammars/uai.generated";
import type { ImportedModel, Source } from "./source";
import { conditionalFactor, isConditional, ROUNDING, sizeOf } from "./tables";

interface UaiFile {
  readonly isBayesian: boolean;
  readonly numbers: readonly number[];
  readonly offsets: readonly number[];
}

/** Takes a file's numbers in order. */
class Cursor {
  private next = 0;

  constructor(
    private readonly source: Source,
    private readonly file: UaiFile,
  ) {}

  get remaining(): number {
    return this.file.numbers.length - this.next;
  }

  /** The offset of the next number. */
  get at(): number {
    return this.file.offsets[this.next] ?? this.source.end;
  }

  /** The next number, which must be whole and from `least` to `most`. */
  whole(what: string, least: number, most = Infinity): number {
    const number = this.file.numbers[this.next];
    if (!(Number.isInteger(number) && number >= least && number <= most)) {
      const [from, to] = [least, most].map(formatCount);
      const range = least === most ? from : most === Infinity ? `${from} or more` : `${from} to ${to}`;
      throw this.source.error(`expected ${what} (${range}), but found ${number ?? "the end of the file"}`, this.at);
    }
    this.next++;
    return number;
  }

  /** A count, and then as many items. */
  list<T>(what: string, least: number, item: () => T): T[] {
    const items: T[] = [];
    for (let count = this.whole(what, least); count > 0; count--) items.push(item());
    return items;
  }

  /** A table's size, and then its numbers. */
  table(size: number): number[] {
    const { at } = this;
    this.whole("the size of the next table", size, size);
    this.source.reserve(size, at);
    const table = this.file.numbers.slice(this.next, this.next + size);
    this.source.checkTable(table, size, at);
    this.next += size;
    return table;
  }
}

/** A Markov or Bayesian network in the UAI format. Variables and values are named by their indices. */
export function readUai(source: Source): ImportedModel {
  const file = source.parse<UaiFile>(parse);
  const cursor = new Cursor(source, file);
  const lengths = cursor.list("the number of variables", 1, () => {
    const { at } = cursor;
    const length = cursor.whole("a variable's number of values", 1);
    source.reserve(length, at);
    return length;
  });
  const scopes = cursor.list("the number of factors", 0, () => {
    const { at } = cursor;
    const scope = cursor.list("a factor's number of variables", 0, () =>
      cursor.whole("a variable's index", 0, lengths.length - 1),
    );
    if (new Set(scope).size < scope.length) throw source.error("a variable stands twice in this scope", at);
    return scope;
  });

  const children = new Set<number>();
  const factors = scopes.flatMap((scope): FactorDeclaration[] => {
    const { at } = cursor;
    const table = cursor.table(sizeOf(scope.map((variable) => lengths[variable])));
    const last = scope.at(-1);
    if (last === undefined) {
      if (table[0] === 0) throw source.error("this constant factor gives every world weight 0", at);
      return []; // A constant cancels in every answer.
    }
    const over = scope.join(", ");
    if (!file.isBayesian || children.has(last) || !isConditional(table, lengths[last], ROUNDING))
      return [{ over, table }];
    children.add(last);
    return [conditionalFactor(over, String(last), table, lengths[last])];
  });
  if (cursor.remaining > 0) throw source.error("the file goes on after its last table", cursor.at);

  const variables = Object.fromEntries(lengths.map((length, i) => [i, Array.from({ length }, (_, value) => value)]));
  return { model: { kind: "parfactor-model", version: 1, variables, factors } };
}
