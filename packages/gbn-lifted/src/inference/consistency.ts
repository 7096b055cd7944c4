import { ImpossibleEvidenceError, ModelError } from "@liftpgm/core";
import type { Blocks } from "../lifting/blocks";
import { cellsOf } from "../lifting/cells";
import { copiesOf } from "../lifting/copies";
import type { Lifting } from "../lifting/lifting";
import { sizesOf } from "../lifting/strata";
import type { Network } from "../model/network";
import type { Conditioning } from "../system/conditioning";
import type { SolvedStratum } from "./solution";

/** A determined value may differ from the evidence by this share of the numbers that went into it. */
const TOLERANCE = 1e-9;

/** Refuses to answer from a factor that rounding has ruined. */
export function checkDigits({ variables }: Network, { system, factor }: Conditioning): void {
  const column = factor?.lostColumns[0];
  if (column === undefined) return;
  const { name, key } = variables[system.equations.graph.variables[system.loadings.sources[column]]];
  const reason = `the variance of ${name} is so far above the noise of the evidence that rounding would ruin the answer; lower it, or make ${name} fixed`;
  throw new ModelError(reason, { path: ["variables", key, "variance"] });
}

/** Refuses evidence that contradicts a relation without noise in any copy of a stratum. */
export function checkConsistency(lifting: Lifting, solved: SolvedStratum): void {
  const { conditioning, buffers, copies } = solved;
  if (conditioning.dependentRows.length === 0) return;
  const allowed = allowances(lifting, solved);
  for (let copy = 0; copy < copies.count; copy++) {
    solved.solve(copy);
    const row = conditioning.dependentRows.find(
      (own) => Math.abs(conditioning.disagreement(buffers.residuals, own)) > allowed[own],
    );
    if (row !== undefined) throw contradiction(lifting, solved, row);
  }
}

/** By row, the largest disagreement that rounding explains. */
function allowances(lifting: Lifting, { stratum, system, conditioning, values }: SolvedStratum): Float64Array {
  const { variables, blocks, scales } = stratum.graph;
  const contrasted = Math.sqrt(sizesOf(stratum).reduce((a, b) => a * b, 1));
  const largest = new Map<number, Float64Array>();
  const data = Float64Array.from(system.equations.given, (node) => {
    const own = largest.get(variables[node]) ?? largestByBlock(lifting.blocks[variables[node]]);
    largest.set(variables[node], own);
    return (own[blocks[node]] * scales[node]) / contrasted;
  });
  const sizes = system.equations.magnitudes(values, data);
  // A dense row is a combination of earlier ones, whose rounding it inherits.
  const { denseRows, dense } = conditioning;
  const innovations: number[] = [];
  denseRows.forEach((row, i) => {
    const coordinates = dense.coordinates[i];
    for (const [j, size] of innovations.entries()) sizes[row] += Math.abs(coordinates[j]) * size;
    if (dense.isIndependent[i]) innovations.push(sizes[row] / coordinates[innovations.length]);
  });
  return sizes.map((size) => TOLERANCE * size);
}

function largestByBlock({ terms, blockOf, firstRows }: Blocks): Float64Array {
  const largest = new Float64Array(firstRows.length);
  for (const [row, block] of blockOf.entries()) largest[block] = Math.max(largest[block], Math.abs(terms.values[row]));
  return largest;
}

/** Names the term of the row's block that disagrees most. */
function contradiction(lifting: Lifting, solved: SolvedStratum, row: number): ImpossibleEvidenceError {
  const { stratum, system, conditioning, buffers, copies } = solved;
  let [worst, most] = [0, 0];
  for (let copy = 0; copy < copies.count; copy++) {
    solved.solve(copy);
    const disagreement = Math.abs(conditioning.disagreement(buffers.residuals, row));
    if (disagreement > most) [worst, most] = [copy, disagreement];
  }
  const node = system.equations.rows[row];
  const variable = lifting.network.variables[stratum.graph.variables[node]];
  const { terms, blockOf } = lifting.blocks[variable.index];
  const block = stratum.graph.blocks[node];
  const members = stratum.domains.map((name) => terms.members[variable.domains.indexOf(name)]);
  const copyOf = copiesOf(stratum, { count: blockOf.length, columns: members });
  const term = blockOf.findIndex((own, at) => own === block && copyOf[at] === worst);
  const isOneOfMany = cellsOf(lifting.cells, variable.domains).some(
    ({ cellOf, sizes }, a) =>
      !stratum.domains.includes(variable.domains[a]) && sizes[cellOf[terms.members[a][term]]] > 1,
  );
  const name = lifting.population.spell(
    variable,
    terms.members.map((column) => column[term]),
  );
  const subject = isOneOfMany
    ? `the values of ${variable.key}, such as ${name}, contradict`
    : `${name} = ${terms.values[term]} contradicts`;
  const reason = `${subject} the model and the other evidence, which determine ${variable.name} because its variance is 0`;
  return new ImpossibleEvidenceError(reason, terms.placeOf(term));
}
