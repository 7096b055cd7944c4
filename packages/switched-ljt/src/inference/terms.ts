import {
  findValue,
  type Population,
  QueryError,
  type Selection,
  selectTerms,
  textOf,
  unknownName,
} from "@liftpgm/core";
import type { Structure, Variable } from "../model/structure";

export interface GroundTerm {
  readonly variable: Variable;
  readonly members: readonly number[];
}

/** `count(Sick=true)` */
export interface CountTerm {
  readonly text: string;
  readonly variable: Variable;
  readonly value: number;
}

export type Query = readonly (Selection | CountTerm)[];

export const isCount = (part: Query[number]): part is CountTerm => "value" in part;

/**
 * Names who each argument is. A group stands for any one of its members: the same one in all terms, but within a
 * term a further one each time, as far as there are enough.
 */
export function personsOf(population: Population, { variable: { domains }, members }: GroundTerm): string[] {
  return members.map((member, a) => {
    const earlier = members.filter((other, b) => b < a && other === member && domains[b] === domains[a]).length;
    return `${member} ${Math.min(earlier, population.domain(domains[a]).weightOf(member) - 1)} ${domains[a]}`;
  });
}

export function termAt({ signature, members }: Selection, index: number): GroundTerm {
  return { variable: signature as Variable, members: members.map((column) => column[index]) };
}

const COUNT = /^\s*count\s*\(([^=]*)(?:=(.*))?\)\s*$/s;

function readCount({ signatures }: Structure, text: string): CountTerm | undefined {
  const match = COUNT.exec(text);
  if (!match || (match[2] === undefined && signatures.has("count"))) return undefined;
  const name = textOf(match[1])
    .replace(/\(\s*\*\s*\)/, "")
    .trim();
  const variable = signatures.get(name);
  if (!variable) throw new QueryError(unknownName("variable", name, signatures.keys()));
  if (variable.domains.length !== 1) throw new QueryError(`${text} needs a variable with one argument`);
  if (match[2] === undefined)
    throw new QueryError(`${text} needs a value, as in count(${name}=${variable.values.at(-1)})`);
  const value = findValue(variable.values, match[2].trim());
  if (value < 0) throw new QueryError(unknownName(`value of ${name}`, match[2].trim(), variable.values));
  return { text: `count(${name}=${variable.values[value]})`, variable, value };
}

/** A bare `*` stands for every variable without arguments. */
function expanded({ signatures }: Structure, text: string): string | string[] {
  if (text !== "*" || signatures.has(text)) return text;
  const ground = [...signatures.values()].filter(({ domains, isSelector }) => domains.length === 0 && !isSelector);
  if (ground.length > 0) return ground.map(({ name }) => name);
  const example = signatures.values().find(({ domains }) => domains.length > 0);
  const advice = example ? `; ask for one such as ${example.name}(${example.domains.map(() => "*")})` : "";
  throw new QueryError(`* stands for the variables without arguments, and there are none${advice}`);
}

export function readQuery(structure: Structure, population: Population, asked: readonly string[]): Query {
  const texts = asked.flatMap((text) => expanded(structure, text));
  const counts = texts.map((text) => readCount(structure, text));
  const selections = selectTerms(
    population,
    texts.filter((_, t) => !counts[t]),
  ).values();
  return counts.map((count) => count ?? (selections.next().value as Selection));
}
