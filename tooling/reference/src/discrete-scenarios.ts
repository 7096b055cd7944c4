import type { Label, Random } from "@liftpgm/core";
import type { FactorDeclaration, ParfactorModel } from "@liftpgm/switched-ljt";
import { membersOf, type Settings } from "./discrete-ground";

export interface ScenarioShape {
  readonly mostMembers: number;
  /** Of the ground model. */
  readonly mostWorlds: number;
  readonly mostLogvars: number;
  /** Whether relations may be observed. */
  readonly relationEvidence: boolean;
}

export interface Scenario {
  readonly model: ParfactorModel;
  readonly evidence: Settings;
  readonly interventions: Settings;
  /** Draws a change of a selector or of some evidence. */
  change(): Settings;
}

const VOCABULARY = [
  { name: "A", domains: [], size: 2 },
  { name: "K", domains: [], size: 3 },
  { name: "U", domains: ["P"], size: 2 },
  { name: "B", domains: ["P"], size: 2 },
  { name: "V", domains: ["P"], size: 3 },
  { name: "W", domains: ["Q"], size: 2 },
  { name: "R", domains: ["P", "P"], size: 2 },
  { name: "S", domains: ["P", "Q"], size: 2 },
];
type Declared = (typeof VOCABULARY)[number];

const LOGVARS: Record<string, string[]> = { P: ["X", "Y", "Z"], Q: ["M", "N"] };
const VALUES = ["a", "b", "c"];

const spell = (name: string, args: readonly string[]): string => (args.length > 0 ? `${name}(${args})` : name);

class ScenarioMaker {
  private readonly model: ParfactorModel;
  private readonly declared: Declared[] = [];
  private readonly children = new Set<Declared>();

  constructor(
    private readonly random: Random,
    private readonly shape: ScenarioShape,
  ) {
    this.model = {
      kind: "parfactor-model",
      version: 1,
      domains: { P: this.domain(), Q: this.domain() },
      variables: {},
      selectors: {
        G: { values: ["a", "b"], prior: [0.3, 0.7] },
        H: { values: VALUES },
        "I(P)": { values: ["a", "b"] },
      },
      factors: [],
    };
    let worlds = 1;
    for (const variable of this.shuffled(VOCABULARY)) {
      const own =
        variable.size ** variable.domains.reduce((terms, name) => terms * membersOf(this.model, name).length, 1);
      if (worlds * own > shape.mostWorlds || this.declared.length === 5) continue;
      worlds *= own;
      this.declared.push(variable);
      this.model.variables[spell(variable.name, variable.domains)] = VALUES.slice(0, variable.size);
    }
    this.model.factors = Array.from({ length: 2 + this.below(5) }, () => this.factor());
  }

  make(): Scenario {
    const changes = Array.from({ length: this.below(6) }, () => this.change());
    const cut = [...this.children].filter(() => this.chance(0.4));
    return {
      model: this.model,
      evidence: Object.assign({ H: this.pick(VALUES), "I(*)": "a" }, ...changes),
      interventions: Object.assign({}, ...cut.map((variable) => this.observation(variable))),
      change: () => this.change(),
    };
  }

  private below(bound: number): number {
    return Math.floor(this.random.uniform() * bound);
  }

  private chance(probability: number): boolean {
    return this.random.uniform() < probability;
  }

