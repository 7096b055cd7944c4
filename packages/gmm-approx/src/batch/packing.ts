import { LOG_TWO_PI } from "@liftpgm/core";
import { type Dense, dense, invertLower, multiply } from "@liftpgm/linalg-kronecker";
import type { Mixture, Precision } from "../mixture";
import type { Pattern } from "../pattern";

/** A mixture's numbers, laid out for rows whose length is a multiple of 4. */
export interface Packed {
  /** The variable in each slot of a completed row, or -1 for padding. */
  readonly slots: readonly number[];
  /** How many leading slots are read from the table. */
  readonly inputs: number;
  /** The first slot that may be unobserved. */
  readonly firstHidden: number;
  /** A row for each component, which {@link partsOf} divides. */
  readonly numbers: Dense;
  /** Each component's log weight plus its log density at the mean. */
  readonly peaks: Float64Array;
}

/** For rows that observe the pattern's variables. Their slots come first, then those of the targets. */
export interface SharedPacked extends Packed {
  readonly pattern: Pattern;
  readonly targets: readonly number[];
}

export interface ComponentParts {
  /** By slot. */
  readonly mean: Dense;
  /** Conditional variances from the first hidden slot on, where all rows have the same. */
  readonly variances: Dense;
  /** L⁻ᵀ, where L·Lᵀ is the covariance of the inputs. */
  readonly whitening: Dense;
  /** Inputs × slots from the first hidden one on: the regression, or else the precision matrix. */
  readonly matrix: Dense;
  /** Follows a regression as a further row: the conditional means where all inputs are 0. */
  readonly intercepts: Dense;
  /** The two together. */
  readonly lines: Dense;
}

/** Views of component k in `numbers`, which is the packed matrix or a copy of it. */
export function partsOf({ slots, inputs, firstHidden }: Packed, numbers: Dense, k: number): ComponentParts {
  const start = numbers.index(k, 0);
  const outputs = slots.length - firstHidden;
  return {
    mean: numbers.view(start, 1, slots.length),
    variances: numbers.view(start + slots.length, 1, outputs, 0),
    whitening: numbers.view(start + slots.length + outputs, inputs, inputs),
    matrix: numbers.view(start + slots.length + outputs + inputs * inputs, inputs, outputs),
    intercepts: numbers.view(start + numbers.columns - outputs, 1, outputs),
    lines: numbers.view(start + numbers.columns - (inputs + 1) * outputs, inputs + 1, outputs),
  };
}

export const roundUpToFour = (count: number): number => Math.ceil(count / 4) * 4;

const padded = (variables: readonly number[]): number[] =>
  Array.from({ length: roundUpToFour(variables.length) }, (_, i) => variables[i] ?? -1);

export function packShared(pattern: Pattern, targets: readonly number[]): SharedPacked {
  const size = pattern.observed.length;
  const inputs = roundUpToFour(size);
  const packed = withMeans(pattern.mixture, [...padded(pattern.observed), ...padded(targets)], inputs, inputs);
  pattern.conditionals.forEach((conditional, k) => {
    const { gain, variances } = conditional.regression(targets);
    const parts = partsOf(packed, packed.numbers, k);
    const whitening = parts.whitening.block(0, 0, size, size);
    invertLower(whitening.t, conditional.factor);
    multiply(parts.matrix.block(0, 0, size, targets.length), whitening, gain.t);
    parts.intercepts.copyFrom(parts.mean.block(0, inputs, 1, parts.intercepts.columns));
    multiply(parts.intercepts, parts.mean.block(0, 0, 1, inputs), parts.matrix, -1, 1);
    parts.variances.data.set(variances, parts.variances.offset);
    packed.peaks[k] += conditional.logPeak;
  });
  return { ...packed, pattern, targets };
}

/** For rows that each miss cells of their own. Slot j is variable j. */
export function packScattered(mixture: Mixture, precisions: readonly Precision[]): Packed {
  const size = mixture.names.length;
  const packed = withMeans(mixture, padded([...mixture.names.keys()]), roundUpToFour(size), 0);
  precisions.forEach(({ matrix, whitening, logDeterminant }, k) => {
    const parts = partsOf(packed, packed.numbers, k);
    parts.whitening.block(0, 0, size, size).copyFrom(whitening.t);
    parts.matrix.block(0, 0, size, size).copyFrom(matrix);
    packed.peaks[k] -= (logDeterminant + size * LOG_TWO_PI) / 2;
  });
  return packed;
}

function withMeans({ weights, means }: Mixture, slots: readonly number[], inputs: number, firstHidden: number): Packed {
  const outputs = slots.length - firstHidden;
  const numbers = dense(weights.length, slots.length + 2 * outputs + inputs * (inputs + outputs));
  means.forEach((mean, k) => {
    for (let slot = 0; slot < slots.length; slot++) if (slots[slot] >= 0) numbers.set(k, slot, mean[slots[slot]]);
  });
  return { slots, inputs, firstHidden, numbers, peaks: weights.map(Math.log) };
}
