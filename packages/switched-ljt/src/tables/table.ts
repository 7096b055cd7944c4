import { indexMap, productOf, scratchIndices } from "./indexing";
import { add, type Wide, ZERO } from "./wide";

/** Joint entry j holds entry `indices[j]` of `input`, raised to `power` or to `power[j]`. */
export type TermVisitor = (input: Table, indices: Int32Array, power: number | Float64Array) => void;

/**
 * How a table follows from others: their entries are multiplied into a joint table, and consecutive runs of that
 * are summed. Every operator is of this form, so each pass over a plan is written once.
 */
export interface Recipe {
  readonly jointSize: number;
  /** `power` is the sum of an input's powers in any one joint entry. */
  readonly inputs: readonly { readonly table: Table; readonly power: number }[];
  /** How many terms `forEachTerm` visits, if not one per input. */
  readonly terms?: number;
  /** The joint table before any term is added, if that isn't all 0. */
  begin?(): Float64Array | undefined;
  /** The arrays are valid only during the visit. */
  forEachTerm(visit: TermVisitor, only: (input: Table) => boolean): void;
  /** Where each run starts, and the last one ends. Without it the runs are equally long. */
  bounds?(): Int32Array;
}

export interface Remark {
  readonly text: string;
  /** The domain of a cell that had to be grounded. */
  readonly grounded?: string;
}

let created = 0;

/**
 * A table of log weights, `values[i] + offset`, and a step of a plan: it knows its size and cost from the start, and
 * gets its values when it is evaluated. The largest value is 0, unless all are -Infinity. A table with neither
 * recipe nor values is all ones.
 */
export class Table {
  /** Above that of every input. */
  readonly serial: number = created++;
  values: Float64Array | undefined = undefined;
  offset: Wide = ZERO;
  /** Whether it is, or follows from, a {@link probe}. */
  probed = false;
  /** In a probed table that sums, each joint entry's share of its run. */
  shares: Float64Array | undefined = undefined;
  /** An axis along which it is known to sum to 1, or -1. */
  childAxis = -1;
  /** How it was planned, where that is worth telling. */
  remarks: readonly Remark[] | undefined = undefined;

  constructor(
    readonly size: number,
    readonly recipe?: Recipe,
    /** The index of a model's factor that it stems from, for a refusal: that of its largest input, or -1. */
    readonly origin: number = -1,
  ) {
    let largest = 0;
    for (const { table } of recipe?.inputs ?? []) {
      this.probed ||= table.probed;
      if (table.origin < 0 || table.size <= largest) continue;
      largest = table.size;
      this.origin = table.origin;
    }
  }

  /** Entries of the joint table that evaluating it makes. */
  get jointSize(): number {
    return this.recipe?.jointSize ?? 0;
  }

  /** Arithmetic operations, given the inputs. */
  get cost(): number {
    return this.recipe ? this.recipe.jointSize * (1 + (this.recipe.terms ?? this.recipe.inputs.length)) : 0;
  }

  /** Takes over `logs`, moving their maximum into the offset. */
  fill(logs: Float64Array, offset: Wide): this {
    let top = -Infinity;
    let bottom = Infinity;
    for (let i = 0; i < logs.length; i++) {
      if (logs[i] > top) top = logs[i];
      if (logs[i] < bottom) bottom = logs[i];
    }
    this.values = logs;
    this.offset = offset;
    if (top === -Infinity) return this;
    // A summed conditional distribution is 1 but for rounding, which a power of n² would turn into evidence.
    if (top - bottom < 1e-15) logs.fill(0);
    else for (let i = 0; i < logs.length; i++) logs[i] -= top;
    this.offset = add(offset, [top, 0]);
    return this;
  }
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

/** An input of {@link sumProduct}, with its stride along each joint axis. */
export interface Operand {
  readonly table: Table;
  readonly strides: readonly number[];
  readonly power: number;
  /** The entry at which every axis is 0. Other entries than the first slice the table. */
  readonly start?: number;
}

class Product implements Recipe {
  readonly jointSize: number;

  constructor(
    private readonly sizes: readonly number[],
    readonly inputs: readonly Operand[],
  ) {
    this.jointSize = productOf(sizes);
  }

  forEachTerm(visit: TermVisitor, only: (input: Table) => boolean): void {
    const indices = scratchIndices(this.jointSize);
    for (const { table, strides, start, power } of this.inputs) {
      if (only(table)) visit(table, indexMap(this.sizes, strides, start, indices), power);
    }
  }
}

/** The product of the operands over axes of these sizes, with the last `summed` axes summed out. */
export function sumProduct(sizes: readonly number[], operands: readonly Operand[], summed: number): Table {
  let size = 1;
  for (let axis = 0; axis < sizes.length - summed; axis++) size *= sizes[axis];
  return new Table(size, new Product(sizes, operands));
}

/** The tables that `root` follows from as far as they pass, itself included, each after its inputs. */
export function stepsOf(roots: readonly Table[], passes: (table: Table) => boolean): Table[] {
  const found = new Set(roots.filter(passes));
  for (const { recipe } of found) {
    if (recipe) for (const { table } of recipe.inputs) if (passes(table)) found.add(table);
  }
  return [...found].sort((a, b) => a.serial - b.serial);
}
