import {
  findValue,
  formatTerm,
  listNames,
  ModelError,
  type Path,
  parseArguments,
  parseTerm,
  textOf,
  unknownName,
} from "@liftpgm/core";
import type { Equality, FactorAtom, GateCondition, Membership, Structure, Variable } from "./structure";

export type Names = Pick<Structure, "domains" | "signatures">;

const CLAUSE = /(?:"[^"]*"|\([^()]*\)|\[(?:"[^"]*"|[^[\]"])*\]|[^,])+/g;
const COMPARISON = /^([^=]*?)(!=|==?)(.*)$/s;
const MEMBERSHIP = /^([^\s=!]+)\s+(not\s+)?in(?:\s*\[(.*)\]|\s+([^[].*))$/s;

function clausesOf(text = ""): string[] {
  return (textOf(text).match(CLAUSE) ?? []).map((clause) => clause.trim()).filter(Boolean);
}

function fail(reason: string, path: Path): never {
  throw new ModelError(reason, { path });
}

/** `X != ann, X != bob` as `X not in [ann, bob]`, which leaves the two in one cell. */
function withExclusionsMerged(memberships: readonly Membership[]): Membership[] {
  const exclusions = memberships.filter(({ holds }) => !holds);
  const merged = [...new Set(exclusions.map(({ logvar }) => logvar))].map((logvar) => ({
    logvar,
    members: exclusions.flatMap((exclusion) => (exclusion.logvar === logvar ? exclusion.members : [])),
    holds: false,
  }));
  return [...memberships.filter(({ holds }) => holds), ...merged];
}

/** Reads the `over`, `where` and `when` of one factor. `over` comes first, as it declares the logical variables. */
export class ClauseReader {
  private readonly logvars: string[] = [];
  /** The domain of each logical variable. */
  readonly domains: string[] = [];

  constructor(private readonly names: Names) {}

  over(text: string, path: Path): FactorAtom[] {
    const atoms = clausesOf(text).map((clause) => this.atom(clause, path, true));
    const selector = atoms.find(({ variable }) => variable.isSelector)?.variable;
    if (selector) fail(`${selector.name} is a selector, which belongs in "when"`, path);
    return atoms.length > 0 ? atoms : fail("must name at least one variable", path);
  }

  where(text: string | undefined, path: Path): { equalities: Equality[]; memberships: Membership[] } {
    const constraints = clausesOf(text).map((clause) => this.constraint(clause, path));
    return {
      equalities: constraints.filter((constraint) => "left" in constraint),
      memberships: withExclusionsMerged(constraints.filter((constraint) => "members" in constraint)),
    };
  }

  when(text: string | undefined, path: Path): GateCondition[] {
    return clausesOf(text).map((clause) => {
      const [, left, operator, right] =
        COMPARISON.exec(clause) ?? fail(`"${clause}" is no condition; write Selector = value`, path);
      const { variable, args } = this.atom(left, path);
      if (!variable.isSelector) fail(`${variable.name} is a variable; a gate needs one of the "selectors"`, path);
      const name = right.trim().replace(/^"(.*)"$/s, "$1");
      const value = findValue(variable.values, name);
      if (value < 0) fail(unknownName(`value of ${variable.name}`, name, variable.values), path);
      const differs = operator === "!=";
      return {
        variable,
        args,
        opens: variable.values.map((_, other) => (other === value) !== differs),
        text: `${left.trim()} ${differs ? "!=" : "="} ${variable.values[value]}`,
      };
    });
  }

  atom(text: string, path: Path, declares = false): FactorAtom {
    const { name, args } = parseTerm(text, ModelError, { path });
    const { signatures } = this.names;
    const variable = signatures.get(name) ?? fail(unknownName("variable", name, signatures.keys()), path);
    if (args.length !== variable.domains.length) {
      const declared = formatTerm({ name, args: variable.domains });
      fail(`${text.trim()} has the wrong number of arguments; the variable is ${declared}`, path);
    }
    if (declares) args.forEach((arg, a) => void this.declare(arg, variable, a, path));
    return { variable, args: args.map((arg, a) => this.logvar(arg ?? "*", path, variable.domains[a])) };
  }

  private declare(name: string | null, variable: Variable, position: number, path: Path): void {
    if (name === null) fail(`${variable.name} needs a logical variable, such as X, in place of *`, path);
    if (this.logvars.includes(name)) return;
    const domain = variable.domains[position];
    if (name.length > 1 && this.names.domains.get(domain)?.members.includes(name)) {
      fail(`"${name}" would be read as a logical variable; for the member, write X and add "where: X = ${name}"`, path);
    }
    this.logvars.push(name);
    this.domains.push(domain);
  }

  private logvar(name: string, path: Path, domain?: string): number {
    const index = this.logvars.indexOf(name);
    if (index < 0) fail(`"${name}" is no logical variable of this factor (${listNames(this.logvars) || "none"})`, path);
    if (domain !== undefined && this.domains[index] !== domain) {
      fail(`${name} stands for members of both ${this.domains[index]} and ${domain}`, path);
    }
    return index;
  }

  private constraint(clause: string, path: Path): Equality | Membership {
    const membersIn = (text: string): string[] => {
      const members = parseArguments(text);
      return members && !members.includes(null) ? (members as string[]) : fail(`"${clause}" names no members`, path);
    };
    const membership = MEMBERSHIP.exec(clause);
    if (membership) {
      const [, name, negation, list, group] = membership;
      const logvar = this.logvar(name, path);
      if (group !== undefined && this.names.domains.get(this.domains[logvar])?.form !== "groups") {
        fail(`${this.domains[logvar]} has no groups; list members as ${name} in [a, b]`, path);
      }
      return { logvar, members: membersIn(list ?? group), holds: !negation };
    }
    const [, first, operator, second] =
      COMPARISON.exec(clause) ?? fail(`"${clause}" is no constraint; write X = Y, X != ann or X in [ann, bob]`, path);
    const sides = [first.trim(), second.trim()];
    const [name, other] = this.logvars.includes(sides[1]) && !this.logvars.includes(sides[0]) ? sides.reverse() : sides;
    const left = this.logvar(name, path);
    const holds = operator !== "!=";
    // Where any name can become a member, a lone capital is far more likely a slip for a logical variable.
    const isOpen = this.names.domains.get(this.domains[left])?.members.length === 0;
    if (isOpen && /^[A-Z]$/.test(other) && !this.logvars.includes(other)) {
      fail(`${other} is no logical variable of this factor; if it is a member, put it in double quotes`, path);
    }
    if (this.logvars.includes(other)) return { left, right: this.logvar(other, path, this.domains[left]), holds };
    if (!other.startsWith('"') && /[=]|\s(and|or)\s/.test(other))
      fail(`separate the constraints in "${clause}" by commas`, path);
    return { logvar: left, members: membersIn(other), holds };
  }
}
