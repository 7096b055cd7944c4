import { type LiftpgmError, type Place, QueryError } from "./errors";
import { textOf } from "./names";

/** `I(aspirin,*)` is `{ name: "I", args: ["aspirin", null] }`: null stands for `*`. */
export interface Term {
  readonly name: string;
  readonly args: readonly (string | null)[];
}

/** An error class that takes a reason and a place. */
export type ErrorClass = new (reason: string, place?: Place) => LiftpgmError;

const TERM = /^([^(),]+)(?:\((.*)\))?$/s;
const ARGUMENT = /\s*(?!\s)(?:"((?:[^"]|"")*)"\s*|((?:[^,()"]|\([^()]*\))(?:[^,()]|\([^()]*\))*))(,|$)/y;

/** Splits `a, "b, c", *` at its commas; undefined if it is malformed. As in CSV, `""` in quotes is a quote. */
export function parseArguments(text: string): (string | null)[] | undefined {
  const args: (string | null)[] = [];
  ARGUMENT.lastIndex = 0;
  for (let match = ARGUMENT.exec(text); match; match = ARGUMENT.exec(text)) {
    const [, quoted, bare, separator] = match;
    const name = quoted?.replaceAll('""', '"') ?? bare.trim();
    if (name === "") return undefined;
    args.push(name === "*" && quoted === undefined ? null : name);
    if (!separator) return args;
  }
  return undefined;
}

/** Reads `Epid`, `H(john)` or `I(*, "Smith, J.")`. A malformed term raises `Fault` at `place`. */
export function parseTerm(text: string, Fault: ErrorClass = QueryError, place?: Place): Term {
  const match = TERM.exec(textOf(text).trim());
  const args = match?.[2] === undefined ? [] : parseArguments(match[2]);
  if (!match || !args) throw new Fault(`"${text}" is not a term; write Name or Name(argument, ...)`, place);
  return { name: match[1].trim(), args };
}

/** An argument as {@link parseArguments} reads it back. */
export function formatArgument(name: string | null): string {
  if (name === null) return "*";
  return /[,()"]|^\*$|^\s|\s$/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
}

export function formatTerm({ name, args }: Term): string {
  return args.length === 0 ? name : `${name}(${args.map(formatArgument).join(",")})`;
}
