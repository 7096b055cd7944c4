import type { Label } from "@liftpgm/core";
import type { ParfactorModel } from "@liftpgm/switched-ljt";

/*
 * Grounds a parfactor model member by member, with none of the engine's code. It reads the plain spelling that the
 * generators write. A counted domain's members are m1, m2, …, and those of a group g are g#1, g#2, ….
 */

export type Settings = Readonly<Record<string, Label | null>>;

export interface GroundModel {
  /** The values of each ground term, by its text. */
  readonly terms: ReadonlyMap<string, readonly string[]>;
  readonly factors: readonly { readonly terms: readonly string[]; readonly table: readonly number[] }[];
}

const atomsIn = (text: string): string[] => text.match(/\w+(\([^)]*\))?/g) ?? [];
const partsOf = (atom: string): string[] => atom.match(/[\w#*]+/g) ?? [];
const spell = (name: string, args: readonly string[]): string => (args.length > 0 ? `${name}(${args})` : name);
const isOrIsIn = (member: string, name: string): boolean => member === name || member.startsWith(`${name}#`);

export function tuplesOf<T>(choices: readonly (readonly T[])[]): T[][] {
  return choices.reduce<T[][]>((tuples, own) => tuples.flatMap((tuple) => own.map((item) => [...tuple, item])), [[]]);
}

export function membersOf(model: ParfactorModel, domain: string): string[] {
  const form = model.domains?.[domain];
  const numbered = (prefix: string, count: number): string[] =>
    Array.from({ length: count }, (_, i) => `${prefix}${i + 1}`);
  if (typeof form === "number") return numbered("m", form);
  if (Array.isArray(form)) return form.map(String);
  if (typeof form !== "object") throw new Error(`the reference needs to know the members of ${domain}`);
  return Object.entries(form.groups).flatMap(([group, size]) => numbered(`${group}#`, size));
}

/** The value that the most specific matching key gives a ground term. */
export function settingOf(settings: Settings, term: string): string | undefined {
  const [name, ...members] = partsOf(term);
  const matching = Object.keys(settings).filter((key) => {
    const [own, ...args] = partsOf(key);
    return settings[key] !== null && own === name && args.every((arg, a) => arg === "*" || isOrIsIn(members[a], arg));
  });
  const [key] = matching.sort((a, b) => a.split("*").length - b.split("*").length);
  return key === undefined ? undefined : String(settings[key]);
}

function holds(where: string, binding: ReadonlyMap<string, string>): boolean {
  return [...where.matchAll(/(\w+) (=|!=|in|not in) (\[[^\]]*\]|\w+)/g)].every(([, left, operator, right]) => {
    const member = binding.get(left) as string;
    const matches = binding.has(right)
      ? member === binding.get(right)
      : partsOf(right).some((name) => isOrIsIn(member, name));
    return matches === (operator === "=" || operator === "in");
  });
}

/** The ground factors that count under the selectors in `settings`, less those that the interventions cut. */
export function groundModel(model: ParfactorModel, settings: Settings, interventions: Settings = {}): GroundModel {
  const domainsOf = new Map(Object.keys(model.variables).map((key) => [partsOf(key)[0], partsOf(key).slice(1)]));
  const terms = Object.entries(model.variables).flatMap(([key, values]) => {
    const [name, ...domains] = partsOf(key);
    return tuplesOf(domains.map((domain) => membersOf(model, domain))).map(
      (args) => [spell(name, args), values.map(String)] as const,
    );
  });
  const factors = model.factors.flatMap(({ over, where = "", when = "", child, table }) => {
    const atoms = atomsIn(String(over));
    const logvars = new Map(
      atoms
        .map(partsOf)
        .flatMap(([name, ...args]) => args.map((arg, a) => [arg, domainsOf.get(name)?.[a] as string] as const)),
    );
    return tuplesOf([...logvars.values()].map((domain) => membersOf(model, domain))).flatMap((members) => {
      const binding = new Map([...logvars.keys()].map((logvar, i) => [logvar, members[i]]));
      const bound = (atom: string): string =>
        spell(
          partsOf(atom)[0],
          partsOf(atom)
            .slice(1)
            .map((arg) => binding.get(arg) as string),
        );
      const isOpen = [...when.matchAll(/(\w+(?:\([^)]*\))?) (=|!=) (\w+)/g)].every(
        ([, selector, operator, value]) => (settingOf(settings, bound(selector)) === value) === (operator === "="),
      );
      const isCut = child !== undefined && settingOf(interventions, bound(String(child))) !== undefined;
      return isOpen && !isCut && holds(where, binding) ? [{ terms: atoms.map(bound), table }] : [];
    });
  });
  return { terms: new Map(terms), factors };
}
