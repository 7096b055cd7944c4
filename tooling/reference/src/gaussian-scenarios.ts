import { type Random, seededRandom } from "@liftpgm/core";
import {
  type Declaration,
  type Edge,
  type GroundEquation,
  groundEquations,
  groundings,
  intervene,
  simulate,
  splitKey,
  termOf,
  type World,
} from "./gaussian-ground";

/** A random network with evidence that was drawn from it, and a query. */
export interface Scenario {
  readonly world: World;
  /** The model file's `domains`. */
  readonly domains: Record<string, number | string[] | { members: string[]; within: string }>;
  /** Says which member each nested one is within. */
  readonly tables: { columns: Record<string, string[]> }[];
  readonly imposed: Record<string, number>;
  readonly evidence: Record<string, number>;
  /** After the interventions. */
  readonly equations: GroundEquation[];
  readonly query: string[];
}

export interface ScenarioOptions {
  /** The share of variances that are 0. */
  readonly zeros: number;
  /** Whether to use inputs, slopes, fixed constants, nesting, averages and interventions. */
  readonly allForms: boolean;
}

class Dice {
  readonly random: Random;

  constructor(seed: number) {
    this.random = seededRandom(seed);
  }

  chance(share: number): boolean {
    return this.random.uniform() < share;
  }

  below(count: number): number {
    return Math.floor(this.random.uniform() * count);
  }

  number(): number {
    return Math.round((0.2 + this.random.uniform()) * (this.chance(0.5) ? 100 : -100)) / 100;
  }

  some<T>(items: readonly T[], share: number): T[] {
    const kept = items.filter(() => this.chance(share));
    return this.chance(0.5) ? kept : kept.reverse();
  }
}

const keyOf = (name: string, domains: readonly string[]): string => (domains.length > 0 ? `${name}(${domains})` : name);

export function randomScenario(seed: number, options: ScenarioOptions): Scenario {
  const dice = new Dice(seed);
  const world = randomWorld(dice, options);
  const keys = Object.keys(world.variables).filter((key) => !("fixed" in world.variables[key]));
  const cut = options.allForms ? dice.some(keys, 0.12).flatMap((key) => pattern(dice, world, key)) : [];
  const imposed = Object.fromEntries(cut.map((term) => [term, dice.number()]));
  const equations = intervene(groundEquations(world), imposed);
  const values = simulate(equations, dice.random.normal);
  const observed = dice
    .some(keys, 0.55)
    .flatMap((key) => pattern(dice, world, key))
    .filter((term) => !(term in imposed));
  const nested = Object.entries(world.nesting ?? {});
  const domains: Scenario["domains"] = {};
  for (const [name, members] of Object.entries(world.members)) {
    const within = world.nesting?.[name]?.within;
    domains[name] = within ? { members: [...members], within } : dice.chance(0.5) ? members.length : [...members];
  }
  return {
    world,
    domains,
    tables: nested.map(([name, { within, owners }]) => ({
      columns: { [name]: Object.keys(owners), [within]: Object.values(owners) },
    })),
    imposed,
    evidence: Object.fromEntries(observed.map((term) => [term, values[term]])),
    equations,
    query: Array.from({ length: 8 }, () => equations[dice.below(equations.length)].term),
  };
}

/** All of a variable's terms, those of some members, or scattered ones. */
function pattern(dice: Dice, world: World, key: string): string[] {
  const style = dice.below(3);
  const absent = new Set(style === 1 ? dice.some(Object.values(world.members).flat(), 0.3) : []);
  const kept = groundings(world, key).filter((own) => !Object.values(own).some((member) => absent.has(member)));
  return dice.some(kept, style === 2 ? 0.5 : 1).map((own) => termOf(key, own));
}

function randomWorld(dice: Dice, { zeros, allForms }: ScenarioOptions): World {
  const names = ["A", "B", "C"];
  const members: Record<string, string[]> = {};
  const nesting: Record<string, { within: string; owners: Record<string, string> }> = {};
  names.forEach((name, d) => {
    const within = allForms && d > 0 && dice.chance(0.25) ? names[dice.below(d)] : undefined;
    const outer = within ? members[within] : [];
    members[name] = Array.from({ length: outer.length + 1 + dice.below(4) }, (_, i) => `${name.toLowerCase()}${i}`);
    const owners = members[name].map((member, i) => [member, outer[i] ?? outer[dice.below(outer.length)]]);
    if (within) nesting[name] = { within, owners: Object.fromEntries(owners) };
  });
  const inputs = allForms ? dice.some(["u", "v"], 0.7).map((name) => keyOf(name, dice.some(names, 0.5))) : [];
  const inputValues: Record<string, number> = {};
  for (const key of inputs) {
    // Inputs that follow one domain alone leave groups that share a design.
    const lead = dice.chance(0.6) ? splitKey(key).domains[0] : undefined;
    for (const own of groundings({ members, nesting }, key)) {
      inputValues[termOf(key, own)] = lead ? Number(own[lead].slice(1)) - 1 : dice.number();
    }
  }
  const variables: Record<string, Declaration> = {};
  for (let index = 0, count = 2 + dice.below(4); index < count; index++) {
    const domains = dice.some(names, 0.5);
    const key = keyOf(`X${index}`, domains);
    if (allForms && index < count - 1 && dice.chance(0.2)) {
      const listed = dice.some(groundings({ members, nesting }, key), domains.length > 0 ? 0.3 : 0);
      const constants = listed.map((own) => [String(domains.map((domain) => own[domain])), dice.number()]);
      variables[key] = { fixed: { ...Object.fromEntries(constants), "*": dice.number() } };
      continue;
    }
    const parents = dice.some([...inputs, ...Object.keys(variables)], 0.65).map((other) => {
      const parent = splitKey(other);
      const times = inputs
        .map(splitKey)
        .find((input) => input.domains.every((name) => [...domains, ...parent.domains].includes(name)));
      const edges: Edge[] = [
        dice.number(),
        { sum: dice.number() },
        { average: dice.number() },
        times ? { times: times.name } : 1,
      ];
      return [parent.name, edges[allForms ? dice.below(4) : 0]];
    });
    variables[key] = {
      [dice.chance(0.5) ? "mean" : "intercept"]: dice.number(),
      variance: dice.chance(zeros) ? 0 : Math.abs(dice.number()),
      parents: Object.fromEntries(parents),
    };
  }
  return { members, nesting, inputs, inputValues, variables };
}
