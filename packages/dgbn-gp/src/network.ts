import {
  checkModel,
  freeParameters,
  type ModelGraph,
  QueryError,
  requireFitted,
  textOf,
  unknownName,
} from "@liftpgm/core";
import { type CompiledSeries, compileSeries } from "./compiled";
import { stampOf } from "./evidence/sheet";
import { equationsOf } from "./model/equations";
import { networkPrior } from "./model/network-prior";
import { channelOf } from "./model/prior";
import {
  type DynamicNetworkModel,
  dynamicNetworkSchema,
  type Equation,
  type Kernel,
  type NetworkVariables,
} from "./model/schema";
import { namesOf, type Shape, shapeOf } from "./model/shape";
import type { Time } from "./online";
import { overflowError } from "./query/job";
import { flushedDot } from "./state-space/factor";
import { stepOf } from "./time/clock";
import { obstacleAt } from "./time/terms";

/** A network as a Gaussian process with one output for each variable. */
export interface NetworkProcess {
  /** The prior mean, without what inputs add. */
  mean(variable: string, time: Time): number;
  /** The prior covariance of `a` at the time `s` and `b` at the time `t`. */
  covariance(a: string, s: Time, b: string, t: Time): number;
  /** One variable's covariance as a kernel for a process, over steps since the start. */
  kernel(variable: string): Kernel;
}

export interface DynamicNetwork extends CompiledSeries<DynamicNetworkModel> {
  toProcess(): NetworkProcess;
}

function priorOf({ variables, inputs }: DynamicNetworkModel): ReturnType<typeof networkPrior> {
  return networkPrior(equationsOf(variables, namesOf(inputs), ["variables"]), inputs?.length ?? 0);
}

/** The variables without all that only moves their means. */
function centred(variables: NetworkVariables, inputs: readonly string[]): NetworkVariables {
  const centre = ({ variance, parents = {}, previous = {}, initial }: Equation): Equation => ({
    variance,
    parents: Object.fromEntries(Object.entries(parents).filter(([name]) => !inputs.includes(textOf(name)))),
    previous,
    initial: { variance: initial?.variance ?? variance },
  });
  return Object.fromEntries(
    Object.entries(variables).map(([name, given]) => [name, "seasonal" in given ? given : centre(given)]),
  );
}

function processOf(model: DynamicNetworkModel, shape: Shape): NetworkProcess {
  requireFitted(freeParameters(model));
  const prior = priorOf(model);
  const { system, channels } = prior;
  const indexOf = (name: string): number => {
    const variable = shape.variables.indexOf(textOf(name));
    if (variable < 0) throw new QueryError(unknownName("variable", name, shape.variables));
    return variable;
  };
  const locate = (name: string, time: Time): { step: number; channel: (typeof channels)[number] } => {
    const stamp = stampOf(shape.clock, time, {});
    const step = stepOf(shape.clock, stamp);
    const obstacle = obstacleAt(shape, prior, step);
    if (obstacle) throw new QueryError(`the time ${shape.clock.format(stamp)} ${obstacle}`);
    return { step, channel: channels[channelOf(indexOf(name), step)] };
  };
  const finite = (number: number, name: string, time: Time): number => {
    if (!Number.isFinite(number)) throw overflowError(`${name}(${time})`);
    return number;
  };
  return {
    mean(variable, time) {
      const { step, channel } = locate(variable, time);
      return finite(
        channel.offset + flushedDot(channel.loading, 0, system.prior(step).mean, 0, 1, system.size),
        variable,
        time,
      );
    },
    covariance(a, s, b, t) {
      const [first, second] = [locate(a, s), locate(b, t)];
      const own = first.channel === second.channel && first.step === second.step ? first.channel.noise : 0;
      return finite(
        own + system.covariance(first.channel.loading, first.step, second.channel.loading, second.step),
        b,
        t,
      );
    },
    kernel: (variable) => ({
      network: { variable: shape.variables[indexOf(variable)], variables: centred(model.variables, shape.inputs) },
    }),
  };
}

function graphOf(model: DynamicNetworkModel, { variables, inputs }: Shape): ModelGraph {
  const { nodes } = equationsOf(model.variables, inputs, ["variables"]);
  const edges = Object.values(model.variables).flatMap((given, to) => {
    const edge = (from: number, label: string): ModelGraph["edges"][number] => ({ from, to, directed: true, label });
    if ("seasonal" in given) return [edge(to, "season")];
    return [
      ...nodes[to].parents.map(({ from, weight }) => edge(from, String(weight))),
      ...nodes[to].inputs.map(({ from, weight }) => edge(variables.length + from, String(weight))),
      ...nodes[to].previous.map(({ from, weight }) => edge(from, `previous: ${weight}`)),
    ];
  });
  return {
    nodes: [
      ...variables.map((name) => ({ name, role: "continuous" as const })),
      ...inputs.map((name) => ({ name, role: "input" as const })),
    ],
    edges,
  };
}

/**
 * Checks and compiles a dynamic Gaussian network.
 * @throws ModelError with the path of the first fault.
 */
export function dynamicNetwork(given: DynamicNetworkModel): DynamicNetwork {
  const model = checkModel(dynamicNetworkSchema, given);
  const { nodes } = equationsOf(model.variables, namesOf(model.inputs), ["variables"]);
  const declared = Object.keys(model.variables).map((key, i) => ({
    name: nodes[i].name,
    path: ["variables", key],
    inputs: nodes[i].inputs,
  }));
  const shape = shapeOf(model, declared, false);
  return {
    ...compileSeries(model, shape, priorOf, () => graphOf(model, shape)),
    toProcess: () => processOf(model, shape),
  };
}
