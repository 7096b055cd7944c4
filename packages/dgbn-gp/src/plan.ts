import { formatCount, type Plan, QueryError, TooCostlyError } from "@liftpgm/core";
import { WORKSPACE_LIMIT } from "@liftpgm/linalg-kronecker";
import type { Timeline } from "./evidence/timeline";
import { type Arithmetic, arithmeticFor } from "./kalman/kalman-solver";
import type { KernelRow, Prior } from "./model/prior";
import { longestOf } from "./solver";
import type { System } from "./state-space/system";

export const DEFAULT_MAX_COST = 1e12;
/** The numbers that a smoother may hold: 4 GiB. */
const MOST_STORED = 2 ** 29;
/** The dense product runs about this many times faster an operation than a filter's small steps. */
const DENSE_ADVANTAGE = 4;
/** A filter keeps more digits, so it is left only to save at least this much. */
const WORTH_SWITCHING = 1e8;
/** The kernel matrix loses as many digits as its variances have more than the noise. */
const MOST_SIGNAL = 1e10;
/** A prior variance this many times the noise keeps the plain passes from starting. */
const VAGUE = 1e3;
const MANY_STATES = 16;

/** How much is asked: the number of answers, and of sums whose covariances are wanted. */
export interface Demand {
  readonly answers: number;
  readonly jointly?: number;
  readonly draws?: number;
}

export type Method = "kalman" | "dense";

const ARITHMETIC: Record<Arithmetic, string> = {
  scalar: "scalar updates, which subtract no variances",
  factored: "factored covariances, which subtract no variances",
  guarded: "factored covariances at the start, then plain ones for as long as they keep their digits",
};

function kalmanCost({ size, blocks }: System, events: number, { answers, jointly = 0, draws = 0 }: Demand): number {
  const transition = blocks.reduce((sum, block) => sum + block.size ** 2, 0);
  const perEvent = draws > 0 ? 12 * size ** 3 : (answers > 0 ? 2 : 1) * size * (2 * size + transition);
  return (events + answers) * (10 + perEvent + jointly * (size + transition)) + answers * (2 + 2 * draws) * size * size;
}

/** Under a vague prior a series begins with about two factored steps a state, which only many states make costly. */
function vagueStartCost({ system, channels }: Prior, { events, names }: Timeline, { answers }: Demand): number {
  if (!system || system.size < MANY_STATES) return 0;
  const noise = Math.max(...channels.map((channel) => channel.noise));
  const isVague = system.blocks.some((block) =>
    block.prior(0).covariance.weights.some((weight) => weight > VAGUE * noise),
  );
  const steps = isVague ? Math.min(events.steps.length, 2 * system.size * names.keys.length) : 0;
  return steps * (answers > 0 ? 24 : 4) * system.size ** 3;
}

/** The observations of each series. */
function countsOf({ events: { bounds, values } }: Timeline): number[] {
  return Array.from(bounds.subarray(1), (to, series) =>
    values.subarray(bounds[series], to).reduce((count, value) => count + (Number.isNaN(value) ? 0 : 1), 0),
  );
}

function denseCost(counts: readonly number[], { answers, jointly = 0, draws = 0 }: Demand): number {
  const largest = counts.reduce((most, n) => Math.max(most, n), 0);
  const sampled = draws > 0 ? answers : 0;
  const factors = counts.reduce((sum, n) => sum + n ** 3 / 3 + 20 * n * n, 0);
  return (
    factors + answers * largest * (largest + 40) + (jointly + sampled) ** 2 * (largest + draws + 40) + sampled ** 3 / 3
  );
}

/** Whether the kernel's variance passes `limit` at the end of a series, where one that grows is largest. */
function exceeds(row: KernelRow, { events: { bounds, steps } }: Timeline, limit: number): boolean {
  const variance = new Float64Array(1);
  return bounds.some((to, i) => {
    if (i === 0 || to === bounds[i - 1]) return false;
    row(steps[to - 1], steps.subarray(to - 1), variance);
    return !(variance[0] <= limit);
  });
}

