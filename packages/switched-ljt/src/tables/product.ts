import { indexMap, productOf } from "./indexing";
import { scratchIndices } from "./scratch";
import { type Recipe, SLAB_LENGTH, type Slab, Table, type TermVisitor } from "./table";

/** An input of {@link sumProduct}, with its stride along each joint axis. */
export interface Operand {
  readonly table: Table;
  readonly strides: readonly number[];
  readonly power: number;
  /** The entry at which every axis is 0. Other entries than the first slice the table. */
  readonly start?: number;
}

/** A small product is its own only slab. */
class Product implements Recipe, Slab {
  readonly first = 0;

  constructor(
    private readonly sizes: readonly number[],
    readonly inputs: readonly Operand[],
    readonly runs: number,
    readonly runLength: number,
  ) {}

  get isPlainProduct(): boolean {
    return this.inputs.every(({ power }) => power === 1);
  }

  slabs(): Iterable<Slab> {
    const least = Math.max(SLAB_LENGTH, this.runLength);
    let outer = this.sizes.length;
    for (let length = 1; outer > 0 && length < least;) length *= this.sizes[--outer];
    return outer === 0 ? [this] : this.slabsAlong(outer);
  }

  forEachTerm(visit: TermVisitor, only: (input: Table) => boolean): void {
    const indices = scratchIndices(this.runs * this.runLength);
    for (const { table, strides, start = 0, power } of this.inputs) {
      if (only(table)) visit(table, start, indexMap(this.sizes, strides, 0, indices), power);
    }
  }

  /** A slab for each value of the first `outer` axes. They differ only in where they start in each input. */
  private *slabsAlong(outer: number): Generator<Slab> {
    const [outerSizes, innerSizes] = [this.sizes.slice(0, outer), this.sizes.slice(outer)];
    const terms = this.inputs.map(({ table, strides, start, power }) => ({
      table,
      power,
      bases: indexMap(outerSizes, strides, start),
      indices: indexMap(innerSizes, strides.slice(outer)),
    }));
    const runs = productOf(innerSizes) / this.runLength;
    for (let slab = 0; slab * runs < this.runs; slab++) {
      yield {
        first: slab * runs,
        runs,
        forEachTerm(visit, only) {
          for (const { table, bases, indices, power } of terms) {
            if (only(table)) visit(table, bases[slab], indices, power);
          }
        },
      };
    }
  }
}

/** The product of the operands over axes of these sizes, with the last `summed` axes summed out. */
export function sumProduct(sizes: readonly number[], operands: readonly Operand[], summed: number): Table {
  let size = 1;
  let runLength = 1;
  for (let axis = 0; axis < sizes.length; axis++) {
    if (axis < sizes.length - summed) size *= sizes[axis];
    else runLength *= sizes[axis];
  }
  return new Table(size, new Product(sizes, operands, size, runLength));
}
