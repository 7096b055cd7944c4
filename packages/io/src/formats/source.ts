import { formatCount, ModelError, type Place, type SourcedMap, TooCostlyError } from "@liftpgm/core";
import type { ParfactorModel } from "@liftpgm/switched-ljt";

/** What another tool's file holds. */
export interface ImportedModel {
  readonly model: ParfactorModel;
  /** The file's own observations, if it has any. */
  readonly evidence?: SourcedMap;
}

/** A name, and the offset in the text at which it stands. */
export interface Word {
  readonly text: string;
  readonly at: number;
}

/** The most that a file may hold of each, once its defaults and formulas are written out. */
const LIMITS = {
  "table entries": 10_000_000,
  variables: 200_000,
  values: 1_000_000,
  factors: 200_000,
  rows: 500_000,
  "variables in scopes": 2_000_000,
} as const;

export type Limited = keyof typeof LIMITS;

/** What a generated parser reports while it runs. */
interface ParserHooks {
  onName(at: number): void;
  reserve(what: Limited, amount: number, at: number): void;
  onNumber?(number: number, at: number): void;
}

interface ParserError extends SyntaxError {
  readonly location: { readonly start: { readonly offset: number } };
  /** Null where the grammar itself gave the message. */
  readonly expected: readonly Expectation[] | null;
}

interface Expectation {
  readonly type: string;
  readonly text?: string;
  readonly description?: string;
}

function describeExpected(expected: readonly Expectation[]): string {
  const options = new Set(expected.flatMap(({ text, description }) => (text ? `"${text}"` : (description ?? []))));
  return options.size === 0 ? "unexpected text" : `expected ${[...options].join(" or ")}`;
}

/** A file's text while it is read: turns offsets into errors with a line and a column. */
export class Source {
  private readonly text: string;
  private readonly reserved = new Map<Limited, number>();

  constructor(
    text: string,
    private readonly mostNames: number,
    readonly name?: string,
  ) {
    this.text = text
      .replace(/^\ufeff/, "")
      .replace(/\r\n?/g, "\n")
      .normalize();
  }

  /** The syntax tree from a generated parser. */
  parse<Tree>(parser: (text: string, hooks: ParserHooks) => unknown, onNumber?: ParserHooks["onNumber"]): Tree {
    let names = 0;
    const onName = (at: number): void => this.checkLimit("names", ++names, this.mostNames, at);
    try {
      return parser(this.text, { onName, onNumber, reserve: this.reserve.bind(this) }) as Tree;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      const { location, expected, message } = error as ParserError;
      const at = location.start.offset;
      throw this.error(expected ? `${describeExpected(expected)}, but found ${this.describe(at)}` : message, at);
    }
  }

  get end(): number {
    return this.text.trimEnd().length;
  }

  placeAt(offset: number): Place {
    let [line, start] = [1, 0];
    for (let i = this.text.indexOf("\n"); i >= 0 && i < offset; i = this.text.indexOf("\n", i + 1)) {
      line++;
      start = i + 1;
    }
    return { source: this.name, line, column: offset - start + 1 };
  }

  error(reason: string, at: number): ModelError {
    return new ModelError(reason, this.placeAt(at));
  }

  /** Adds `word` to `declared`, refusing a second declaration. */
  declare<T>(declared: Map<string, T>, word: Word, value: T): void {
    if (declared.has(word.text)) throw this.error(`${word.text} is declared twice`, word.at);
    declared.set(word.text, value);
  }

  /** Counts something towards its limit. Call it before that is built. */
  reserve(what: Limited, amount: number, at: number): void {
    const total = (this.reserved.get(what) ?? 0) + amount;
    this.reserved.set(what, total);
    this.checkLimit(what, total, LIMITS[what], at);
  }

  /** Refuses `numbers` unless they are `size` weights. */
  checkTable(numbers: readonly number[], size: number, at: number): void {
    if (numbers.length !== size)
      throw this.error(`expected ${formatCount(size)} numbers, but found ${numbers.length}`, at);
    const stray = numbers.find((number) => !(number >= 0 && number < Infinity));
    if (stray !== undefined) throw this.error(`a table's numbers must be finite and 0 or more, not ${stray}`, at);
  }

  private checkLimit(what: string, amount: number, limit: number, at: number): void {
    if (amount <= limit) return;
    const reason = `up to here the file has ${formatCount(amount)} ${what}, and the limit is ${formatCount(limit)}`;
    throw new TooCostlyError(reason, amount, limit, this.placeAt(at));
  }

  private describe(at: number): string {
    if (at >= this.text.length) return "the end of the file";
    const word = /^(?:[\p{L}\p{N}_.+-]+|.)/u.exec(this.text.slice(at, at + 30));
    return word ? JSON.stringify(word[0]) : "the end of the line";
  }
}
