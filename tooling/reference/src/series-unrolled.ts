import { type ExactJoint, times, toFixed } from "./series-exact";

type Weights = Record<string, number>;

export interface ReferenceEquation {
  mean?: number;
  intercept?: number;
  variance: number;
  parents?: Weights;
  previous?: Weights;
  initial?: { mean?: number; variance?: number };
}

export interface ReferenceSeason {
  seasonal: { period: number; harmonics: number };
  variance: number;
  initial: { variance: number };
}

export type ReferenceVariables = Record<string, ReferenceEquation | ReferenceSeason>;

function writeOutSeasons(variables: ReferenceVariables): Record<string, ReferenceEquation> {
  const equations: Record<string, ReferenceEquation> = {};
  for (const [name, variable] of Object.entries(variables)) {
    if (!("seasonal" in variable)) {
      equations[name] = variable;
      continue;
    }
    const { seasonal, ...noise } = variable;
    const parents: Weights = {};
    for (let j = 1; j <= seasonal.harmonics; j++) {
      const [a, b, angle] = [`${name} a${j}`, `${name} b${j}`, (2 * Math.PI * j) / seasonal.period];
      equations[a] = { ...noise, previous: { [a]: Math.cos(angle), [b]: Math.sin(angle) } };
      equations[b] = { ...noise, previous: { [a]: -Math.sin(angle), [b]: Math.cos(angle) } };
      parents[a] = 1;
    }
    equations[name] = { variance: 0, parents };
  }
  return equations;
}

/** The joint of a dynamic network with a node for every variable at every whole step, built a node at a time. */
export function unroll(
  variables: ReferenceVariables,
  inputs: Readonly<Record<string, readonly number[]>> = {},
): ExactJoint & { term(name: string, step: number): number } {
  const equations = writeOutSeasons(variables);
  const nodes = new Map<string, number>();
  const means: bigint[] = [];
  const lower: bigint[][] = [];
  const covariance = (a: number, b: number): bigint => lower[Math.max(a, b)][Math.min(a, b)];

  const term = (name: string, step: number): number => {
    const known = nodes.get(`${name}@${step}`);
    if (known !== undefined) return known;
    const { mean, intercept, variance, parents = {}, previous = {}, initial = {} } = equations[name];
    let expected = toFixed((step === 0 ? initial.mean : undefined) ?? mean ?? intercept ?? 0);
    const edges: [node: number, weight: bigint][] = [];
    for (const [lag, weights] of (step === 0 ? [parents] : [parents, previous]).entries()) {
      for (const [parent, weight] of Object.entries(weights)) {
        if (parent in inputs) expected += times(toFixed(weight), toFixed(inputs[parent][step]));
        else {
          const node = term(parent, step - lag);
          expected += times(toFixed(weight), means[node] - toFixed(equations[parent].mean ?? 0));
          edges.push([node, toFixed(weight)]);
        }
      }
    }
    const row = means.map((_, other) =>
      edges.reduce((sum, [node, weight]) => sum + times(weight, covariance(node, other)), 0n),
    );
    const own = toFixed((step === 0 ? initial.variance : undefined) ?? variance);
    lower.push([...row, edges.reduce((sum, [node, weight]) => sum + times(weight, row[node]), own)]);
    nodes.set(`${name}@${step}`, means.push(expected) - 1);
    return means.length - 1;
  };
  return { term, mean: (node) => means[node], covariance };
}
