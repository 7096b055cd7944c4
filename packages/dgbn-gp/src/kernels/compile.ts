import { ModelError, type Path, startOf, textOf, unknownName } from "@liftpgm/core";
import { scalarGaussian, whiteBlock } from "../blocks/exponential";
import { periodicShares } from "../blocks/harmonics";
import { maternBlock } from "../blocks/matern";
import { constantBlock, lineBlock, waveBlock } from "../blocks/noiseless";
import { kronecker, productBlock } from "../blocks/product";
import { steppedBlock } from "../blocks/stepped";
import { equationsOf } from "../model/equations";
import { networkPrior } from "../model/network-prior";
import type { DenseForm, KernelRow } from "../model/prior";
import type { Kernel, KernelParameters } from "../model/schema";
import type { Block } from "../state-space/block";
import * as rows from "./rows";
import { stateRow } from "./state-row";

/** An independent summand of a kernel: the covariance of `loading` · the block's state. */
interface Part {
  readonly block: Block;
  readonly loading: Float64Array;
}

export interface CompiledKernel {
  readonly row: KernelRow;
  /** Where the kernel is a sum with `linear` terms, those and the rest. */
  readonly split?: DenseForm;
  /** The state-space form, or the name of the kernel that has none. */
  readonly parts: readonly Part[] | string;
  /** The blocks that begin at step 0, each with its kernel's kind. */
  readonly started?: readonly { readonly kind: string; readonly block: Block }[];
  readonly varianceCut?: number;
}

/** A product with more states than this is left to the dense route. */
const MOST_STATES = 2500;

function firstStateOf(block: Block): Part {
  return { block, loading: Float64Array.from({ length: block.size }, (_, i) => (i === 0 ? 1 : 0)) };
}

function multiplyParts(left: CompiledKernel["parts"], right: CompiledKernel["parts"]): CompiledKernel["parts"] {
  if (typeof left === "string" || typeof right === "string") return typeof left === "string" ? left : right;
  const states = (parts: readonly Part[]): number => parts.reduce((sum, { block }) => sum + block.size, 0);
  if (states(left) * states(right) > MOST_STATES) return "a product of this size";
  return left.flatMap((a) =>
    right.map((b) => ({ block: productBlock(a.block, b.block), loading: kronecker(a.loading, 1, b.loading, 1) })),
  );
}

function addParts(left: CompiledKernel["parts"], right: CompiledKernel["parts"]): CompiledKernel["parts"] {
  return typeof left === "string" ? left : typeof right === "string" ? right : [...left, ...right];
}

function splitSum(summands: readonly CompiledKernel[]): DenseForm | undefined {
  const lines = summands.flatMap(({ split }) => split?.lines ?? []);
  const rest = summands.map(({ split, row }) => split?.row ?? row);
  return lines.length > 0 ? { lines, row: rows.combinedRow(rest, "sum") } : undefined;
}

function combined(kernels: readonly Kernel[], operation: "sum" | "product", path: Path): CompiledKernel {
  const compiled = kernels.map((kernel, i) => compileKernel(kernel, [...path, i]));
  const cuts = compiled.flatMap(({ varianceCut }) => varianceCut ?? []);
  return {
    row: rows.combinedRow(
      compiled.map(({ row }) => row),
      operation,
    ),
    split: operation === "sum" ? splitSum(compiled) : undefined,
    parts: compiled.map(({ parts }) => parts).reduce(operation === "sum" ? addParts : multiplyParts),
    started: compiled.flatMap(({ started }) => started ?? []),
    varianceCut: cuts.length > 0 ? Math.max(...cuts) : undefined,
  };
}

function matern(size: number, parameters: KernelParameters["matern12"]): CompiledKernel {
  const [variance, lengthscale] = [startOf(parameters.variance), startOf(parameters.lengthscale)];
  return {
    row: rows.maternRow(size, variance, lengthscale),
    parts: [firstStateOf(maternBlock(size, variance, lengthscale))],
  };
}

function periodic({ harmonics, ...parameters }: KernelParameters["periodic"]): CompiledKernel {
  const [variance, lengthscale, period] = [parameters.variance, parameters.lengthscale, parameters.period].map(startOf);
  if (harmonics === undefined)
    return { row: rows.periodicRow(variance, lengthscale, period), parts: "periodic without harmonics" };
  const { shares, cut } = periodicShares(lengthscale, harmonics);
  const variances = shares.map((share) => share * variance);
  return {
    row: rows.harmonicsRow(variances, period),
    parts: Array.from(variances, (part, j) => firstStateOf(j === 0 ? constantBlock(part) : waveBlock(part, period, j))),
    varianceCut: cut,
  };
}

