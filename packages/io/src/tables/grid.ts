/** Cells under headers, whatever file they came from. */
export interface Grid {
  readonly source: string;
  readonly header: readonly string[];
  readonly headerLine?: number;
  /** At least the number of rows. */
  readonly capacity: number;
  /** The decimal mark of `1.545` and `1,545` where no cell settles it, if the file's form implies one. */
  readonly usualDecimal?: ".";
  /** Visits every row below the header but blank lines. Cells may have spaces around them. */
  forEachRow(visit: (cells: readonly string[], line: number) => void): void;
}
