/*
 * Gaussian networks the slow way: one variable per ground term, their joint covariance by Shachter and Kenley's
 * recursion (Algorithm 1 of Hartwig 2021), and conditioning by the textbook formula. It shares no code with the engine.
 */

export type Edge = number | { sum: number } | { average: number } | { times: string };

export type Declaration =
  | { fixed: Record<string, number> }
  | { mean?: number; intercept?: number; variance: number; parents?: Record<string, Edge> };

/** A network whose members are all spelt out. */
export interface World {
  readonly members: Readonly<Record<string, readonly string[]>>;
  /** For each nested domain: the outer one, and each member's owner. */
  readonly nesting?: Readonly<Record<string, { within: string; owners: Readonly<Record<string, string>> }>>;
  readonly inputs?: readonly string[];
  /** Parents first. */
  readonly variables: Readonly<Record<string, Declaration>>;
  /** The inputs' values, by term. */
  readonly inputValues?: Readonly<Record<string, number>>;
}

/** term = intercept + Σ weight · parent + noise. */
export interface GroundEquation {
  readonly term: string;
  readonly intercept: number;
  readonly variance: number;
  readonly parents: readonly (readonly [index: number, weight: number])[];
}

export interface GroundJoint {
  readonly terms: readonly string[];
  readonly mean: Float64Array;
  readonly covariance: readonly Float64Array[];
}

type Assignment = Readonly<Record<string, string>>;

export function splitKey(key: string): { name: string; domains: string[] } {
  const [name, ...domains] = key.split(/[(),]/).filter(Boolean);
  return { name, domains };
}

export function termOf(key: string, assignment: Assignment): string {
  const { name, domains } = splitKey(key);
  return domains.length === 0 ? name : `${name}(${domains.map((domain) => assignment[domain])})`;
}

const agree = (a: Assignment, b: Assignment): boolean =>
  Object.keys(a).every((key) => !(key in b) || a[key] === b[key]);

/** Every choice of members for the key's domains, with the owners that they imply. */
export function groundings(world: Pick<World, "members" | "nesting">, key: string): Assignment[] {
  const implied = (domain: string, member: string): Assignment => {
    const nested = world.nesting?.[domain];
    return { [domain]: member, ...(nested && implied(nested.within, nested.owners[member])) };
  };
  return splitKey(key).domains.reduce<Assignment[]>(
    (partial, domain) =>
      partial.flatMap((before) =>
        world.members[domain]
          .map((member) => implied(domain, member))
          .filter((choice) => agree(before, choice))
          .map((choice) => ({ ...before, ...choice })),
      ),
    [{}],
  );
}

/** One equation per ground term. Inputs and fixed constants are terms without noise. */
export function groundEquations(world: World): GroundEquation[] {
  const equations: GroundEquation[] = [];
  const means: number[] = [];
  const layers = new Map<string, { key: string; start: number; isRandom: boolean; all: Assignment[] }>();
  const layerOf = (name: string): NonNullable<ReturnType<typeof layers.get>> => layers.get(name) ?? unknown(name);
  const declarations = [
    ...(world.inputs ?? []).map((key) => [key, undefined] as const),
    ...Object.entries(world.variables),
  ];
  for (const [key, declaration] of declarations) {
    const all = groundings(world, key);
    const isRandom = declaration !== undefined && !("fixed" in declaration);
    layers.set(splitKey(key).name, { key, start: equations.length, isRandom, all });
    for (const own of all) {
      const term = termOf(key, own);
      if (!isRandom) {
        const members = String(splitKey(key).domains.map((domain) => own[domain]));
        const value = declaration ? (declaration.fixed[members] ?? declaration.fixed["*"]) : world.inputValues?.[term];
        equations.push({ term, intercept: value ?? Number.NaN, variance: 0, parents: [] });
        means.push(value ?? Number.NaN);
        continue;
      }
      let intercept = declaration.intercept ?? declaration.mean ?? 0;
      const parents: [number, number][] = [];
      for (const [name, edge] of Object.entries(declaration.parents ?? {})) {
        const layer = layerOf(name);
        const matching = [...layer.all.entries()].filter(([, other]) => agree(own, other));
        for (const [place, other] of matching) {
          const timesAt = (input: string): number =>
            world.inputValues?.[termOf(layerOf(input).key, { ...own, ...other })] ?? Number.NaN;
          const weight = weightOf(edge, matching.length, timesAt);
          parents.push([layer.start + place, weight]);
          if (declaration.intercept === undefined && layer.isRandom) intercept -= weight * means[layer.start + place];
        }
      }
      equations.push({ term, intercept, variance: declaration.variance, parents });
      means.push(parents.reduce((sum, [parent, weight]) => sum + weight * means[parent], intercept));
    }
  }
  return equations;
}

