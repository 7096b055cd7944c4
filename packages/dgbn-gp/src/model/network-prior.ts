import { whiteBlock } from "../blocks/exponential";
import { steppedBlock } from "../blocks/stepped";
import type { Channel } from "../solver";
import type { Block } from "../state-space/block";
import { flushed } from "../state-space/factor";
import { zeroMove } from "../state-space/move";
import { System } from "../state-space/system";
import type { Edge, Equations } from "./equations";
import type { Prior } from "./prior";

/** The core: every variable at either end of a `previous` edge, with its ancestors in the same step. */
function coreOf({ nodes, order }: Equations): Set<number> {
  const core = new Set(nodes.flatMap(({ previous }, index) => previous.flatMap(({ from }) => [from, index])));
  for (const index of order.toReversed()) {
    if (core.has(index)) for (const { from } of nodes[index].parents) core.add(from);
  }
  return core;
}

/** The core's connected parts, each in topological order. */
function linkedGroups({ nodes, order }: Equations, core: ReadonlySet<number>): number[][] {
  const leaders = nodes.map((_, index) => index);
  const leaderOf = (index: number): number => {
    while (leaders[index] !== index) index = leaders[index] = leaders[leaders[index]];
    return index;
  };
  for (const index of core) {
    for (const { from } of [...nodes[index].parents, ...nodes[index].previous])
      leaders[leaderOf(from)] = leaderOf(index);
  }
  const groups = new Map<number, number[]>();
  for (const index of order)
    if (core.has(index)) groups.set(leaderOf(index), [...(groups.get(leaderOf(index)) ?? []), index]);
  return [...groups.values()];
}

function addMultiple(target: Float64Array, weight: number, source: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] = flushed(target[i] + weight * source[i], Math.abs(target[i]));
}

/** With L = (I − B)⁻¹ for the same-step weights B: F = L W, Q = L diag(variances) Lᵀ, and constants pass through L. */
function groupBlock({ nodes }: Equations, group: readonly number[]): Block {
  const size = group.length;
  const step = zeroMove(size);
  const { columns } = step.covariance;
  const initial = { mean: new Float64Array(size), covariance: { size, columns, weights: new Float64Array(size) } };
  const row = (matrix: Float64Array, i: number): Float64Array => matrix.subarray(i * size, (i + 1) * size);
  group.forEach((index, i) => {
    const node = nodes[index];
    columns[i * size + i] = 1;
    step.mean[i] = node.constant;
    step.covariance.weights[i] = node.variance;
    initial.mean[i] = node.initial.constant;
    initial.covariance.weights[i] = node.initial.variance;
    for (const { from, weight } of node.previous) step.transition[i * size + group.indexOf(from)] = weight;
    for (const { from, weight } of node.parents) {
      const j = group.indexOf(from);
      addMultiple(row(step.transition, i), weight, row(step.transition, j));
      addMultiple(row(columns, i), weight, row(columns, j));
      step.mean[i] += weight * step.mean[j];
      initial.mean[i] += weight * initial.mean[j];
    }
  });
  return steppedBlock(
    group.map((index) => nodes[index].name),
    initial,
    step,
  );
}

export function weightsOf(edges: readonly Edge[], count: number): Float64Array {
  const weights = new Float64Array(count);
  for (const { from, weight } of edges) weights[from] = weight;
  return weights;
}

/**
 * A network in state-space form. The core's variables are states. Each other variable is a combination of states,
 * with fresh noise: the channel's own if it has no children, and otherwise, or if it is `asState`, one more state.
 */
export function networkPrior(equations: Equations, inputs: number, asState?: number): Prior & { system: System } {
  const { nodes, order } = equations;
  const core = coreOf(equations);
  const groups = linkedGroups(equations, core);
  const shared = new Set([asState, ...nodes.flatMap(({ parents }) => parents.map(({ from }) => from))]);
  const fresh = order.filter(
    (index) => !core.has(index) && shared.has(index) && nodes[index].variance + nodes[index].initial.variance > 0,
  );
  const blocks = [
    ...groups.map((group) => groupBlock(equations, group)),
    ...fresh.map((index) => whiteBlock(nodes[index].variance, nodes[index].initial.variance)),
  ];
  const system = new System(blocks.length > 0 ? blocks : [whiteBlock(0, 0)]);
  const states = [...groups.flat(), ...fresh];

  const channels: Channel[] = [];
  for (const index of order) {
    const node = nodes[index];
    const state = states.indexOf(index);
    const parents = core.has(index) ? [] : node.parents;
    const loading = new Float64Array(system.size);
    if (state >= 0) loading[state] = 1;
    for (const { from, weight } of parents) addMultiple(loading, weight, channels[2 * from].loading);
    [node, node.initial].forEach(({ constant, variance }, atStart) => {
      let offset = node.level + (core.has(index) ? 0 : constant);
      for (const { from, weight } of parents)
        offset += weight * (channels[2 * from + atStart].offset - nodes[from].level);
      channels[2 * index + atStart] = { loading, offset, noise: state >= 0 ? 0 : variance };
    });
  }
  return {
    channels,
    inputWeights: nodes.map((node) => weightsOf(node.inputs, inputs)),
    system,
    obstacleBetweenSteps: () => obstacleAmong(blocks),
  };
}

export function obstacleAmong(blocks: readonly Block[]): string | undefined {
  for (const block of blocks) {
    const obstacle = block.obstacleBetweenSteps?.();
    if (obstacle) return obstacle;
  }
  return undefined;
}
