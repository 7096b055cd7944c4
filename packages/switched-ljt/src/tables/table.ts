import { add, type Wide, ZERO } from "./wide";

/** Joint entry j holds entry `base + indices[j]` of `input`, raised to `power` or to `power[j]`. */
export type TermVisitor = (input: Table, base: number, indices: Int32Array, power: number | Float64Array) => void;

/** The part of a joint table that makes the `runs` entries from `first` on. */
export interface Slab {
  readonly first: number;
  readonly runs: number;
  /** Writes the logs of the joint entries before any term is added, if those aren't all 0. */
  begin?(joint: Float64Array): void;
  /** The arrays are valid only during the visit. */
  forEachTerm(visit: TermVisitor, only: (input: Table) => boolean): void;
}

/** About this many joint entries make a slab, which then stays in the processor's cache. */
export const SLAB_LENGTH = 1024;

/**
 * How a table follows from others: their entries are multiplied into a joint table, and each run of that is summed to
 * one entry. Every operator is of this form, so each pass over a plan is written once.
 */
export interface Recipe {
  readonly runLength: number;
  /** `power` is the sum of an input's powers in any one joint entry. */
  readonly inputs: readonly { readonly table: Table; readonly power: number }[];
  /** How many terms a slab visits, if not one per input. */
  readonly terms?: number;
  /** Whether no slab has a `begin`, and every term the power 1. */
  readonly isPlainProduct?: boolean;
  /** The joint table in order. It is never held whole. */
  slabs(): Iterable<Slab>;
}

export interface Remark {
  readonly text: string;
  /** The domain of a cell that had to be grounded. */
  readonly grounded?: string;
}

/** A summed conditional distribution is 1 but for this much rounding, which a power of n² would turn into evidence. */
const ROUNDING = 1e-15;

let created = 0;

/**
 * A table of weights, exp(`logs[i]` + `offset`), and a step of a plan: it knows its size and cost from the start, and
 * is filled when it is evaluated. The largest log is 0, unless all are -Infinity. A table that has no recipe and was
 * never filled is all ones.
 */
export class Table {
  /** Above that of every input. */
  readonly serial: number = created++;
  offset: Wide = ZERO;
  /** The least of the finite logs, or NaN until it is filled. */
  floor = Number.NaN;
  /** Whether it is, or follows from, a {@link probe}. */
  probed = false;
  /** Whether it was evaluated with maxima in place of sums. */
  maximised = false;
  /** In a probed table that sums a single slab, each joint entry's share of its run. */
  shares: Float64Array | undefined = undefined;
  /** An axis along which it is known to sum to 1, or -1. */
  childAxis = -1;
  /** How it was planned, where that is worth telling. */
  remarks: readonly Remark[] | undefined = undefined;
  private knownLogs: Float64Array | undefined = undefined;
  private knownWeights: Float64Array | undefined = undefined;

  constructor(
    readonly size: number,
    readonly recipe?: Recipe,
    /** The index of a model's factor that it stems from, for a refusal: that of its largest input, or -1. */
    readonly origin: number = -1,
  ) {
    if (!recipe) return;
    let largest = 0;
    for (const { table } of recipe.inputs) {
      this.probed ||= table.probed;
      if (table.origin < 0 || table.size <= largest) continue;
      largest = table.size;
      this.origin = table.origin;
    }
  }

  get isFilled(): boolean {
    return !Number.isNaN(this.floor);
  }

  /** The table must be filled. */
  get logs(): Float64Array {
    this.knownLogs ??= logsOf(this.weights);
    return this.knownLogs;
  }

  /** exp(`logs`). The table must be filled. */
  get weights(): Float64Array {
    this.knownWeights ??= weightsOf(this.knownLogs as Float64Array);
    return this.knownWeights;
  }

  /** Entries of the longest array that evaluating it makes. */
  get extent(): number {
    return this.recipe ? Math.max(this.size, this.recipe.runLength) : 0;
  }

  /** Arithmetic operations, given the inputs. */
  get cost(): number {
    const { recipe } = this;
    return recipe ? this.size * recipe.runLength * (1 + (recipe.terms ?? recipe.inputs.length)) : 0;
  }

  /** Takes over `logs`, moving their maximum into the offset. */
  fill(logs: Float64Array, offset: Wide): this {
    const { top, bottom, hasZero } = rangeOf(logs, -Infinity);
    const isFlat = top - bottom < ROUNDING && !hasZero;
    if (isFlat) logs.fill(0);
    else if (top > -Infinity) for (let i = 0; i < logs.length; i++) logs[i] -= top;
    this.knownLogs = logs;
    this.knownWeights = undefined;
    return this.scaled(offset, top, bottom);
  }

  /** As {@link fill}, for numbers that aren't logs. */
  fillWeights(weights: Float64Array, offset: Wide): this {
    const { top, bottom, hasZero } = rangeOf(weights, 0);
    const isFlat = top - bottom < ROUNDING * top && !hasZero;
    if (isFlat) weights.fill(1);
    else if (top > 0) for (let i = 0; i < weights.length; i++) weights[i] /= top;
    this.knownLogs = undefined;
    this.knownWeights = weights;
    return this.scaled(offset, Math.log(top), Math.log(bottom));
  }

  private scaled(offset: Wide, logTop: number, logBottom: number): this {
    this.offset = logTop > -Infinity ? add(offset, [logTop, 0]) : offset;
    this.floor = logTop > -Infinity ? logBottom - logTop : 0;
    return this;
  }
}

/** A typed array's `map` takes several times as long as these loops. */
export function logsOf(weights: ArrayLike<number>): Float64Array {
  const logs = new Float64Array(weights.length);
  for (let i = 0; i < logs.length; i++) logs[i] = Math.log(weights[i]);
  return logs;
}

function weightsOf(logs: Float64Array): Float64Array {
  const weights = new Float64Array(logs.length);
  for (let i = 0; i < logs.length; i++) weights[i] = Math.exp(logs[i]);
  return weights;
}

/** The largest of the numbers, and the least that is above `zero`. */
function rangeOf(numbers: Float64Array, zero: number): { top: number; bottom: number; hasZero: boolean } {
  let top = zero;
  let bottom = Infinity;
  let hasZero = false;
  for (let i = 0; i < numbers.length; i++) {
    const number = numbers[i];
    if (number > top) top = number;
    if (number === zero) hasZero = true;
    else if (number < bottom) bottom = number;
  }
  return { top, bottom, hasZero };
}

/** A table that takes over `logs`. */
export function givenTable(logs: Float64Array, offset: Wide = ZERO, origin = -1): Table {
  return new Table(logs.length, undefined, origin).fill(logs, offset);
}

export function constantTable(log: Wide): Table {
  return givenTable(new Float64Array(1), log);
}

/** A table of ones on a variable. It changes no weight, and marks the place at which the passes read answers. */
export function probe(size: number): Table {
  const table = new Table(size);
  table.probed = true;
  return table;
}

/** The tables that `root` follows from as far as they pass, itself included, each after its inputs. */
export function stepsOf(roots: readonly Table[], passes: (table: Table) => boolean): Table[] {
  const found = new Set(roots.filter(passes));
  for (const { recipe } of found) {
    if (recipe) for (const { table } of recipe.inputs) if (passes(table)) found.add(table);
  }
  return [...found].sort((a, b) => a.serial - b.serial);
}