/** The method for a model and its evidence. It doesn't depend on the query, so that all answers agree. */
export function methodFor({ system, kernel, channels }: Prior, timeline: Timeline): Method {
  if (!system) return "dense";
  const filtering = kalmanCost(system, timeline.events.steps.length, { answers: 1 });
  if (!kernel || channels[0].noise === 0 || filtering < WORTH_SWITCHING) return "kalman";
  // No series is shorter than the mean length, which spares a count of the observations in long ones.
  const length = timeline.events.steps.length / timeline.names.keys.length;
  if (length > 1e5) return "kalman";
  const isCheaper = denseCost(countsOf(timeline), { answers: 1 }) < DENSE_ADVANTAGE * filtering;
  return isCheaper && !exceeds(kernel.row, timeline, MOST_SIGNAL * channels[0].noise) ? "dense" : "kalman";
}

function costOf(method: Method, prior: Prior, timeline: Timeline, demand: Demand): number {
  const { system } = prior;
  return system && method === "kalman"
    ? kalmanCost(system, timeline.events.steps.length, demand) + vagueStartCost(prior, timeline, demand)
    : denseCost(countsOf(timeline), demand);
}

/** Refuses a job that would take too long or not fit in memory. */
export function checkCost(method: Method, prior: Prior, timeline: Timeline, demand: Demand, maxCost: number): void {
  if (!(maxCost > 0)) throw new QueryError(`maxCost must be above 0, not ${maxCost}`);
  const { steps } = timeline.events;
  const states = prior.system?.size ?? 0;
  const longest =
    method === "dense" ? countsOf(timeline).reduce((most, n) => Math.max(most, n), 0) : longestOf(timeline.events);
  const refuse = (estimate: number, limit: number, unit: string): void => {
    if (estimate <= limit) return;
    const job =
      method === "dense"
        ? `the kernel matrix of ${formatCount(longest)} observations`
        : `filtering ${formatCount(steps.length)} observations with ${formatCount(states)} states`;
    const advice = prior.denseKernel
      ? `. The cause is ${prior.denseKernel}; Matérn kernels, and periodic with harmonics, take linear time`
      : vagueStartCost(prior, timeline, demand) > limit
        ? ". Its start is costly under so vague a prior; lower the initial variances, or give a long season fewer harmonics"
        : "";
    const answers = demand.answers > 0 ? ` for ${formatCount(demand.answers)} answers` : "";
    throw new TooCostlyError(
      `${job}${answers} needs about ${formatCount(estimate)} ${unit}, and the limit is ${formatCount(limit)}${advice}`,
      estimate,
      limit,
    );
  };
  refuse(costOf(method, prior, timeline, demand), maxCost, "operations");
  const draws = demand.answers * (demand.draws ?? 0);
  if (method === "dense")
    refuse(
      longest * (longest + 300) + draws + (draws > 0 ? 3 * demand.answers ** 2 : 0),
      WORKSPACE_LIMIT,
      "numbers in memory",
    );
  else if (demand.answers > 0) refuse(6 * (longest + demand.answers) + draws, MOST_STORED, "numbers in memory");
}

function reasonFor(method: Method, { system, denseKernel }: Prior): string {
  if (!system) return `There is no state-space form for ${denseKernel}, so the kernel matrix is factored.`;
  return method === "dense"
    ? `With ${formatCount(system.size)} states and few observations, factoring the kernel matrix costs less than filtering.`
    : "The model has a state-space form, so a Kalman filter and smoother take time linear in the number of times.";
}

export function planFor(method: Method, prior: Prior, timeline: Timeline, demand: Demand): Plan {
  const { system } = prior;
  const { events, names, shape, observations } = timeline;
  const times = timeline.times.steps.length;
  const evidence = [
    `series: ${formatCount(names.keys.length)}`,
    `times: ${formatCount(times)}`,
    `observed values: ${formatCount(observations)}`,
  ];
  const filters = system !== undefined && method === "kalman";
  const states = filters && [
    `states: ${formatCount(system.size)}, in independent blocks of ${system.blocks.map(({ size }) => size).join(" + ")}`,
    `arithmetic: ${ARITHMETIC[arithmeticFor(system.size, events.steps.length)]}`,
  ];
  return {
    method,
    reason: reasonFor(method, prior),
    groundSize: Math.max(times * shape.variables.length, demand.answers),
    liftedSize: filters ? system.size : observations,
    cost: costOf(method, prior, timeline, demand),
    details: [{ title: "Evidence", lines: evidence }, ...(states ? [{ title: "State space", lines: states }] : [])],
  };
}
