import { type Dense, dense, identity, shapeOf } from "../dense/dense";
import { inverse, type SignedLog, signedLogDeterminant } from "../dense/lu";
import { WORKSPACE_LIMIT } from "../dense/memory";
import { product } from "../dense/multiply";
import { CapacityError, LinalgError, ShapeError } from "../errors";
import { expandInto, groundProduct, type Rho, rhoOfGround, startsOf } from "./ground";
import { checkedShape, joinedSizes, type KroneckerShape, requireSameBlocks, type Shape, sharedDomains } from "./shape";
import { emptyStrata, multiplicity, readRho, type Strata, type Stratum, summedOver, writeRho } from "./strata";

/** A ground matrix may stray from the block form by this share of its largest entry. */
const FORM_TOLERANCE: number = 1e-9;

/**
 * A matrix of blocks, each a sum of Kronecker products with one factor for each domain: I or J (all ones) for a domain
 * on both of its sides, and a row or column of ones for any other. It is immutable. Only `apply`, `solve`, `toDense`
 * and `fromDense` take time that depends on the sizes of the domains.
 */
export class KroneckerMatrix {
  private constructor(
    readonly shape: Required<KroneckerShape>,
    private readonly strata: Strata,
    /** Coefficients as they were given, which the strata hold only to the precision of the block's largest. */
    private readonly given?: readonly (readonly number[])[][],
  ) {}

  /**
   * `rho(s, t)` has 2^d coefficients for a block with d shared domains. Read in binary, an index has a digit for each
   * of them, the first domain's being the highest: 0 for I and 1 for J.
   */
  static fromRho(matrix: KroneckerShape & { readonly rho: Rho }): KroneckerMatrix {
    const shape = checkedShape(matrix);
    const strata = emptyStrata(shape);
    const read = (s: number, t: number): number[] => {
      const rho = Array.from(matrix.rho(s, t));
      const count = 2 ** sharedDomains(shape, s, t).length;
      if (rho.length !== count)
        throw new ShapeError(`block (${s}, ${t}) needs ${count} coefficients, not ${rho.length}`);
      if (!rho.every(Number.isFinite)) throw new LinalgError(`block (${s}, ${t}) has a coefficient that is not finite`);
      writeRho(shape, strata, s, t, rho);
      return rho;
    };
    return new KroneckerMatrix(
      shape,
      strata,
      shape.rows.map((_, s) => shape.columns.map((_, t) => read(s, t))),
    );
  }

  static identity({ sizes, rows }: KroneckerShape): KroneckerMatrix {
    return KroneckerMatrix.build(checkedShape({ sizes, rows }), ({ rows }) => identity(rows.length));
  }

  /** @throws {@link ShapeError} naming an entry, unless `ground` has the block form. */
  static fromDense(blocks: KroneckerShape, ground: Dense): KroneckerMatrix {
    const shape = checkedShape(blocks);
    const [rows, columns] = groundSize(shape);
    if (ground.rows !== rows || ground.columns !== columns) {
      throw new ShapeError(`the blocks make a ${rows} × ${columns} matrix, not ${shapeOf(ground)}`);
    }
    const matrix = KroneckerMatrix.fromRho({ ...shape, rho: rhoOfGround(shape, ground) });
    const expected = matrix.toDense().data;
    const slack = FORM_TOLERANCE * expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const stray = ground.clone().data.findIndex((value, i) => !(Math.abs(value - expected[i]) <= slack));
    if (stray >= 0)
      throw new ShapeError(`entry (${Math.floor(stray / columns)}, ${stray % columns}) breaks the block form`);
    return matrix;
  }

  /** The matrix whose strata have these operators, or zeros where there is none. */
  private static build(
    shape: Shape,
    operatorOf: (stratum: Stratum, key: string) => Dense | undefined,
  ): KroneckerMatrix {
    const strata = emptyStrata(shape);
    for (const [key, stratum] of strata) stratum.operator.copyFrom(operatorOf(stratum, key) ?? stratum.operator);
    return new KroneckerMatrix(shape, strata);
  }

  /** The number of ground rows. */
  get rows(): number {
    return groundSize(this.shape)[0];
  }