function markovChain(parameters: KernelParameters["markovChain"]): CompiledKernel {
  const [variance, weight] = [startOf(parameters.variance), startOf(parameters.weight)];
  const noise = scalarGaussian(0, variance);
  const block =
    weight === 0
      ? whiteBlock(variance, variance)
      : steppedBlock([`markovChain with weight ${weight}`], noise, { ...noise, transition: Float64Array.of(weight) });
  return {
    row: rows.rowOf((s, t) => rows.chainCovariance(variance, weight, s, t)),
    parts: [firstStateOf(block)],
    started: [{ kind: "markovChain", block }],
  };
}

function network({ variable, variables }: KernelParameters["network"], path: Path): CompiledKernel {
  const names = Object.keys(variables).map(textOf);
  const index = names.indexOf(textOf(variable));
  if (index < 0)
    throw new ModelError(unknownName("variable", textOf(variable), names), { path: [...path, "variable"] });
  const equations = equationsOf(variables, [], [...path, "variables"]);
  const shifted = equations.nodes.find(({ level, constant, initial }) => level || constant || initial.constant);
  if (shifted) {
    throw new ModelError(
      "a kernel is a covariance, so its variables have no mean or intercept; give the process a mean",
      {
        path: [...path, "variables", shifted.name],
      },
    );
  }
  const { system, channels } = networkPrior(equations, 0, index);
  const { loading } = channels[2 * index];
  let at = 0;
  return {
    row: stateRow(system, loading),
    parts: system.blocks.map((block) => {
      at += block.size;
      return { block, loading: loading.slice(at - block.size, at) };
    }),
    started: system.blocks.map((block) => ({ kind: "network", block })),
  };
}

function scale(parameters: KernelParameters["scale"], path: Path): CompiledKernel {
  const factor = startOf(parameters.factor);
  const inner = compileKernel(parameters.kernel, [...path, "kernel"]);
  const scaled = ({ block, loading }: Part): Part => ({ block, loading: loading.map((x) => x * Math.sqrt(factor)) });
  return {
    ...inner,
    split: undefined,
    row: rows.combinedRow([inner.row, rows.linearRow(0, 0, factor)], "product"),
    parts: typeof inner.parts === "string" ? inner.parts : inner.parts.map(scaled),
  };
}

const COMPILERS: {
  [Kind in keyof KernelParameters]: (parameters: KernelParameters[Kind], path: Path) => CompiledKernel;
} = {
  markovChain,
  network,
  periodic,
  scale,
  matern12: (parameters) => matern(1, parameters),
  matern32: (parameters) => matern(2, parameters),
  matern52: (parameters) => matern(3, parameters),
  squaredExponential: ({ variance, lengthscale }) => ({
    row: rows.squaredExponentialRow(startOf(variance), startOf(lengthscale)),
    parts: "squaredExponential",
  }),
  linear(parameters) {
    const [variance, offset, offsetVariance] = [
      parameters.variance,
      parameters.offset ?? 0,
      parameters.offsetVariance ?? 0,
    ].map(startOf);
    const block = lineBlock(variance, offset, offsetVariance);
    return {
      row: rows.linearRow(variance, offset, offsetVariance),
      split: { lines: [block], row: (_t, _others, out) => out.fill(0) },
      parts: [firstStateOf(block)],
    };
  },
  sum: (kernels, path) => combined(kernels, "sum", path),
  product: (kernels, path) => combined(kernels, "product", path),
};

/** Compiles the kernel at `path` of a model. A number that is to be fitted counts as its starting value. */
export function compileKernel(kernel: Kernel, path: Path): CompiledKernel {
  const kinds = Object.keys(kernel) as (keyof KernelParameters)[];
  if (kinds.length !== 1) {
    const advice =
      kinds.length > 1
        ? `list ${kinds.join(" and ")} under sum or product`
        : `one of ${Object.keys(COMPILERS).join(", ")}`;
    throw new ModelError(`a kernel has exactly one key: ${advice}`, { path });
  }
  const compile = <Kind extends keyof KernelParameters>(kind: Kind): CompiledKernel =>
    COMPILERS[kind]((kernel as KernelParameters)[kind], [...path, kind]);
  return compile(kinds[0]);
}
