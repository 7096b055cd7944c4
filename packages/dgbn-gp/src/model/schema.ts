import { dictionary, fittable, label, modelHeader, nonNegative, positive, positiveInteger, real } from "@liftpgm/core";
import * as v from "valibot";

const number = fittable(real);
const variance = fittable(nonNegative);
const length = fittable(positive);
const harmonics = v.pipe(positiveInteger, v.maxValue(1000, "must be 1000 or less"));

export const CALENDAR_UNITS = ["second", "minute", "hour", "day", "week", "month", "quarter", "year"] as const;

const timeSchema = v.strictObject({
  /** The time of step 0: a number, or an ISO date where `step` is a unit. Default 0. */
  start: v.optional(v.union([real, v.string()])),
  /** Default 1. */
  step: v.optional(v.union([positive, v.picklist(CALENDAR_UNITS)])),
  /** A time within this fraction of a step is that step. */
  snap: v.optional(v.pipe(nonNegative, v.maxValue(0.5, "must be 0.5 or less"))),
});
export type TimeOptions = v.InferInput<typeof timeSchema>;

const seriesKeys = {
  time: v.optional(timeSchema),
  /** Columns whose values tell independent series apart. */
  by: v.optional(v.array(label)),
  /** Known numbers that `parents` may name. */
  inputs: v.optional(v.array(label)),
  /** Named sums of terms, by their weights. */
  derived: v.optional(dictionary(dictionary(real))),
};

const equationSchema = v.strictObject({
  mean: v.optional(number),
  intercept: v.optional(number),
  variance,
  /** Weights of variables and inputs in the same step. */
  parents: v.optional(dictionary(number)),
  /** Weights of variables in the step before. */
  previous: v.optional(dictionary(number)),
  /** What replaces the mean or intercept, and the variance, at the start. */
  initial: v.optional(v.strictObject({ mean: v.optional(number), variance: v.optional(variance) })),
});
export type Equation = v.InferInput<typeof equationSchema>;

const seasonSchema = v.strictObject({
  /** `period` is in steps. `harmonics` defaults to half of it, which allows any pattern. */
  seasonal: v.strictObject({ period: length, harmonics: v.optional(harmonics) }),
  variance,
  initial: v.optional(v.strictObject({ variance })),
});
export type Season = v.InferInput<typeof seasonSchema>;

const variablesSchema = dictionary(v.union([equationSchema, seasonSchema]));
export type NetworkVariables = v.InferInput<typeof variablesSchema>;

export const dynamicNetworkSchema = v.strictObject({
  ...modelHeader("dynamic-network"),
  ...seriesKeys,
  variables: variablesSchema,
});
export type DynamicNetworkModel = v.InferInput<typeof dynamicNetworkSchema>;

const stationary = v.strictObject({ variance, lengthscale: length });
const leafKernels = {
  markovChain: v.strictObject({ variance, weight: number }),
  /** The covariance of one variable of a dynamic network that starts at step 0. */
  network: v.strictObject({ variable: label, variables: variablesSchema }),
  squaredExponential: stationary,
  matern12: stationary,
  matern32: stationary,
  matern52: stationary,
  periodic: v.strictObject({ variance, lengthscale: length, period: length, harmonics: v.optional(harmonics) }),
  linear: v.strictObject({ variance, offset: v.optional(number), offsetVariance: v.optional(variance) }),
};

/** Each kind of kernel, with its parameters. */
export type KernelParameters = { [Kind in keyof typeof leafKernels]: v.InferInput<(typeof leafKernels)[Kind]> } & {
  sum: Kernel[];
  product: Kernel[];
  scale: { factor: v.InferInput<typeof variance>; kernel: Kernel };
};
/** A covariance function as data: a map with one key, the kernel's kind. */
export type Kernel = { [Kind in keyof KernelParameters]: Pick<KernelParameters, Kind> }[keyof KernelParameters];

const innerKernel: v.GenericSchema<Kernel> = v.lazy(() => kernelSchema);
const kernelList = v.pipe(v.array(innerKernel), v.minLength(1, "must list at least one kernel"));
const kinds = {
  ...leafKernels,
  sum: kernelList,
  product: kernelList,
  scale: v.strictObject({ factor: variance, kernel: innerKernel }),
};

/** One object with optional keys, since a union would check a nested kernel once for each kind. */
export const kernelSchema = v.partial(v.strictObject(kinds)) as v.GenericSchema<unknown> as v.GenericSchema<Kernel>;

const regression = v.strictObject({ intercept: v.optional(number), parents: v.optional(dictionary(number)) });

export const gaussianProcessSchema = v.strictObject({
  ...modelHeader("gaussian-process"),
  ...seriesKeys,
  variable: label,
  mean: v.optional(v.union([number, regression])),
  /** The variance that is added to observations, and not to answers. */
  noise: v.optional(variance),
  kernel: kernelSchema,
});
export type GaussianProcessModel = v.InferInput<typeof gaussianProcessSchema>;

export type SeriesModel = DynamicNetworkModel | GaussianProcessModel;
