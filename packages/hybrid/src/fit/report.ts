import { type Estimate, formatPath, isFree, type Path, withValues } from "@liftpgm/core";
import { describeCase, type Network } from "../network";
import type { ReadModel } from "../read-model";
import type { HybridNetworkModel } from "../schema";
import { freeEntries, NO_ROWS } from "./maximisation";
import { regress } from "./regression";
import type { Statistics } from "./statistics";

const MOST_WARNINGS = 20;

export interface Report {
  /** With `table: fit` and `each` written out. */
  readonly model: HybridNetworkModel;
  readonly estimates: Estimate[];
  /** How many numbers the rows determine. */
  readonly parameters: number;
  readonly warnings: string[];
}

/** @param isComplete Whether the statistics are observed rather than expected, so that they give standard errors. */
export function report(
  read: ReadModel,
  network: Network,
  statistics: readonly Statistics[],
  isComplete: boolean,
): Report {
  const found: (Estimate & { path: Path })[] = [];
  const warnings: string[] = [];
  let parameters = 0;
  const add = (path: Path, value: number, samplingVariance: number): void => {
    const standardError = isComplete && samplingVariance > 0 ? Math.sqrt(samplingVariance) : null;
    found.push({ path, name: formatPath(path), value, standardError });
  };
  network.nodes.forEach(({ table, cases, parents }, variable) => {
    const declared = read.declarations[variable];
    const { counts, moments } = statistics[variable];
    const size = network.sizes[variable];
    const warnOfNoRows = (c: number): void => {
      const what = describeCase(network, variable, c);
      warnings.push(
        isComplete
          ? `No row bears on ${what}, so it keeps its starting values.`
          : `Too few rows bear on ${what}, so its numbers are not estimates.`,
      );
    };
    for (let start = 0; start < table.length; start += size) {
      const { free, mass, count } = freeEntries(table, declared.table, counts, start, size);
      if (count >= NO_ROWS) parameters += free.length - 1;
      else if (free.length > 1) warnOfNoRows(start / size);
      for (const at of free) {
        add(["variables", declared.key, "table", at], table[at], count && (table[at] * (mass - table[at])) / count);
      }
    }
    cases.forEach((equation, c) => {
      const path = ["variables", declared.key, "cases", c];
      const { intercept, variance, parents: edges = {} } = declared.cases[c];
      const { weight } = moments[c];
      const fitted = weight < NO_ROWS ? undefined : regress(equation, declared.cases[c], parents, moments[c]);
      const noise = fitted?.undetermined.length === 0 ? equation.variance : 0;
      const before = found.length;
      if (isFree(intercept)) add([...path, "intercept"], equation.intercept, noise * (fitted?.interceptSpread ?? 0));
      if (isFree(variance)) add([...path, "variance"], equation.variance, (2 * noise * noise) / weight);
      Object.entries(edges).forEach(([name, entry], edge) => {
        if (isFree(entry))
          add([...path, "parents", name], equation.parents[edge][1], noise * (fitted?.edgeSpreads[edge] ?? 0));
        if (!fitted?.undetermined.includes(edge)) return;
        warnings.push(`The rows don't determine the weight of ${name} in ${describeCase(network, variable, c)}.`);
      });
      if (fitted) parameters += found.length - before - fitted.undetermined.length;
      else if (found.length > before) warnOfNoRows(c);
    });
  });
  const more = warnings.splice(MOST_WARNINGS).length;
  return {
    model: withValues(
      writtenOut(read),
      found,
      found.map(({ value }) => value),
    ),
    estimates: found.map(({ path: _, ...estimate }) => estimate),
    parameters,
    warnings: more > 0 ? [...warnings, `There are ${more} more such numbers.`] : warnings,
  };
}

function writtenOut({ model, declarations }: ReadModel): HybridNetworkModel {
  const entries = Object.entries(model.variables).map(([key, own], variable) => {
    const { table, cases } = declarations[variable];
    return [key, "values" in own ? { ...own, table } : { ...own, cases }];
  });
  return { ...model, variables: Object.fromEntries(entries) };
}
