import { QueryError, type SampleOptions } from "@liftpgm/core";
import type { Cell, Table } from "../output/table";
import { type Job, located } from "./job";
import { rowTables } from "./query";

/** Joint draws of `terms`, one a row: from the posterior, which without evidence is the prior. */
export function sampleQuery(job: Job, terms: readonly string[], options: SampleOptions): Table {
  if (terms.length === 0) throw new QueryError("name the terms to draw with --query");
  const [table] = rowTables(job);
  if (table) {
    const reason = "each row of a table is a query of its own; to sample, give one row's values as a map or with --set";
    throw new QueryError(reason, { source: table.source });
  }
  const { variables, columns } = located(job, () =>
    job.compiled.condition(job.evidence, job.options).sample(terms, options),
  );
  function* rows(): Generator<Cell[]> {
    for (let i = 0; i < options.count; i++) yield columns.map((column) => column[i]);
  }
  return { header: variables, rows: { [Symbol.iterator]: rows } };
}
