import { type PlainRows, type PlainVariables, valuesOfRow } from "@liftpgm/core";
import { MixtureAnswer, type ScalarComponent } from "./answer";
import type { Batch } from "./batch/batch";
import { batchDistributions } from "./batch/distributions";
import { batchMoments } from "./batch/moments";
import { patternCache } from "./cache";
import { Pattern, splitObserved } from "./pattern";
import { MixturePosterior, type MixtureRowAnswer } from "./posterior";

const ROWS_AT_ONCE = 4096;
/** The most components of cells that are worked out at once, when a row is asked for more than its moments. */
const COMPONENTS_AT_ONCE = 2 ** 19;

/** One answer a row, computed a few thousand rows at a time. */
export function* streamRows(batch: Batch, table: PlainRows): Generator<MixtureRowAnswer> {
  for (let from = 0; from < table.count; from += ROWS_AT_ONCE) {
    const part = sliceRows(table, from, ROWS_AT_ONCE);
    const { answers: columns, logLikelihoods, pruning } = batchMoments(batch, part);
    const componentsOf = lazyDistributions(batch, part);
    for (let row = 0; row < part.count; row++) {
      const answers = columns.map(({ variable, means, variances }, i) => {
        const components = variances[row] > 0 ? () => componentsOf(row, batch.query[i]) : undefined;
        return new MixtureAnswer(variable, means[row], variances[row], components);
      });
      const logLikelihood = logLikelihoods[row];
      yield pruning
        ? { answers, logLikelihood, components: pruning.components[row], discardedMass: pruning.discardedMass[row] }
        : { answers, logLikelihood };
    }
  }
}

/** Likewise with covariances, which are found row by row. */
export function* streamJointRows(
  batch: Batch,
  table: PlainRows,
  variables: PlainVariables,
): Generator<MixtureRowAnswer> {
  const { mixture, query, epsilon } = batch;
  const terms = query.map((variable) => mixture.names[variable]);
  const patterns = patternCache<Pattern>(mixture);
  for (let row = 0; row < table.count; row++) {
    const values = valuesOfRow(table, row);
    const { observed } = splitObserved(values);
    const pattern = patterns.get(observed.join(), () => new Pattern(mixture, observed));
    const given = { variables, pattern, values, epsilon, reused: true, place: table.placeOf(row) };
    yield new MixturePosterior(given).query(terms, { joint: true });
  }
}

/** Computes distributions for a stretch of rows when one of them is first asked, and keeps only the latest stretch. */
function lazyDistributions(batch: Batch, table: PlainRows): (row: number, variable: number) => ScalarComponent[] {
  const length = Math.ceil(COMPONENTS_AT_ONCE / (batch.mixture.weights.length * batch.query.length));
  let latest: { from: number; cells: ScalarComponent[][][] } | undefined;
  return (row, variable) => {
    const from = row - (row % length);
    if (latest?.from !== from) latest = { from, cells: batchDistributions(batch, sliceRows(table, from, length)) };
    return latest.cells[row - from][variable];
  };
}

function sliceRows({ count, columns, placeOf }: PlainRows, from: number, length: number): PlainRows {
  return {
    count: Math.min(length, count - from),
    columns: columns.map((column) => column?.subarray(from, from + length)),
    placeOf: (row) => placeOf(from + row),
  };
}