  get columns(): number {
    return groundSize(this.shape)[1];
  }

  /** The coefficients of block (s, t), as `fromRho` takes them. Results put none on J for a domain of one member. */
  rho(s: number, t: number): number[] {
    return this.given?.[s]?.[t]?.slice() ?? readRho(this.shape, this.strata, s, t);
  }

  /** this + factor·other. */
  add(other: KroneckerMatrix, factor: number = 1): KroneckerMatrix {
    requireSameBlocks(this.shape.rows, other.shape.rows);
    requireSameBlocks(this.shape.columns, other.shape.columns);
    return KroneckerMatrix.build({ ...this.shape, sizes: joinedSizes(this.shape, other.shape) }, (_, key) => {
      const added = other.operator(key).data;
      return mapped(this.operator(key), (value, i) => value + factor * added[i]);
    });
  }

  scale(factor: number): KroneckerMatrix {
    return KroneckerMatrix.build(this.shape, (_, key) => mapped(this.operator(key), (value) => factor * value));
  }

  multiply(other: KroneckerMatrix): KroneckerMatrix {
    requireSameBlocks(this.shape.columns, other.shape.rows);
    const shape = { sizes: joinedSizes(this.shape, other.shape), rows: this.shape.rows, columns: other.shape.columns };
    return KroneckerMatrix.build(shape, (_, key) =>
      this.strata.has(key) && other.strata.has(key) ? product(this.operator(key), other.operator(key)) : undefined,
    );
  }

  transpose(): KroneckerMatrix {
    const shape = { ...this.shape, rows: this.shape.columns, columns: this.shape.rows };
    return KroneckerMatrix.build(shape, ({ rows, columns }, key) =>
      mapped(this.operator(key).t.clone(), (value, i) => {
        const [s, t] = [rows[Math.floor(i / columns.length)], columns[i % columns.length]];
        return (value / summedOver(this.shape, t, s)) * summedOver(shape, s, t);
      }),
    );
  }

  /** Rows and columns must have the same blocks. @throws {@link SingularMatrixError} */
  inverse(): KroneckerMatrix {
    requireSameBlocks(this.shape.rows, this.shape.columns);
    return KroneckerMatrix.build(this.shape, (_, key) => inverse(this.operator(key)));
  }

  /** Rows and columns must have the same blocks. */
  logDeterminant(): SignedLog {
    requireSameBlocks(this.shape.rows, this.shape.columns);
    let [sign, log] = [1, 0];
    for (const stratum of this.strata.values()) {
      const part = signedLogDeterminant(stratum.operator);
      // A multiplicity may be too large to hold its last digit, so its parity comes from its factors.
      const odd = stratum.contrasts.every((name) => this.shape.sizes[name] % 2 === 0);
      sign *= odd ? part.sign : Math.abs(part.sign);
      log += multiplicity(this.shape, stratum) * part.log;
    }
    return { sign: sign || 0, log };
  }

  /** this·x for a ground vector, in time linear in the lengths of x and the result. */
  apply(x: ArrayLike<number>): Float64Array {
    requireCapacity(this.rows);
    return groundProduct(this.shape, (s, t) => this.rho(s, t), x);
  }

  /** this⁻¹·b for a ground vector. */
  solve(b: ArrayLike<number>): Float64Array {
    return this.inverse().apply(b);
  }

  /** Every ground entry. @throws {@link CapacityError} if there are too many. */
  toDense(): Dense {
    requireCapacity(this.rows * this.columns);
    return expandInto(dense(this.rows, this.columns), this.shape, (s, t) => this.rho(s, t));
  }

  private operator(key: string): Dense {
    return (this.strata.get(key) as Stratum).operator;
  }
}

function groundSize(shape: Shape): number[] {
  return [shape.rows, shape.columns].map((blocks) => startsOf(shape, blocks)[blocks.length]);
}

function mapped({ rows, columns, data }: Dense, change: (value: number, index: number) => number): Dense {
  return dense(rows, columns, data.map(change));
}

function requireCapacity(doubles: number): void {
  if (doubles > WORKSPACE_LIMIT) throw new CapacityError(doubles, WORKSPACE_LIMIT);
}
