import { formatTerm, unknownName } from "@liftpgm/core";
import type { FactorDeclaration, ParfactorModel } from "@liftpgm/switched-ljt";
import { Domains } from "./domains";
import type { Source, Word } from "./source";

export interface Atom {
  readonly name: Word;
  readonly args: readonly Word[];
}

export interface Constraint {
  readonly left: Word;
  readonly right: Word;
  readonly equal: boolean;
}

/** What a factor ranges over, in the file's own words. */
export interface Scope {
  readonly atoms: readonly Atom[];
  readonly constraints: readonly Constraint[];
  /** Tells a logical variable from a member. */
  isVariable(argument: Word): boolean;
}

interface LogicalVariable {
  readonly name: string;
  readonly domain: string;
}

/** One letter where possible: the engine refuses a longer name that is also a member's. */
const variableName = (index: number): string => "XYZUVWABCDEFGHIJKLMNOPQRST"[index] ?? `_${index}`;

/** Collects a model over Boolean predicates, which is what MLN and BLOG files both describe. */
export class RelationalModel {
  readonly domains: Domains;
  private readonly predicates = new Map<string, readonly string[]>();
  private readonly factors: FactorDeclaration[] = [];

  constructor(private readonly source: Source) {
    this.domains = new Domains(source);
  }

  /** Declares a predicate, whose arguments are its domains. */
  declare({ name, args }: Atom): void {
    const domains = args.map(({ text }) => text);
    this.source.reserve("variables", 1, name.at);
    this.source.declare(this.predicates, name, domains);
  }

  declares(name: Word): boolean {
    return this.predicates.has(name.text);
  }

  /** The domain of each argument. */
  domainsOf({ name, args }: Atom): readonly string[] {
    const domains = this.predicates.get(name.text);
    if (!domains) throw this.source.error(unknownName("predicate", name.text, this.predicates.keys()), name.at);
    if (domains.length === args.length) return domains;
    const declared = formatTerm({ name: name.text, args: domains });
    throw this.source.error(`the arguments here don't match the declaration ${declared}`, name.at);
  }

  /** `table` runs through the atoms' values, false before true. */
  addFactor({ atoms, constraints, isVariable }: Scope, table: number[]): void {
    const variables = new Map<string, LogicalVariable>();
    const where: string[] = [];

    // A member in an atom becomes a logical variable that `where` ties to it.
    const argumentFor = (word: Word, domain: string): string => {
      const key = isVariable(word) ? word.text : `${domain} ${word.text}`;
      let variable = variables.get(key);
      if (!variable) {
        variable = { name: variableName(variables.size), domain };
        variables.set(key, variable);
        if (!isVariable(word)) where.push(`${variable.name} = ${this.member(domain, word)}`);
      }
      this.checkDomain(word, variable.domain, domain);
      return variable.name;
    };
    const over = atoms.map((atom) => {
      const args = this.domainsOf(atom).map((domain, i) => argumentFor(atom.args[i], domain));
      return formatTerm({ name: atom.name.text, args });
    });

    const variableOf = (word: Word): LogicalVariable => {
      const variable = isVariable(word) && variables.get(word.text);
      if (!variable) throw this.source.error(`${word.text} is not a logical variable of any atom here`, word.at);
      return variable;
    };
    for (const { left, right, equal } of constraints) {
      const [first, second] = isVariable(left) ? [left, right] : [right, left];
      const { name, domain } = variableOf(first);
      if (isVariable(second)) this.checkDomain(second, variableOf(second).domain, domain);
      const other = isVariable(second) ? variableOf(second).name : this.member(domain, second);
      where.push(`${name} ${equal ? "=" : "!="} ${other}`);
    }
    this.factors.push({ over: over.join(", "), ...(where.length > 0 && { where: where.join(", ") }), table });
  }

  /** Refuses a logical variable that is used with a second domain. */
  checkDomain(variable: Word, known: string, used: string): void {
    if (known === used) return;
    throw this.source.error(`${variable.text} ranges over ${known}, but ${used} is needed here`, variable.at);
  }

  toModel(): ParfactorModel {
    if (this.predicates.size === 0) throw this.source.error("the file declares no predicate", this.source.end);
    const used = new Set([...this.predicates.values()].flat());
    // These formats let a predicate share its name with a domain, which a table's header couldn't tell apart.
    const rename = (domain: string): string => {
      let name = domain;
      while (this.predicates.has(name) || (name !== domain && used.has(name))) name += "_domain";
      return name;
    };
    const domains = [...used].map((domain) => [rename(domain), this.domains.declarationOf(domain)]);
    const variables = [...this.predicates].map(([name, args]) => [
      formatTerm({ name, args: args.map(rename) }),
      [false, true],
    ]);
    return {
      kind: "parfactor-model",
      version: 1,
      ...(used.size > 0 && { domains: Object.fromEntries(domains) }),
      variables: Object.fromEntries(variables),
      factors: this.factors,
    };
  }

  private member(domain: string, word: Word): string {
    this.domains.checkMember(domain, word);
    return `"${word.text}"`;
  }
}
