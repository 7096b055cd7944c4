import { analyseSparse, type SelectedInverse, type SparseAnalysis, type SparseFactor } from "@liftpgm/linalg-kronecker";
import { checkEntries } from "../limits";
import type { LoadingMatrix, Loadings } from "./loadings";

/** A pivot below this share of its diagonal entry has too few digits left. */
const LEAST_PIVOT = 1e-11;

/**
 * Where Q = I + ZᵀD⁻¹Z has entries: the diagonal, then each pair of columns of each row of Z in turn. It is ordered
 * and analysed once, however often it is factored.
 */
export class PrecisionPattern {
  readonly analysis: SparseAnalysis;
  readonly width: number;
  readonly length: number;

  /** @param nodes The node of each row of Z. */
  constructor(
    { width, starts, columns }: Loadings,
    readonly nodes: Int32Array,
  ) {
    let length = width;
    for (let i = 0; i < nodes.length; i++) {
      const count = starts[nodes[i] + 1] - starts[nodes[i]];
      length += (count * (count - 1)) / 2;
    }
    checkEntries(length, "links between hidden terms");
    const [first, second] = [new Int32Array(length), new Int32Array(length)];
    for (let column = 0; column < width; column++) first[column] = second[column] = column;
    for (let n = 0, pair = width; n < nodes.length; n++) {
      const start = starts[nodes[n]];
      for (let i = start + 1; i < starts[nodes[n] + 1]; i++) {
        for (let j = start; j < i; j++, pair++) {
          first[pair] = columns[i];
          second[pair] = columns[j];
        }
      }
    }
    this.width = width;
    this.length = length;
    this.analysis = analyseSparse({ size: width, rows: first, columns: second });
  }

  /** The entries of Q. @param variances By row of Z. */
  valuesAt({ starts, columns, entries }: LoadingMatrix, rows: Int32Array, variances: Float64Array): Float64Array {
    const { nodes, width } = this;
    const values = new Float64Array(this.length).fill(1, 0, width);
    for (let n = 0, pair = width; n < nodes.length; n++) {
      const start = starts[nodes[n]];
      const precision = 1 / variances[rows[n]];
      for (let i = start; i < starts[nodes[n] + 1]; i++) {
        const weighted = precision * entries[i];
        values[columns[i]] += weighted * entries[i];
        for (let j = start; j < i; j++) values[pair++] = weighted * entries[j];
      }
    }
    return values;
  }
}

/** Q = LLᵀ. Its solves act on the first entries of a vector and leave the rest alone. */
export class PrecisionFactor {
  private readonly factor: SparseFactor;
  private selected?: SelectedInverse;

  /** @param spent A factor on the same pattern that is no longer needed, whose memory is taken over. */
  constructor(
    private readonly pattern: PrecisionPattern,
    values: Float64Array,
    spent?: PrecisionFactor,
  ) {
    this.factor = spent?.factor.refactor(values) ?? pattern.analysis.factor(values, LEAST_PIVOT);
  }

  get logDeterminant(): number {
    return this.factor.logDeterminant;
  }

  /** The columns whose pivots were lost to rounding. */
  get lostColumns(): readonly number[] {
    return this.factor.dependent;
  }

  get inverse(): SelectedInverse {
    this.selected ??= this.factor.selectedInverse();
    return this.selected;
  }

  /** vector ← L⁻¹ vector. */
  forward(vector: Float64Array): void {
    this.factor.whiten(this.head(vector));
  }

  /** vector ← L⁻ᵀ vector. */
  backward(vector: Float64Array): void {
    this.factor.colour(this.head(vector));
  }

  private head(vector: Float64Array): Float64Array {
    return vector.length === this.pattern.width ? vector : vector.subarray(0, this.pattern.width);
  }
}
