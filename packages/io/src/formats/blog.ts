import { formatTerm, unknownName } from "@liftpgm/core";
import type { Member } from "./domains";
import { parse } from "./grammars/blog.generated";
import { type Atom, type Constraint, RelationalModel } from "./relational";
import type { ImportedModel, Source, Word } from "./source";

interface FactorStatement {
  readonly type: "factor";
  readonly variables: readonly { readonly domain: Word; readonly name: Word }[];
  readonly constraints: readonly Constraint[];
  readonly numbers: readonly number[];
  readonly atoms: readonly Atom[];
  readonly at: number;
}

interface Observation {
  readonly type: "obs";
  readonly atom: Atom;
  readonly value: boolean;
}

type Statement =
  | { readonly type: "type"; readonly name: Word }
  | { readonly type: "members"; readonly domain: Word; readonly members: readonly Member[] }
  | { readonly type: "random"; readonly atom: Atom }
  | FactorStatement
  | Observation;

function declareAll(source: Source, model: RelationalModel, statements: readonly Statement[]): void {
  const types = new Map<string, { readonly name: Word; readonly members: (readonly Member[])[] }>();
  const typeOf = ({ text, at }: Word): { readonly members: (readonly Member[])[] } => {
    const type = types.get(text);
    if (!type) throw source.error(unknownName("type", text, types.keys()), at);
    return type;
  };
  for (const statement of statements) {
    if (statement.type === "type") source.declare(types, statement.name, { name: statement.name, members: [] });
  }
  for (const statement of statements) {
    if (statement.type === "members") typeOf(statement.domain).members.push(statement.members);
    if (statement.type === "random") {
      statement.atom.args.forEach(typeOf);
      model.declare(statement.atom);
    }
  }
  for (const { name, members } of types.values()) if (members.length > 0) model.domains.declare(name, members.flat());
}

function addFactor(source: Source, model: RelationalModel, factor: FactorStatement): void {
  const { atoms, constraints, numbers, at } = factor;
  const domains = new Map<string, string>();
  for (const { name, domain } of factor.variables) source.declare(domains, name, domain.text);
  const used = new Set<string>();
  for (const atom of atoms) {
    model.domainsOf(atom).forEach((domain, i) => {
      const argument = atom.args[i];
      model.checkDomain(argument, domains.get(argument.text) ?? domain, domain);
      used.add(argument.text);
    });
  }
  const unused = factor.variables.find(({ name }) => !used.has(name.text))?.name;
  if (unused) throw source.error(`${unused.text} stands in none of this factor's atoms`, unused.at);
  source.checkTable(numbers, 2 ** atoms.length, at);
  source.reserve("table entries", numbers.length, at);
  // BLOG's tables start at true, so turning every axis round is reversing the whole.
  model.addFactor({ atoms, constraints, isVariable: ({ text }) => domains.has(text) }, numbers.toReversed());
}

function observe(source: Source, model: RelationalModel, observations: readonly Observation[]): Map<string, boolean> {
  const values = new Map<string, boolean>();
  for (const { atom, value } of observations) {
    for (const [i, domain] of model.domainsOf(atom).entries()) model.domains.checkMember(domain, atom.args[i]);
    const term = formatTerm({ name: atom.name.text, args: atom.args.map(({ text }) => text) });
    if (values.get(term) === !value) throw source.error(`${term} is observed as both true and false`, atom.name.at);
    values.set(term, value);
  }
  return values;
}

/** A model in the parfactor dialect of BLOG, with its `obs` statements as evidence. */
export function readBlog(source: Source): ImportedModel {
  const statements = source.parse<Statement[]>(parse);
  const model = new RelationalModel(source);
  declareAll(source, model, statements);
  for (const statement of statements) if (statement.type === "factor") addFactor(source, model, statement);
  const observations = statements.filter((statement) => statement.type === "obs");
  if (observations.length === 0) return { model: model.toModel() };
  const values = Object.fromEntries(observe(source, model, observations));
  return { model: model.toModel(), evidence: { source: source.name ?? "obs statements", values } };
}
