import { checkModel, freeParameters, ModelError, QueryError, requireFitted } from "@liftpgm/core";
import { obstacleAmong } from "../model/network-prior";
import { type Kernel, kernelSchema } from "../model/schema";
import { dynamicNetwork } from "../network";
import { overflowError } from "../query/job";
import { compileKernel } from "./compile";

/** The covariance of a process at the times `s` and `t`. */
export type KernelFunction = (s: number, t: number) => number;
/** The covariance of output `a` at the time `s` and output `b` at the time `t`. */
export type MultiOutputKernel<Output> = (a: Output, s: number, b: Output, t: number) => number;

/** Any kernel of a model file as a function. */
export function kernelFunction(given: Kernel): KernelFunction {
  const kernel = checkModel(kernelSchema, given);
  requireFitted(freeParameters(kernel));
  const { row, started = [] } = compileKernel(kernel, []);
  const [others, out] = [new Float64Array(1), new Float64Array(1)];
  const check = (time: number): void => {
    if (!Number.isFinite(time)) throw new QueryError(`a time must be a finite number, not ${time}`);
    if (time < 0 && started.length > 0)
      throw new QueryError(`the time ${time} is before 0, where the kernel ${started[0].kind} begins`);
    const obstacle = Number.isInteger(time) ? undefined : obstacleAmong(started.map(({ block }) => block));
    if (obstacle) throw new QueryError(`the time ${time} lies between steps, but ${obstacle}`);
  };
  return (s, t) => {
    check(s);
    check(t);
    others[0] = t;
    row(s, others, out);
    if (!Number.isFinite(out[0])) throw overflowError(`k(${s},${t})`);
    return out[0];
  };
}

/** The kernel of the chain X(t) = weight · X(t − 1) + noise, which begins at time 0 with the noise alone. */
export function markovChainKernel(chain: { readonly variance: number; readonly weight: number }): KernelFunction {
  return kernelFunction({ markovChain: chain });
}

export interface HiddenMarkovParameters {
  /** Those of the hidden chain. */
  readonly variance: number;
  readonly weight: number;
  /** observed = `emissionWeight` · hidden + noise of `emissionVariance`. */
  readonly emissionWeight: number;
  readonly emissionVariance: number;
}

/** The kernel of a hidden Markov model: k(s, t) · (1, β)(1, β)ᵀ, plus the emission's variance where both are one observation. */
export function hiddenMarkovKernel(parameters: HiddenMarkovParameters): MultiOutputKernel<"hidden" | "observed"> {
  const { variance, weight, emissionWeight, emissionVariance } = parameters;
  const variables = {
    hidden: { variance, previous: { hidden: weight } },
    observed: { variance: emissionVariance, parents: { hidden: emissionWeight } },
  };
  return dynamicNetwork({ kind: "dynamic-network", version: 1, variables }).toProcess().covariance;
}

export interface TwoSliceParameters {
  /** `weights[i][j]` is the weight of the edge from variable i in one step to variable j in the next. */
  readonly weights: readonly (readonly number[])[];
  readonly variances: readonly number[];
}

/** The kernel of a two-slice network: (Σₖ₌₀ˢ (Mᵀ)ᵏ A Mᵏ) Mᵗ⁻ˢ for s ≤ t, with M the weights and A the variances. Outputs count from 0. */
export function twoSliceKernel({ weights, variances }: TwoSliceParameters): MultiOutputKernel<number> {
  if (weights.length !== variances.length || weights.some((row) => row.length !== variances.length)) {
    throw new ModelError(`must have a row and a column for each of the ${variances.length} variances`, {
      path: ["weights"],
    });
  }
  const variables = Object.fromEntries(
    variances.map((variance, j) => [
      j,
      { variance, previous: Object.fromEntries(weights.map((row, i) => [i, row[j]])) },
    ]),
  );
  const { covariance } = dynamicNetwork({ kind: "dynamic-network", version: 1, variables }).toProcess();
  return (a, s, b, t) => covariance(String(a), s, String(b), t);
}