function unknown(name: string): never {
  throw new Error(`${name} is used before it is declared`);
}

function weightOf(edge: Edge, parents: number, timesAt: (input: string) => number): number {
  if (typeof edge === "number") return edge;
  return "sum" in edge ? edge.sum : "average" in edge ? edge.average / parents : timesAt(edge.times);
}

export function intervene(
  equations: readonly GroundEquation[],
  imposed: Readonly<Record<string, number>>,
): GroundEquation[] {
  return equations.map((equation) => {
    const { term } = equation;
    return term in imposed ? { term, intercept: imposed[term], variance: 0, parents: [] } : equation;
  });
}

/** A value for every term. */
export function simulate(equations: readonly GroundEquation[], normal: () => number): Record<string, number> {
  const values: number[] = [];
  for (const { intercept, variance, parents } of equations) {
    values.push(
      parents.reduce(
        (sum, [parent, weight]) => sum + weight * values[parent],
        intercept + Math.sqrt(variance) * normal(),
      ),
    );
  }
  return Object.fromEntries(equations.map(({ term }, i) => [term, values[i]]));
}

export function groundJoint(equations: readonly GroundEquation[]): GroundJoint {
  const mean = new Float64Array(equations.length);
  const covariance = equations.map(() => new Float64Array(equations.length));
  equations.forEach(({ intercept, variance, parents }, i) => {
    const row = covariance[i];
    mean[i] = intercept;
    for (const [parent, weight] of parents) {
      const above = covariance[parent];
      mean[i] += weight * mean[parent];
      for (let j = 0; j < i; j++) row[j] += weight * above[j];
    }
    for (let j = 0; j < i; j++) covariance[j][i] = row[j];
    row[i] = parents.reduce((sum, [parent, weight]) => sum + weight * row[parent], variance);
  });
  return { terms: equations.map(({ term }) => term), mean, covariance };
}

export interface GroundPosterior {
  readonly mean: number[];
  readonly covariance: number[][];
  readonly logLikelihood: number;
  /** How many observations the earlier ones determined. They add nothing to the likelihood. */
  readonly skipped: number;
}

/** Conditions the queried terms on one observation after another. */
export function groundPosterior(
  joint: GroundJoint,
  evidence: Readonly<Record<string, number>>,
  query: readonly string[],
): GroundPosterior {
  const indexOf = new Map(joint.terms.map((term, i) => [term, i]));
  const observed = Object.values(evidence);
  const kept = [...Object.keys(evidence), ...query].map((term) => indexOf.get(term) ?? unknown(term));
  const mean = kept.map((i) => joint.mean[i]);
  const covariance = kept.map((i) => Float64Array.from(kept, (j) => joint.covariance[i][j]));
  let [logLikelihood, skipped] = [0, 0];
  observed.forEach((value, k) => {
    const row = covariance[k];
    if (row[k] <= 1e-11 * joint.covariance[kept[k]][kept[k]] + 1e-20) {
      skipped++;
      return;
    }
    const surprise = value - mean[k];
    logLikelihood -= (Math.log(2 * Math.PI * row[k]) + surprise ** 2 / row[k]) / 2;
    for (let i = k + 1; i < kept.length; i++) {
      const gain = row[i] / row[k];
      mean[i] += gain * surprise;
      for (let j = k + 1; j < kept.length; j++) covariance[i][j] -= gain * row[j];
    }
  });
  const first = observed.length;
  return {
    mean: mean.slice(first),
    covariance: covariance.slice(first).map((row) => [...row.subarray(first)]),
    logLikelihood,
    skipped,
  };
}
