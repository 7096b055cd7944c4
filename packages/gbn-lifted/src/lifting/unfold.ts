import { ascending, EvidenceError, join, pick } from "@liftpgm/core";
import { distinctTuples, indicesWhere, pickTuples, TupleSet, type Tuples } from "../columns";
import { columnsFor, extend } from "../evidence/axes";

import type { Link, Network, Variable } from "../model/network";
import { assemble, type Bundle, type Draft } from "./assemble";
import { productPerTuple } from "./blocks";
import { cellsOf } from "./cells";
import { type BlockGraph, FIXED, HIDDEN, IMPOSED, INPUT, OBSERVED, type Seeds } from "./graph";
import type { Lifting } from "./lifting";

/** Blocks that are needed as nodes. Their places in their layer are filled in once that layer is built. */
interface Request {
  readonly cells: Tuples;
  places: Int32Array;
}

/** A draft whose bundles are also the requests for their parents. */
interface OpenDraft extends Draft {
  readonly bundles: readonly (Bundle & Request)[];
}

const UNPLACED = new Int32Array(0);

/** The graph of the seeds and their ancestors, which are all that their distribution depends on. O(edges). */
export function unfold(lifting: Lifting, seeds: Seeds): BlockGraph {
  const { variables } = lifting.network;
  const seeded = variables.map(({ index }): Request[] =>
    seeds[index]?.count ? [{ cells: seeds[index], places: UNPLACED }] : [],
  );
  const requests = seeded.map((own) => [...own]);
  const drafts: Draft[] = [];
  for (const variable of variables.toReversed()) {
    const draft = draftLayer(lifting, variable, requests[variable.index]);
    for (const bundle of draft.bundles) requests[bundle.link.parent.index].push(bundle);
    drafts.push(draft);
  }
  return assemble(
    lifting,
    drafts.reverse(),
    seeded.map(([request]) => request?.places ?? UNPLACED),
  );
}

/** The distinct blocks that were requested. Tells each request where its own are. */
function merge(lifting: Lifting, variable: Variable, requests: readonly Request[]): TupleSet {
  if (requests.length === 1 && requests[0].cells instanceof TupleSet) {
    requests[0].places = ascending(requests[0].cells.count);
    return requests[0].cells;
  }
  const wanted: Tuples = {
    count: requests.reduce((sum, { cells }) => sum + cells.count, 0),
    columns: variable.domains.map((_, a) =>
      join(
        requests.map(({ cells }) => cells.columns[a]),
        Int32Array,
      ),
    ),
  };
  const sizes = cellsOf(lifting.cells, variable.domains).map(({ count }) => count);
  const { ids, firstRows } = distinctTuples(wanted, sizes);
  let offset = 0;
  for (const request of requests) {
    request.places = ids.subarray(offset, offset + request.cells.count);
    offset += request.cells.count;
  }
  return new TupleSet(firstRows.length === wanted.count ? wanted : pickTuples(wanted, firstRows));
}

function draftLayer(lifting: Lifting, variable: Variable, requests: readonly Request[]): OpenDraft {
  const cells = merge(lifting, variable, requests);
  const known = lifting.blocks[variable.index];
  const blocks = known.cells.findAll(cells);
  const states = new Uint8Array(cells.count).fill(variable.kind === "input" ? INPUT : FIXED);
  for (let node = 0; variable.kind === "random" && node < cells.count; node++) {
    states[node] = blocks[node] < 0 ? HIDDEN : known.firstRows[blocks[node]] < known.terms.imposed ? IMPOSED : OBSERVED;
  }
  if (cells.count === 0) return { cells, blocks, states, bundles: [] };
  // An imposed node keeps its parents only to give the mean from before, on which other variables are centred.
  const isCut = known.terms.imposed > 0 && !isCentredOn(lifting.network, variable);
  const children = indicesWhere(cells.count, (node) => !isCut || states[node] !== IMPOSED);
  const linked = isCut ? pickTuples(cells, children) : cells;
  return {
    cells,
    blocks,
    states,
    bundles: variable.links.map((link) => bundleOf(lifting, variable, link, linked, children)),
  };
}

function isCentredOn({ variables, parameters }: Network, variable: Variable): boolean {
  const carriers = new Set([variable]);
  for (const child of variables) {
    for (const { weight } of child.links.filter((link) => carriers.has(link.parent))) {
      if (parameters.all[weight].role === "centred") return true;
      carriers.add(child);
    }
  }
  return false;
}

function bundleOf(lifting: Lifting, child: Variable, link: Link, cells: Tuples, nodes: Int32Array): Bundle & Request {
  const { parent, times } = link;
  const given = child.domains.map((name, a) => [name, cells.columns[a]] as const);
  const edges = extend(lifting.cells, given, cells.count, parent.domains, `edges from ${parent.name} to ${child.name}`);
  const { origins } = edges;
  const tuplesOf = (domains: readonly string[]): Tuples => ({
    count: origins.length,
    columns: columnsFor(edges, domains),
  });
  const sizesOf = (domains: readonly string[]): Float64Array =>
    productPerTuple(
      tuplesOf(domains),
      cellsOf(lifting.cells, domains).map(({ sizes }) => sizes),
    );
  const summed = parent.domains.filter((name) => !child.domains.includes(name));
  const factors = sizesOf([...summed, ...child.domains.filter((name) => !parent.domains.includes(name))]);
  for (let edge = 0; edge < factors.length; edge++) factors[edge] = Math.sqrt(factors[edge]);
  if (link.pooling === "average") {
    const groundParents = new Float64Array(cells.count);
    for (const [edge, size] of sizesOf(summed).entries()) groundParents[origins[edge]] += size;
    if (groundParents.includes(0)) {
      throw new EvidenceError(
        `a term of ${child.key} is the average of no ${parent.key}, as it has no members to average over`,
      );
    }
    for (let edge = 0; edge < factors.length; edge++) factors[edge] /= groundParents[origins[edge]];
  }
  if (times) {
    const { cells: known, terms, firstRows } = lifting.blocks[times.index];
    const blocks = known.findAll(tuplesOf(times.domains));
    for (let edge = 0; edge < factors.length; edge++) {
      factors[edge] *= blocks[edge] < 0 ? Number.NaN : terms.values[firstRows[blocks[edge]]];
    }
  }
  return { link, cells: tuplesOf(parent.domains), places: UNPLACED, children: pick(nodes, origins), factors };
}