  private pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  private shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }

  private domain(): number | string[] | { groups: Record<string, number> } {
    const size = 1 + Math.max(this.below(this.shape.mostMembers), this.below(this.shape.mostMembers));
    const first = 1 + this.below(size - 1);
    if (size > 1 && this.chance(0.2)) return { groups: { g: first, h: size - first } };
    return this.chance(0.5) ? size : Array.from({ length: size }, (_, i) => `m${i + 1}`);
  }

  /** A member or a group. */
  private name(domain: string): string {
    return this.pick(membersOf(this.model, domain)).split("#")[0];
  }

  private factor(): FactorDeclaration {
    const pool = this.shuffled(["X", "Y", "M", this.pick(["Z", "N"])]).slice(0, this.shape.mostLogvars);
    const usable = this.declared.filter(({ domains }) =>
      domains.every((name) => LOGVARS[name].some((logvar) => pool.includes(logvar))),
    );
    if (usable.length === 0) return this.factor();
    const used = new Map<string, string>();
    const variables = Array.from({ length: 1 + this.below(4) }, () => this.pick(usable));
    const atoms = variables.map(({ name, domains }) => {
      const args = domains.map((domain) => this.pick(LOGVARS[domain].filter((logvar) => pool.includes(logvar))));
      for (const [a, logvar] of args.entries()) used.set(logvar, domains[a]);
      return spell(name, args);
    });
    const size = variables.reduce((product, variable) => product * variable.size, 1);
    // A few distinct entries make constant axes and types that are alike.
    const entry = this.chance(0.3)
      ? (): number => 1 + this.below(2)
      : (): number => (this.chance(0.02) ? 0 : 0.2 + 2 * this.random.uniform());
    const factor: FactorDeclaration = { over: atoms.join(", "), table: Array.from({ length: size }, entry) };
    if (variables[0].domains.length === 2 && this.chance(0.5)) factor.table.fill(1.5, 0, size / 2);
    const last = variables[variables.length - 1];
    if (this.chance(0.4) && atoms.indexOf(atoms[atoms.length - 1]) === atoms.length - 1 && !factor.table.includes(0)) {
      const sumAt = (i: number): number =>
        factor.table
          .slice(i - (i % last.size))
          .slice(0, last.size)
          .reduce((a, b) => a + b);
      Object.assign(factor, { child: atoms.at(-1), table: factor.table.map((weight, i) => weight / sumAt(i)) });
      this.children.add(last);
    }
    const where = [...used].flatMap(([logvar, domain]) =>
      this.chance(0.3) ? [this.constraint(logvar, domain, used)] : [],
    );
    const gates = [
      "G = a",
      "G = b",
      "H = a",
      "H != c",
      ...[...used].filter(([, domain]) => domain === "P").map(([logvar]) => `I(${logvar}) = a`),
    ];
    return { ...factor, where: where.join(", "), when: gates.filter(() => this.chance(0.1)).join(", ") };
  }

  private constraint(logvar: string, domain: string, used: ReadonlyMap<string, string>): string {
    const other = [...used.keys()].find((name) => name !== logvar && used.get(name) === domain);
    if (other && this.chance(0.7)) return `${logvar} ${this.chance(0.85) ? "!=" : "="} ${other}`;
    if (this.chance(0.5)) return `${logvar} ${this.pick(["=", "!="])} ${this.name(domain)}`;
    return `${logvar} ${this.pick(["in", "not in"])} [${this.name(domain)}, ${this.name(domain)}]`;
  }

  private observation({ name, domains, size }: Declared): Record<string, Label> {
    if (domains.length > 1 && !this.shape.relationEvidence) return {};
    // A star stands first or everywhere, so that no two patterns clash.
    const stars = this.pick([0, 0, 0, 0, 1, 2]);
    const term = spell(
      name,
      domains.map((domain, a) => (a < stars ? "*" : this.name(domain))),
    );
    return { [term]: stars === 2 ? "a" : VALUES[this.below(size)] };
  }

  private change(): Settings {
    if (this.chance(0.7)) return this.observation(this.pick(this.declared));
    return this.pick<Settings>([
      { G: this.pick(["a", "b", null]) },
      { H: this.pick(VALUES) },
      { [`I(${this.name("P")})`]: this.pick(["a", "b"]) },
    ]);
  }
}

/** A model with gates, constraints, groups and conditional tables, with evidence and interventions on it. */
export function randomScenario(random: Random, shape: ScenarioShape): Scenario {
  return new ScenarioMaker(random, shape).make();
}
